"""How Span is stored and exported. Exported columns may be added, but never renamed or removed."""

import sqlalchemy as sa

from fextask.store.played.trial_table import trial_frame, trial_table
from fextask.store.schema import required
from fextask.tasks.columns import Column, ExportedTable, trial_columns
from fextask.tasks.span.play.game import TABLE
from fextask.tasks.task import Tables

_STORED = trial_table(
    TABLE,
    required("direction", sa.Text),
    required("length", sa.Integer),
    required("shown", sa.Text),
    sa.Column("tapped", sa.Text),
    sa.Column("last_tap_ms", sa.Float),
    sa.Column("slip_ms", sa.Float),
)
_COLUMNS = trial_columns(
    Column("direction", "text", "forward or backward."),
    Column("length", "integer", "How many lanterns lit up."),
    Column("shown", "text", "The lanterns, 1 to 9, in the order in which they lit, with spaces between."),
    Column("tapped", "text", "The lanterns in the order tapped. Fewer after a time-out."),
    Column("last_tap_ms", "number", "From the question's onset to the last tap."),
    Column("slip_ms", "number", "The largest error in the length of a light or of the dark after it."),
)
TABLES = Tables(
    exported=[ExportedTable(_STORED.name, "sn", _COLUMNS)],
    answers=_STORED.name,
    rt_column="rt_ms",
    listed={
        "trial": "Trial",
        "practice": "Practice",
        "direction": "Direction",
        "shown": "Shown",
        "tapped": "Tapped",
        "outcome": "Outcome",
        "correct": "Right",
        "rt_ms": "First tap (ms)",
    },
    read=lambda db, selection, sessions, every_column: {_STORED.name: trial_frame(db, _STORED, selection)},
)
