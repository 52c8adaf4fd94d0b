"""The player's timing against jsPsych's, watched from outside.

python -m benchmarks.player.timing [--rounds 3] [--trials 30] [--only full|slowed]

This process watches the corner patch in Xvfb's frame buffer, and gives a 5 ms click through XTEST at a known time after
it goes black. The RT error is the RT that the page reports minus that time. The error in durations is how long the
patch was white, minus 200 ms. The player plays witch-timing from a ticket, and so stores every trial as it ends.
"""

import argparse
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np
from playwright.sync_api import Page

from benchmarks.player.browser import Bench, assent, bench, from_npm, renderers, sign_in, stored
from benchmarks.support.cohorts import verdict
from fextask.play.scene import BACKDROP, HEIGHT, WIDTH, Sprite, Style
from fextask.stages.window import raster
from fextask.tasks.games import parse_protocol
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.board import deal_board
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from tests.support.tickets import ticket_for

HERE = Path(__file__).resolve().parent
JSPSYCH = (
    "jspsych@8.3.0",
    "@jspsych/plugin-preload@2",
    "@jspsych/plugin-html-keyboard-response@2",
    "@jspsych/plugin-html-button-response@2",
)
DICE_MS, TAP_S = 200, 0.005
SLOWER = 4
WARM_UP = 3  # trials that are answered and not measured, since the watching begins part of the way through one
_SPIN = """() => {
  const began = performance.now();
  for (let n = 0; n < 1e8; n++) window.sum = n;
  return performance.now() - began;
}"""


@dataclass(frozen=True)
class Run:
    rt_errors_ms: list[float]
    duration_errors_ms: list[float]
    lost: int


def publish_jspsych(place: Bench) -> None:
    folder = place.root / "jspsych"
    from_npm(folder, *JSPSYCH)
    shutil.copy(HERE / "jspsych.html", folder / "index.html")
    board = raster.backdrop(BACKDROP, WIDTH, HEIGHT)
    for item in BoardPicture(deal_board(Random(0)), cover=True).draw(0, Style()):
        if isinstance(item, Sprite):
            art = raster.art(item.art, round(item.width))
            board.alpha_composite(art, (round(item.x - art.width / 2), round(item.y - art.height / 2)))
    board.save(folder / "board.png")


@contextmanager
def slowed(stopped_ms: float) -> Iterator[None]:
    command = [sys.executable, str(HERE / "slowing.py"), str(stopped_ms), *(str(each.pid) for each in renderers())]
    with subprocess.Popen(command, stdin=subprocess.PIPE):
        yield


def answer_trials(place: Bench, trials: int, rng: Random) -> tuple[list[float], list[float]]:
    """Each trial's true RT, and how long its patch was white."""
    xvfb = place.xvfb
    true_ms, white_ms = [], []
    xvfb.hands.move(WIDTH / 2, HEIGHT / 2)
    for _ in range(trials):
        white, black = (xvfb.wait_for_patch(colour, every_s=0.00005) for colour in (True, False))
        time.sleep(rng.uniform(0.15, 0.25))
        pressed = time.perf_counter()
        xvfb.hands.button(down=True)
        time.sleep(max(0, pressed + TAP_S - time.perf_counter()))
        xvfb.hands.button(down=False)
        true_ms.append(1000 * (pressed - black))
        white_ms.append(1000 * (black - white))
    return true_ms, white_ms


def start_player(place: Bench, page: Page, trials: int) -> None:
    """The first trial waits two seconds, which leaves time to begin watching."""
    settings = load_protocol("witch-timing").resolved()
    [block] = settings["block"]
    blocks = [block | {"trials": 1, "ready_ms": 2000}, block | {"trials": trials - 1}]
    page.goto(ticket_for(parse_protocol(settings | {"block": blocks}, "witch-timing")).link(place.host.address))
    sign_in(page)
    assent(page)


def player_rts(page: Page) -> list[float | None]:
    page.locator("canvas").wait_for(state="detached")
    changes = [change for entry in stored(page, "entries") for change in entry.get("changes", ())]
    return [each["values"]["move_rt_ms"] for each in changes if each["table"] == "witch_responses"]


def timed_run(place: Bench, program: str, trials: int, stopped_ms: float, rng: Random) -> Run:
    trials += WARM_UP
    with place.page() as page:
        if program == "player":
            start_player(place, page, trials)
        else:
            page.goto(place.beside_the_player("jspsych"))
            page.evaluate("trials => begin(trials)", trials)
            place.xvfb.wait_for_patch(False)
        with slowed(stopped_ms) if stopped_ms else nullcontext():
            true_ms, white_ms = answer_trials(place, trials, rng)
        reported = player_rts(page) if program == "player" else page.wait_for_function("window.rts").json_value()
    errors = (np.array(reported, float) - true_ms)[WARM_UP:]
    durations = [each - DICE_MS for each in white_ms[WARM_UP:]]
    return Run(errors[np.isfinite(errors)].tolist(), durations, int(np.isnan(errors).sum()))


def stop_that_slows_enough(place: Bench) -> tuple[float, float]:
    """How long each stop must last to slow a loop at least SLOWER times, and how much it then slows it."""
    stopped_ms = 1.0
    with place.page() as page:
        usual = min(page.evaluate(_SPIN) for _ in range(3))
        while True:
            with slowed(stopped_ms):
                page.wait_for_timeout(300)
                slower = statistics.median(page.evaluate(_SPIN) for _ in range(3)) / usual
            if slower >= SLOWER:
                return stopped_ms, slower
            stopped_ms *= 1.3


def compare(place: Bench, rounds: int, trials: int, stopped_ms: float) -> None:
    runs: dict[str, list[Run]] = {"player": [], "jsPsych": []}
    for number in range(rounds):
        for program, each in runs.items():
            each.append(timed_run(place, program, trials, stopped_ms, Random(number)))
    sd, off = {}, {}
    for program, each in runs.items():
        sds = [statistics.stdev(run.rt_errors_ms) for run in each]
        sd[program] = statistics.median(sds)
        off[program] = statistics.median(float(np.mean(np.abs(run.duration_errors_ms))) for run in each)
        mean = statistics.median(statistics.mean(run.rt_errors_ms) for run in each)
        print(
            f"  {program}: RT error SD {sd[program]:.2f} ms ({min(sds):.2f} to {max(sds):.2f}), mean {mean:+.1f} ms; "
            f"durations off by {off[program]:.2f} ms on average; "
            f"{sum(run.lost for run in each)} of {rounds * trials} taps lost"
        )
    for target, ours in (("SD of the RT error", sd), ("error in durations", off)):
        ratio = ours["player"] / ours["jsPsych"]
        print(f"  {target} against jsPsych: {ratio:.2f} (at most 1: {verdict(ratio <= 1)})")
    print(f"  no tap lost: {verdict(not any(run.lost for run in runs['player']))}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--trials", type=int, default=30)
    parser.add_argument("--only", choices=["full", "slowed"])
    options = parser.parse_args()
    with bench() as place:
        publish_jspsych(place)
        if options.only != "slowed":
            print("At full speed:")
            compare(place, options.rounds, options.trials, stopped_ms=0)
        if options.only != "full":
            stopped_ms, slower = stop_that_slows_enough(place)
            print(f"Slowed by stops of {stopped_ms:.1f} ms, so that a loop takes {slower:.1f} times as long:")
            compare(place, options.rounds, options.trials, stopped_ms)
