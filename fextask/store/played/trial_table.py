"""A table with a row for each of one child's trials: declare it, and read it back."""

from typing import Any

import pandas as pd
from sqlalchemy import JSON, Boolean, Column, Float, Integer, Table, Text, and_, case

from fextask.play.records import Outcome
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.played.selection import Selection, plain, seated
from fextask.store.schema import belongs_to_seat, required, task_table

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


def trial_frame(db: Database, table: Table, selection: Selection) -> pd.DataFrame:
    marked = table.c.marked_spoiled
    columns = {column.name: plain(column) for column in table.c if column.name not in ("phases", "marked_spoiled")}
    columns["outcome"] = case((marked, Outcome.SPOILED.value), else_=table.c.outcome).label("outcome")
    columns["correct"] = case((~marked, columns["correct"])).label("correct")
    query = seated(selection, schema.children.c.code.label("child"), *columns.values())
    query = query.join(table, and_(table.c.session == _SEATS.session, table.c.seat == _SEATS.seat))
    with db.reading() as connection:
        return pd.read_sql(query.order_by(table.c.trial), connection)
