"""Results from outside fextask."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Any

from sqlalchemy import Select, func, insert, select

from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp
from fextask.store.people.consents import may_be_studied
from fextask.store.played.selection import Selection, plain

if TYPE_CHECKING:
    import pandas as pd

_OUTCOMES, _CHILDREN = schema.outcomes.c, schema.children.c


@dataclass(frozen=True)
class OutsideOutcome:
    child: str  # UUID
    day: date
    name: str
    value: float | None  # None withdraws it


def insert_outcomes(db: Database, outcomes: Sequence[OutsideOutcome]) -> str | None:
    """Returns the time stamp that they share."""
    if not outcomes:
        return None
    with db.writing() as connection:
        at = next_stamp(connection, schema.outcomes)
        rows = [vars(each) | {"uuid": new_uuid(), "at": at, "day": each.day.isoformat()} for each in outcomes]
        connection.execute(insert(schema.outcomes), rows)
    return at


def _current(selection: Selection) -> Select[Any]:
    recency = func.row_number().over(
        partition_by=(_OUTCOMES.child, _OUTCOMES.day, _OUTCOMES.name),
        order_by=(_OUTCOMES.at.desc(), _OUTCOMES.uuid.desc()),
    )
    history = select(schema.outcomes, recency.label("recency"))
    if selection.children:
        history = history.where(_OUTCOMES.child.in_(selection.children))
    if selection.study:
        enrolled = select(schema.enrolments.c.child).where(schema.enrolments.c.study == selection.study)
        history = history.where(_OUTCOMES.child.in_(enrolled))
    if selection.since:
        history = history.where(_OUTCOMES.day >= selection.since.isoformat())
    if selection.until:
        history = history.where(_OUTCOMES.day <= selection.until.isoformat())
    rows = history.subquery().c
    query = select(
        _CHILDREN.uuid,
        _CHILDREN.code.label("child"),
        rows.day.label("date"),
        rows.name.label("outcome"),
        rows.value,
        plain(_CHILDREN.simulated),
    ).where(rows.child == _CHILDREN.uuid, rows.recency == 1, rows.value.is_not(None))
    if selection.research_only:
        query = query.where(may_be_studied())
    if not selection.simulated:
        query = query.where(~_CHILDREN.simulated)
    return query.order_by(_CHILDREN.code, _CHILDREN.uuid, rows.day, rows.name)


def select_outcomes(db: Database, selection: Selection) -> list[OutsideOutcome]:
    with db.reading() as connection:
        rows = connection.execute(_current(selection)).all()
    return [OutsideOutcome(row.uuid, date.fromisoformat(row.date), row.outcome, row.value) for row in rows]


def outcome_frame(db: Database, selection: Selection) -> "pd.DataFrame":
    """The current values: child (the typed ID), date (ISO text), outcome, value and simulated (1 or 0)."""
    import pandas as pd  # slow to load, and imports do without it

    with db.reading() as connection:
        frame = pd.read_sql(_current(selection), connection)
    return frame.drop(columns="uuid").astype({"value": float, "simulated": int})


def directions(db: Database) -> dict[str, str]:
    """By name in lower case: whether "higher" or "lower" is better."""
    rows = schema.outcome_directions.c
    with db.reading() as connection:
        latest = {row.name: row.better for row in connection.execute(select(*rows).order_by(rows.at, rows.uuid))}
    return {name: better for name, better in latest.items() if better}


def insert_direction(db: Database, name: str, better: str | None) -> None:
    with db.writing() as connection:
        row = {"uuid": new_uuid(), "at": next_stamp(connection, schema.outcome_directions)}
        connection.execute(insert(schema.outcome_directions), row | {"name": name, "better": better})
