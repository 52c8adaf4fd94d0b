"""Span, as the runner knows it."""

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
from fextask.tasks.span.play.course import Trial, plan
from fextask.tasks.span.play.protocol import LANTERNS, SpanProtocol, outline
from fextask.tasks.span.play.screens import SCREENS
from fextask.tasks.span.play.simulated import SIMULATED

TABLE = "span_trials"


def _course(protocol: SpanProtocol, seed: int, start: State, stored: StoredRows) -> SoloCourse[Trial]:
    return SoloCourse(plan(protocol, seed)).replayed(stored.get(TABLE, ()))


def _presenter(course: SoloCourse[Trial], director: Director, log: Log, stopwatch: Stopwatch) -> SoloPresenter[Trial]:
    return SoloPresenter(course, SCREENS, TABLE, director, log, stopwatch)


def _is_right(trial: Trial, row: Row) -> bool | None:
    tapped = tuple(map(int, row["tapped"].split(" "))) if row["tapped"] else ()
    possible = len(set(tapped)) == len(tapped) <= len(trial.shown) and all(1 <= each <= LANTERNS for each in tapped)
    require(possible, f"trial {row['trial']} has an answer that was not on the screen")
    return tapped == trial.answer if len(tapped) == len(trial.shown) else None


SPAN = Game(
    title="Span",
    scopes=(Scope.TASKS,),
    protocol=SpanProtocol,
    outline=outline,
    course=_course,
    presenter=_presenter,
    retrace=partial(retrace_solo, table=TABLE, judge=_is_right),
    simulated=SIMULATED,
    markers={"light": 60, "dark": 61, "recall": 62},
)
