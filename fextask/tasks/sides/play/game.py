"""Sides, as the runner knows it."""

from fextask.play.director import Director
from fextask.play.game import Game
from fextask.play.log import Log, State, StoredRows
from fextask.play.records import Scope
from fextask.play.solo.course import SoloCourse
from fextask.play.solo.presenter import SoloPresenter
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


SIDES = Game(
    title="Sides",
    scopes=(Scope.TASKS,),
    protocol=SidesProtocol,
    outline=outline,
    course=_course,
    presenter=_presenter,
    simulated=SIMULATED,
    markers={"same": 50, "opposite": 51},
)
