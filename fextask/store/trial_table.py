"""A table with a row for each of one child's trials: declare it, write to it as trials end, and read it back."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd
from sqlalchemy import JSON, Boolean, Column, Float, Integer, Table, Text, and_, case, insert, select, update

from fextask.records import Outcome, Phase
from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.recorder import SessionRecorder, rounded, stored_phases
from fextask.store.schema import belongs_to_seat, required, task_table
from fextask.store.selection import Selection, plain, seated

_SEATS = schema.seats.c


def trial_table(name: str, *own: Column[Any]) -> Table:
    """Change these columns only together with a migration."""
    return task_table(
        name,
        Column("trial", Integer, primary_key=True),
        Column("seat", Integer, primary_key=True),
        required("run", Integer),
        required("block", Integer),
        required("practice", Boolean),
        required("practice_failed", Boolean),
        required("outcome", Text),
        Column("correct", Boolean),
        Column("rt_ms", Float),
        Column("input", Text),
        required("after_break", Boolean),
        required("marked_spoiled", Boolean),
        required("phases", JSON),
        *own,
        belongs_to_seat(),
    )


class TrialLog:
    """Every method commits before it returns."""

    def __init__(self, recorder: SessionRecorder, table: Table) -> None:
        self._recorder = recorder
        self._table = table

    def add(self, row: Mapping[str, Any], phases: Sequence[Phase], active_ms: float) -> None:
        known = {"session": self._recorder.session, "seat": 1, "run": self._recorder.run, "marked_spoiled": False}
        with self._recorder.writing(active_ms=active_ms) as connection:
            connection.execute(insert(self._table), known | rounded(row) | {"phases": stored_phases(phases)})

    def spoil(self, trial: int) -> None:
        """Only scoring leaves it out."""
        its_row = (self._table.c.session == self._recorder.session, self._table.c.trial == trial)
        with self._recorder.writing() as connection:
            connection.execute(update(self._table).where(*its_row).values(marked_spoiled=True))


def stored_trials(db: Database, table: Table, session: str) -> list[Row]:
    with db.reading() as connection:
        return rows_of(connection, select(table).where(table.c.session == session).order_by("trial"))


def trial_frame(db: Database, table: Table, selection: Selection) -> pd.DataFrame:
    marked = table.c.marked_spoiled
    columns = {column.name: plain(column) for column in table.c if column.name not in ("phases", "marked_spoiled")}
    columns["outcome"] = case((marked, Outcome.SPOILED.value), else_=table.c.outcome).label("outcome")
    columns["correct"] = case((~marked, columns["correct"])).label("correct")
    query = seated(selection, schema.children.c.code.label("child"), *columns.values())
    query = query.join(table, and_(table.c.session == _SEATS.session, table.c.seat == _SEATS.seat))
    with db.reading() as connection:
        return pd.read_sql(query.order_by(table.c.trial), connection)
