"""The two measurements of `from_outside.py` that must be made inside the process. Each prints one line of JSON."""

import json
import statistics
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import psutil

from fextask.play.language import Language
from fextask.play.records import Settings
from fextask.sessions.booking import book
from fextask.sessions.conducting import conduct
from fextask.stages.window import raster
from fextask.stages.window.screen import Screen
from fextask.stages.window.stage import WindowStage, open_stage
from fextask.store.database import scratch_database
from fextask.tasks.protocols import load_protocol


def run(instrument: Any, **block: int) -> None:
    """`witch-timing` with nobody answering, on a Stage that `instrument` may wrap."""

    @contextmanager
    def opened(language: Language) -> Iterator[WindowStage]:
        with open_stage(language, Screen()) as stage:
            instrument(stage)
            yield stage

    protocol = load_protocol("witch-timing")
    shortened = protocol.model_copy(update={"blocks": (protocol.blocks[0].model_copy(update=block),)})
    with scratch_database() as db:
        conduct(db, book(db, shortened, [None], Settings()), opened)


def flip() -> dict[str, float]:
    """From the end of the wait for the dice to the next onset, against drawing and flipping one ImageStim."""
    spans: dict[str, list[float]] = {"fextask_ms": [], "one_picture_ms": [], "drawn_ahead_ms": []}

    def instrument(stage: Any) -> None:
        from psychopy import visual

        picture = visual.ImageStim(
            stage._window, raster.backdrop("background", stage.rig.width_px, stage.rig.height_px), autoLog=False
        )
        wait, draw, mark, prepare = stage.wait, stage.draw, stage.mark, stage.prepare
        waited = [0.0]

        def waiting(until_ms: float) -> Any:
            presses = wait(until_ms)
            waited[0] = stage.now_ms()
            return presses

        def drawing(scene: Any) -> None:
            began = stage.now_ms()
            draw(scene)
            spans["drawn_ahead_ms"].append(stage.now_ms() - began)

        def marking(phase: str, trial: int) -> None:
            if phase == "move":
                spans["fextask_ms"].append(stage.now_ms() - waited[0])
            mark(phase, trial)

        def preparing(*what: Any) -> None:
            stage._window.flip()
            began = stage.now_ms()
            picture.draw()
            stage._window.flip(clearBuffer=False)
            spans["one_picture_ms"].append(stage.now_ms() - began)
            prepare(*what)

        stage.wait, stage.draw, stage.mark, stage.prepare = waiting, drawing, marking, preparing

    run(instrument, trials=40, move_deadline_ms=20, gap_ms=50, dice_ms=100)
    return {name: round(statistics.median(each), 2) for name, each in spans.items()}


def memory() -> dict[int, float]:
    resident: dict[int, float] = {}

    def instrument(stage: Any) -> None:
        def marking(phase: str, trial: int) -> None:
            if trial in (200, 1000, 2000):
                resident[trial] = round(psutil.Process().memory_info().rss / 1e6, 1)

        stage.mark = marking

    run(instrument, trials=2000, move_deadline_ms=1, gap_ms=0, dice_ms=1)
    return resident


if __name__ == "__main__":
    print(json.dumps(flip() if sys.argv[1] == "flip" else memory()))
