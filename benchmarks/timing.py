"""Timing, measured from outside the program, for fextask and two peers. Linux only.

python benchmarks/timing.py [--rounds 3]

This process watches the corner patch in Xvfb's frame buffer and gives a 5 ms tap through XTEST at a known time after
it goes black. The RT error is the RT that the program reports minus that time. Runs are interleaved, and every figure
is the median over rounds. Expyriment comes with `pip install -e ".[benchmarks]"`.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np
from cohorts import verdict

import fextask
from fextask.display import raster
from fextask.session.scene import BACKDROP, HEIGHT, WIDTH, Sprite, Style
from fextask.tasks.witch.game.board import deal_board
from fextask.tasks.witch.screens.pictures import BoardPicture

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "tests"))
from xserver import Xvfb  # noqa: E402

TRIALS, DICE_MS, FRAME_MS, TAP_S = 60, 200, 1000 / 60, 0.005
PROGRAMS = ("fextask", "builder", "expyriment")


@dataclass(frozen=True)
class Run:
    errors_ms: list[float]
    lost: int
    dice_ms: list[float]


def write_scene(folder: Path) -> None:
    """The peers show fextask's own board: its background and every sprite."""
    board = BoardPicture(deal_board(Random(0)), cover=True)
    sprites = [item for item in board.draw(0, Style()) if isinstance(item, Sprite)]
    raster.backdrop(BACKDROP, WIDTH, HEIGHT).save(folder / "background.png")
    for sprite in sprites:
        raster.art(sprite.art, round(sprite.width)).save(folder / f"{sprite.art}.png")
    places = [(str(folder / f"{each.art}.png"), each.x - WIDTH / 2, HEIGHT / 2 - each.y) for each in sprites]
    (folder / "scene.json").write_text(json.dumps([(str(folder / "background.png"), 0, 0), *places]))


def start(program: str, xvfb: Any, folder: Path) -> "subprocess.Popen[bytes]":
    command = (
        ["-m", "fextask", "run", "witch-timing", "--guest"]
        if program == "fextask"
        else [HERE / "timing_peers.py", program, folder]
    )
    quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    return subprocess.Popen([sys.executable, *map(str, command)], env=xvfb.env, cwd=folder, **quiet)  # type: ignore[call-overload,no-any-return]


def patch_turns(xvfb: Any, white: bool) -> float:
    return float(xvfb.wait_for_patch(white, every_s=0.00005))


def timed_run(program: str, xvfb: Any, folder: Path, rng: Random) -> Run:
    process, true_ms, dice_ms = start(program, xvfb, folder), [], []
    xvfb.hands.move(WIDTH / 2, HEIGHT / 2)
    for _ in range(TRIALS):
        white, black = patch_turns(xvfb, True), patch_turns(xvfb, False)
        time.sleep(rng.uniform(0.15, 0.25))
        pressed = time.perf_counter()
        xvfb.hands.button(down=True)
        time.sleep(max(0, pressed + TAP_S - time.perf_counter()))
        xvfb.hands.button(down=False)
        true_ms.append(1000 * (pressed - black))
        dice_ms.append(1000 * (black - white))
    process.communicate(timeout=60)
    if program == "fextask":
        reported = fextask.load(xvfb.env["FEXTASK_DB"])["witch_trials"]["move_rt_ms"].tail(TRIALS).tolist()
    else:
        reported = json.loads((folder / "rts.json").read_text())
    errors = np.array(reported, float) - true_ms
    return Run(errors[np.isfinite(errors)].tolist(), int(np.isnan(errors).sum()), dice_ms)


def launch_s(program: str, xvfb: Any, folder: Path) -> float:
    """From starting the process to its first white patch."""
    patch_turns(xvfb, False)
    began = time.perf_counter()
    with start(program, xvfb, folder) as process:
        seen = xvfb.wait_for_patch(True)
        process.kill()
    return float(seen - began)


def inside(probe: str, xvfb: Any) -> Any:
    done = subprocess.run(
        [sys.executable, HERE / "timing_probes.py", probe], env=xvfb.env, capture_output=True, check=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def main(rounds: int, xvfb: Any, folder: Path) -> None:
    write_scene(folder)
    launch_s("fextask", xvfb, folder)  # makes the database and PsychoPy's settings, and warms the disk's cache
    launches = [[launch_s(program, xvfb, folder) for program in ("fextask", "bare")] for _ in range(2 * rounds)]
    runs: dict[str, list[Run]] = {program: [] for program in PROGRAMS}
    for number in range(rounds):
        for program in PROGRAMS:
            runs[program].append(timed_run(program, xvfb, folder, Random(number)))

    sd, on_time = {}, {}
    print(f"{'':11} RT error: SD (range over rounds), mean   taps lost   dice within a frame")
    for program, each in runs.items():
        sds = [statistics.stdev(run.errors_ms) for run in each if len(run.errors_ms) > 1]
        sd[program], mean = (
            statistics.median(sds),
            statistics.median(statistics.mean(run.errors_ms) for run in each if run.errors_ms),
        )
        on_time[program] = np.mean([abs(shown - DICE_MS) <= FRAME_MS for run in each for shown in run.dice_ms])
        lost = f"{sum(run.lost for run in each)} of {rounds * TRIALS}"
        print(
            f"{program:11} {sd[program]:.2f} ms ({min(sds):.2f} to {max(sds):.2f}), {mean:+.2f} "
            f"ms   {lost}   {on_time[program]:.1%}"
        )
    ours, bare = np.median(launches, axis=0)
    flip, memory = inside("flip", xvfb), inside("memory", xvfb)
    print(f"Launch {ours:.2f} s against {bare:.2f} s. Before a flip: {flip}. Memory in MB by trial: {memory}")
    for target, value, most in (
        ("SD against the Builder-style loop", sd["fextask"] / sd["builder"], 0.1),
        ("SD against Expyriment", sd["fextask"] / sd["expyriment"], 1),
        ("taps lost", sum(run.lost for run in runs["fextask"]), 0),
        ("share of dice displays over a frame out", 1 - on_time["fextask"], 0.01),
        ("work before a timed flip against one prepared picture", flip["fextask_ms"] / flip["one_picture_ms"], 2),
        ("launch against a bare window", ours / bare, 1.5),
        ("memory after 2,000 trials against after 200", memory["2000"] / memory["200"], 1.02),
    ):
        print(f"{target}: {value:.3f} (at most {most}: {verdict(value <= most)})")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    with tempfile.TemporaryDirectory() as scratch:
        server = Xvfb(Path(scratch))
        server.env["PYTHONPATH"] = str(HERE.parent)
        try:
            main(parser.parse_args().rounds, server, Path(scratch))
        finally:
            server.close()
