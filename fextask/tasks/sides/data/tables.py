"""How Sides is stored and exported. Exported columns may be added, but never renamed or removed."""

import sqlalchemy as sa

from fextask.store.played.trial_table import trial_frame, trial_table
from fextask.store.schema import required
from fextask.tasks.columns import Column, ExportedTable, trial_columns
from fextask.tasks.sides.play.game import TABLE
from fextask.tasks.task import Tables

_STORED = trial_table(
    TABLE,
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
