"""Store and read outcomes: results from outside fextask, such as a teacher's rating."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, func, insert, select

from fextask.store import schema
from fextask.store.database import Database, Row, new_uuid, next_stamp, rows_of
from fextask.store.people.consents import may_be_studied
from fextask.store.played.selection import Selection, yes_no_as_int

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


def current_outcomes(selection: Selection) -> Select[Any]:
    """The query for the values that stand: the latest entry of each child, day and name, unless it withdrew it."""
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
        yes_no_as_int(_CHILDREN.simulated),
    ).where(rows.child == _CHILDREN.uuid, rows.recency == 1, rows.value.is_not(None))
    if selection.research_only:
        query = query.where(may_be_studied())
    if not selection.simulated:
        query = query.where(~_CHILDREN.simulated)
    return query.order_by(_CHILDREN.code, _CHILDREN.uuid, rows.day, rows.name)


def select_outcomes(db: Database, selection: Selection) -> list[OutsideOutcome]:
    with db.reading() as connection:
        rows = connection.execute(current_outcomes(selection)).all()
    return [OutsideOutcome(row.uuid, date.fromisoformat(row.date), row.outcome, row.value) for row in rows]


def outcome_rows(db: Database, selection: Selection) -> list[Row]:
    """For a listing: child (the typed ID), date (ISO text), outcome, value and simulated (1 or 0)."""
    with db.reading() as connection:
        return rows_of(connection, current_outcomes(selection))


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
