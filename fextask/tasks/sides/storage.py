"""How Sides is stored, resumed and exported. Exported columns may be added, but never renamed or removed."""

import sqlalchemy as sa

from fextask.session.director import Director
from fextask.session.solo_course import SoloCourse
from fextask.session.solo_presenter import SoloPresenter
from fextask.session.stopwatch import Stopwatch
from fextask.store.database import Database
from fextask.store.recorder import SessionRecorder
from fextask.store.schema import required
from fextask.store.sessions import StoredSession
from fextask.store.trial_table import TrialLog, stored_trials, trial_frame, trial_table
from fextask.tasks.columns import Column, ExportedTable, trial_columns
from fextask.tasks.sides.course import Trial, plan
from fextask.tasks.sides.protocol import SidesProtocol
from fextask.tasks.sides.screens import SCREENS
from fextask.tasks.task import Tables

_STORED = trial_table(
    "sides_trials",
    required("mixed", sa.Boolean),
    required("rule", sa.Text),
    required("side", sa.Text),
    sa.Column("transition", sa.Text),
    sa.Column("response", sa.Text),
)
_COLUMNS = trial_columns(
    Column("mixed", "yes/no", "Its block mixes the two rules."),
    Column("rule", "text", "same (the squirrel) or opposite (the mole)."),
    Column("side", "text", "Where the creature came: left or right."),
    Column("transition", "text", "In a mixed block: repeat or switch, against the rule of the trial before."),
    Column("response", "text", "left or right."),
)
TABLES = Tables(
    exported=[ExportedTable(_STORED.name, "si", _COLUMNS)],
    answers=_STORED.name,
    rt_column="rt_ms",
    listed={
        "trial": "Trial",
        "practice": "Practice",
        "rule": "Rule",
        "side": "Side",
        "response": "Pressed",
        "outcome": "Outcome",
        "correct": "Right",
        "rt_ms": "Time (ms)",
    },
    read=lambda db, selection, sessions, every_column: {_STORED.name: trial_frame(db, _STORED, selection)},
)


def replayed_course(db: Database, session: StoredSession, protocol: SidesProtocol) -> SoloCourse[Trial]:
    return SoloCourse(plan(protocol, session.seed)).replayed(stored_trials(db, _STORED, session.uuid))


def presenter(
    course: SoloCourse[Trial], director: Director, recorder: SessionRecorder, stopwatch: Stopwatch
) -> SoloPresenter[Trial]:
    return SoloPresenter(course, SCREENS, director, TrialLog(recorder, _STORED), stopwatch)
