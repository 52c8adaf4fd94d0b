"""Sides, as the runner knows it."""

from functools import partial

from fextask.play.director import Director
from fextask.play.game import Game
from fextask.play.log import Log, Row, State, StoredRows
from fextask.play.records import Scope
from fextask.play.retracing import require
from fextask.play.solo.course import SoloCourse
from fextask.play.solo.presenter import SoloPresenter
from fextask.play.solo.retracing import retrace_solo
from fextask.play.stopwatch import Stopwatch
from fextask.tasks.sides.play.course import Trial, plan
from fextask.tasks.sides.play.protocol import SidesProtocol, outline
from fextask.tasks.sides.play.screens import SCREENS
from fextask.tasks.sides.play.simulated import SIMULATED

TABLE = "sides_trials"


def _course(protocol: SidesProtocol, seed: int, start: State, stored: StoredRows) -> SoloCourse[Trial]:
    return SoloCourse(plan(protocol, seed)).replayed(stored.get(TABLE, ()))


def _presenter(course: SoloCourse[Trial], director: Director, log: Log, stopwatch: Stopwatch) -> SoloPresenter[Trial]:
    return SoloPresenter(course, SCREENS, TABLE, director, log, stopwatch)


def _is_right(trial: Trial, row: Row) -> bool | None:
    require(
        row["response"] in ("left", "right", None), f"trial {row['trial']} has an answer that was not on the screen"
    )
    return None if row["response"] is None else bool(row["response"] == trial.stimulus.answer)


SIDES = Game(
    title="Sides",
    scopes=(Scope.TASKS,),
    protocol=SidesProtocol,
    outline=outline,
    course=_course,
    presenter=_presenter,
    retrace=partial(retrace_solo, table=TABLE, judge=_is_right),
    simulated=SIMULATED,
    markers={"same": 50, "opposite": 51},
)
