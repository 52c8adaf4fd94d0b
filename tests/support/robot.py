"""Run the real command line in the real window, with a simulated child who presses through XTEST.

    python tests/support/robot.py run witch-assess --guest

Waits are cut short. ROBOT_SHOTS names a folder for a screenshot of every scene, ROBOT_LOGIT sets how often the
child slips, and ROBOT_KEYS, such as "move=Escape pause=Return", presses each key the first time that its scene shows.
ROBOT_WORK names a file for what was on screen during slow work.
"""

import atexit
import gc
import json
import os
import sys
import time
from itertools import count
from pathlib import Path
from random import Random

from PIL import ImageGrab
from xserver import Hands

from fextask import cli
from fextask.play import intent, pacing
from fextask.play.scene import HEIGHT, WIDTH
from fextask.stages.window import raster
from fextask.stages.window import stage as stage_module
from fextask.stages.window.stage import WindowStage
from fextask.tasks.sides.play.simulated import SidesChild, SidesTraits
from fextask.tasks.soup.play.simulated import SoupChild, SoupTraits
from fextask.tasks.span.play.simulated import SpanChild, SpanTraits
from fextask.tasks.witch.play.screens.trial import TrialRun
from fextask.tasks.witch.play.simulated.plain import PROCESSES, WitchChild, WitchTraits

SHOTS = os.environ.get("ROBOT_SHOTS")
LOGIT = float(os.environ.get("ROBOT_LOGIT", -2.4))
hands = Hands()
keys = [entry.split("=") for entry in os.environ.get("ROBOT_KEYS", "").split()]
traits = WitchTraits(dict.fromkeys(PROCESSES, LOGIT))
players = [WitchChild(traits, Random(seat), seat) for seat in ((1, 2, 3, 4) if "quick" in sys.argv else (None,))]
if any("soup" in argument for argument in sys.argv):
    players = [SoupChild(SoupTraits(0, 0), Random(seat), seat) for seat in (1, 2, 3, 4)]
if any("sides" in Path(argument).name for argument in sys.argv):
    players = [SidesChild(SidesTraits(LOGIT + 3), Random(1))]
if any("span" in Path(argument).name for argument in sys.argv):
    players = [SpanChild(SpanTraits(1 - LOGIT), Random(1))]
numbers = count(1)
on_screen = ["nothing"]
real_flip = WindowStage.flip


def click(stage, press):
    handle = stage._window.winHandle
    root = hands.display.screen().root
    corner = root.translate_coords(hands.display.create_resource_object("window", handle._window), 0, 0)
    scale = min(handle.width / WIDTH, handle.height / HEIGHT)
    x = corner.x + handle.width / 2 + (press.x - WIDTH / 2) * scale
    hands.click(x, corner.y + handle.height / 2 + (press.y - HEIGHT / 2) * scale)


def photograph(stage, scene):
    name = f"{next(numbers):03}-{scene.name}-{scene.line or ''}"
    for share in (0.6, 1) if scene.picture.motion_ms else (1,):
        if stage._moving:
            stage._animate(stage._onset_ms + share * scene.picture.motion_ms + 0.001)
        Path(SHOTS).mkdir(parents=True, exist_ok=True)
        ImageGrab.grab().save(Path(SHOTS, f"{name}{'' if share == 1 else '-midway'}.png"), compress_level=1)


def flip(stage):
    onset = real_flip(stage)
    scene = stage._drawn
    on_screen.append(scene.name)
    if SHOTS:
        photograph(stage, scene)
    presses = sorted((press for player in players for press in player(scene)), key=lambda press: press.at_ms)
    time.sleep(0.005)
    if keys and keys[0][0] == scene.name:
        hands.move(
            *(side // 2 for side in (hands.display.screen().width_in_pixels, hands.display.screen().height_in_pixels))
        )
        hands.key(*keys.pop(0)[1].split("+"))
    elif presses:
        click(stage, presses[0])
    return onset


def log_work(path):
    """Note the scene on screen at each texture upload and garbage collection. An answered question is over."""
    work = {"upload": [], "collection": []}
    real_art, real_label, real_panel = raster.art, raster.label, raster.panel

    def noting(make):
        return lambda *arguments: (work["upload"].append(on_screen[-1]), make(*arguments))[1]

    raster.art, raster.label, raster.panel = noting(real_art), noting(real_label), noting(real_panel)
    real_play = TrialRun.play
    TrialRun.play = lambda run: (real_play(run), on_screen.append("answered"))
    gc.callbacks.append(lambda *_: work["collection"].append(on_screen[-1]))
    atexit.register(lambda: path.write_text(json.dumps(work)))


real_wait = WindowStage.wait
WindowStage.wait = lambda stage, until_ms: real_wait(
    stage, min(until_ms, stage._onset_ms + 600) if stage._drawn.name == "ask_open" else until_ms
)
WindowStage.flip = flip
intent.LONGEST_ECHO_MS = 0  # it answers within milliseconds, and means it
stage_module.LONGEST_STALL_MS = stage_module.SLOW_WORK_MS  # photographs are slow
pacing.flip_at_ms = lambda onset_ms, duration_ms, frame_ms: onset_ms + min(duration_ms, 25)
if work_file := os.environ.get("ROBOT_WORK"):
    log_work(Path(work_file))
cli.main()
