"""Timing, measured from outside the program, for fextask and two peers. Linux only.

python -m benchmarks.timing.from_outside [--rounds 5] [--only launch|idle|busy|inside]

This process watches the corner patch in Xvfb's frame buffer and gives a 5 ms tap through XTEST at a known time after
it goes black. The RT error is the RT that the program reports minus that time. Runs are interleaved, and the
targets go by medians over rounds. `polling` is fextask on the path that it falls back to, whose waiting is also that
of Windows and macOS. Expyriment comes with `pip install -e ".[benchmarks]"`.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any

import numpy as np

import fextask
from benchmarks.support.cohorts import verdict
from fextask.play.scene import BACKDROP, HEIGHT, WIDTH, Sprite, Style
from fextask.stages.window import raster
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.board import deal_board
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from tests.support import playing
from tests.support.xserver import Xvfb

HERE = Path(__file__).resolve().parent
CHECKOUT = HERE.parents[1]

TRIALS = 60
DICE_MS = 200
FRAME_MS = 1000 / 60
TAP_S = 0.005
TRAINING_SESSIONS = 12
TRAINED_DB = "trained.db"
OURS = ("x11", "polling")
PARTS = ("launch", "idle", "busy", "inside")


@dataclass(frozen=True)
class Run:
    errors_ms: list[float]
    lost: int
    dice_ms: list[float]

    @property
    def sd(self) -> float:
        return statistics.stdev(self.errors_ms)

    @property
    def tail(self) -> float:
        """The 99th percentile of the distance from the run's median error. A constant lag is no jitter."""
        return float(np.percentile(np.abs(np.array(self.errors_ms) - np.median(self.errors_ms)), 99))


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
        ["-m", "fextask", "run", "witch-timing", "--guest"] if program in OURS else [HERE / "peers.py", program, folder]
    )
    quiet = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    env = xvfb.env | {"FEXTASK_INPUT": program}
    return subprocess.Popen([sys.executable, *map(str, command)], env=env, cwd=folder, **quiet)  # type: ignore[call-overload,no-any-return]


def patch_turns(xvfb: Any, white: bool) -> float:
    return float(xvfb.wait_for_patch(white, every_s=0.00005))


def timed_run(program: str, xvfb: Any, folder: Path, rng: Random) -> Run:
    process = start(program, xvfb, folder)
    true_ms, dice_ms = [], []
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
    if program in OURS:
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


def register_trained_child(database: Path) -> None:
    """A real child's record with four weeks of training, whose results `witch-coach` reads before it begins."""
    with Database(database, write=True) as db:
        anna = playing.enrolled(db, "anna")
        for seed in range(TRAINING_SESSIONS):
            playing.play(db, load_protocol("witch-coach"), playing.child(logit=-2.4, seed=seed), [anna], seed)


def training_launch_s(xvfb: Any, folder: Path) -> float:
    """From starting that child's next training to its first picture, which asks for their assent and has no patch."""
    command = [sys.executable, "-m", "fextask", "run", "witch-coach", "--child", "anna", "--db", TRAINED_DB]
    wait_for_picture(xvfb, showing=False)
    began = time.perf_counter()
    with subprocess.Popen(command, env=xvfb.env, cwd=folder, stderr=subprocess.DEVNULL) as process:
        try:
            return wait_for_picture(xvfb, showing=True) - began
        finally:
            process.kill()


def wait_for_picture(xvfb: Any, showing: bool) -> float:
    """The time at which the lower half of the screen first stopped being black or, without `showing`, went black."""
    deadline = time.perf_counter() + 60
    while any(xvfb.pixel(500, 700)) != showing:
        assert time.perf_counter() < deadline, "the screen never changed"
        time.sleep(0.0002)
    return time.perf_counter()


def inside(probe: str, xvfb: Any) -> Any:
    done = subprocess.run([sys.executable, HERE / "probes.py", probe], env=xvfb.env, capture_output=True, check=True)
    return json.loads(done.stdout.splitlines()[-1])


def judge(target: str, value: float, most: float) -> None:
    print(f"{target}: {value:.3f} (at most {most}: {verdict(value <= most)})", flush=True)


@contextmanager
def one_core_busy() -> Iterator[None]:
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def compare_launches(rounds: int, xvfb: Any, folder: Path) -> None:
    register_trained_child(folder / TRAINED_DB)
    launches, training = [], []
    for _ in range(2 * rounds):
        launches.append([launch_s(program, xvfb, folder) for program in ("x11", "bare")])
        training.append(training_launch_s(xvfb, folder))
        print("launch: {:.2f} s against {:.2f} s".format(*launches[-1]), flush=True)
    ours, bare = np.median(launches, axis=0)
    judge(f"launch ({ours:.2f} s) against a bare window", ours / bare, 1.25)
    coached = statistics.median(training)
    print(f"launch of a child's witch-coach ({coached:.2f} s) against a bare window: {coached / bare:.3f}")


def compare_errors(load: str, rounds: int, xvfb: Any, folder: Path) -> None:
    peers = ("expyriment", "builder") if load == "idle" else ("expyriment",)
    runs: dict[str, list[Run]] = {program: [] for program in (*OURS, *peers)}
    for number in range(rounds):
        for program, each in runs.items():
            with one_core_busy() if load == "busy" else nullcontext():
                each.append(run := timed_run(program, xvfb, folder, Random(number)))
            print(f"{load}, round {number + 1}, {program}: SD {run.sd:.2f} ms, 99th {run.tail:.2f} ms", flush=True)

    sd = {program: statistics.median(run.sd for run in each) for program, each in runs.items()}
    tail = {program: statistics.median(run.tail for run in each) for program, each in runs.items()}
    for program, each in runs.items():
        sds = [run.sd for run in each]
        mean = statistics.median(statistics.mean(run.errors_ms) for run in each)
        lost = sum(run.lost for run in each)
        late = float(np.mean([abs(shown - DICE_MS) > FRAME_MS for run in each for shown in run.dice_ms]))
        print(
            f"{load}, {program}: SD {sd[program]:.2f} ms ({min(sds):.2f} to {max(sds):.2f}), "
            f"99th percentile {tail[program]:.2f} ms, mean {mean:+.2f} ms, "
            f"{lost} of {rounds * TRIALS} taps lost, {1 - late:.1%} of dice within a frame"
        )
        if program in OURS:
            judge("  SD against Expyriment", sd[program] / sd["expyriment"], 1)
            judge("  99th percentile against Expyriment", tail[program] / tail["expyriment"], 1)
            judge("  taps lost", lost, 0)
            judge("  share of dice displays over a frame out", late, 0.01)
            if "builder" in sd:
                judge("  SD against the Builder-style loop", sd[program] / sd["builder"], 0.1)


def look_inside(xvfb: Any) -> None:
    print(f"Before a flip: {(flip := inside('flip', xvfb))}")
    judge("work before a timed flip against one prepared picture", flip["fextask_ms"] / flip["one_picture_ms"], 2)
    print(f"Memory in MB by trial: {(memory := inside('memory', xvfb))}")
    judge("memory after 2,000 trials against after 200", memory["2000"] / memory["200"], 1.02)


def main(parts: list[str], rounds: int, xvfb: Any, folder: Path) -> None:
    write_scene(folder)
    launch_s("x11", xvfb, folder)  # makes the database and PsychoPy's settings, and warms the disk's cache
    for part in parts:
        if part == "launch":
            compare_launches(rounds, xvfb, folder)
        elif part == "inside":
            look_inside(xvfb)
        else:
            compare_errors(part, rounds, xvfb, folder)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--only", choices=PARTS, action="append")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        server = Xvfb(Path(scratch))
        server.env["PYTHONPATH"] = os.pathsep.join([str(CHECKOUT), os.environ.get("PYTHONPATH", "")])
        server.env.pop("PYTHONDONTWRITEBYTECODE", None)  # an installation is compiled once, as the peers' libraries are
        try:
            main(options.only or list(PARTS), options.rounds, server, Path(scratch))
        finally:
            server.close()
