"""The table of a task that SoloPresenter plays: a row for each of one child's trials.

Each field is declared once. The stored column, the exported column and the console's list all follow from that.
"""

from dataclasses import dataclass
from typing import Any

import pandas as pd
import sqlalchemy as sa

from fextask.play.records import Outcome
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.played.selection import Selection, select_seats, yes_no_as_int
from fextask.tasks.columns import CHILD, SEAT, SESSION, Column, ExportedTable, Kind
from fextask.tasks.task import Frames, Tables

_STORED_AS: dict[Kind, Any] = {"text": sa.Text, "integer": sa.Integer, "number": sa.Float, "yes/no": sa.Boolean}


@dataclass(frozen=True)
class Field(Column):
    """Change its name, its kind or whether it is optional only together with a migration."""

    optional: bool = False
    heading: str | None = None  # in the console's list of a session's trials, which leaves out fields without one


_BEFORE_OWN = (
    Field("block", "integer", "The block, from 1, in the order played."),
    Field("trial", "integer", "The trial, from 1, counted through the session."),
    Field("practice", "yes/no", "It was practice, and is not scored."),
    Field("practice_failed", "yes/no", "Its block's practice had been failed in every round."),
)
_AFTER_OWN = (
    Field("correct", "yes/no", "A time-out is wrong. Empty for a spoiled trial.", optional=True),
    Field(
        "rt_ms", "number", "From the question's onset to the first press. Empty if an adult entered it.", optional=True
    ),
    Field("outcome", "text", "answered, timeout or spoiled."),
    Field("input", "text", "mouse, touch, keyboard or adult.", optional=True),
    Field("after_break", "yes/no", "It followed a lesson, pause or resume."),
    Field("run", "integer", "1, plus the number of times that the session had been resumed."),
    Field(SEAT.name, SEAT.kind, SEAT.meaning),
)


def solo_tables(name: str, *own: Field, redcap_prefix: str, rt_heading: str) -> Tables:
    fields = (*_BEFORE_OWN, *own, *_AFTER_OWN)
    table = schema.task_table(
        name,
        *(_stored_column(field) for field in fields),
        schema.required("marked_spoiled", sa.Boolean),
        schema.required("phases", sa.JSON),
        schema.belongs_to_seat(),
    )

    def read(db: Database, selection: Selection, sessions: pd.DataFrame, every_column: bool) -> Frames:
        return {name: _trials(db, table, selection)}

    return Tables(
        exported=[ExportedTable(name, redcap_prefix, (CHILD, SESSION, *fields))],
        answers=name,
        rt_column="rt_ms",
        listed={
            "trial": "Trial",
            "practice": "Practice",
            **{field.name: field.heading for field in own if field.heading},
            "outcome": "Outcome",
            "correct": "Right",
            "rt_ms": rt_heading,
        },
        read=read,
    )


def _stored_column(field: Field) -> sa.Column[Any]:
    is_key = field.name in ("trial", "seat")
    return sa.Column(field.name, _STORED_AS[field.kind], primary_key=is_key, nullable=field.optional)


def _trials(db: Database, table: sa.Table, selection: Selection) -> pd.DataFrame:
    """A trial that the adult marked afterwards is read as spoiled."""
    seats = schema.seats.c
    marked = table.c.marked_spoiled
    columns = {
        column.name: yes_no_as_int(column) for column in table.c if column.name not in ("phases", "marked_spoiled")
    }
    columns["outcome"] = sa.case((marked, Outcome.SPOILED.value), else_=table.c.outcome).label("outcome")
    columns["correct"] = sa.case((~marked, columns["correct"])).label("correct")
    query = select_seats(selection, schema.children.c.code.label("child"), *columns.values())
    query = query.join(table, sa.and_(table.c.session == seats.session, table.c.seat == seats.seat))
    with db.reading() as connection:
        return pd.read_sql(query.order_by(table.c.trial), connection)
