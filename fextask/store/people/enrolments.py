"""Children's places in studies. Each field is append-only, so changes made on two laptops both survive a merge."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, ScalarSelect, insert, select, update

from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp

_ROWS, _PLANS, _ASSIGNED = schema.enrolments.c, schema.study_plans.c, schema.assignments.c
COUNTED_FIELDS = ("enrolled", "arm", "cluster_mark")  # all that the participant flow needs of a child who is gone


def append_enrolment(connection: Connection, study: str, child: str, changes: Mapping[str, Any]) -> None:
    at = next_stamp(connection, schema.enrolments, _ROWS.child == child)
    for field, value in changes.items():
        row = {"uuid": new_uuid(), "study": study, "child": child, "at": at, "field": field}
        connection.execute(insert(schema.enrolments), row | {"value": None if value is None else str(value)})


def of_enrolment(field: str) -> ScalarSelect[str]:
    """For a query that includes the table of seats."""
    seats = schema.seats.c
    own = select(_ROWS.value).where(_ROWS.child == seats.child, _ROWS.study == seats.study, _ROWS.field == field)
    return own.order_by(_ROWS.at.desc(), _ROWS.uuid.desc()).limit(1).scalar_subquery()


def count_erasure(connection: Connection, child: str) -> None:
    counted = select(schema.enrolments).where(_ROWS.child == child, _ROWS.field.in_(COUNTED_FIELDS))
    new = counted.where(_ROWS.uuid.not_in(select(schema.erased_enrolments.c.uuid)))
    connection.execute(insert(schema.erased_enrolments).from_select(schema.enrolments.c.keys(), new))


def study_names(db: Database) -> dict[str, str]:
    """By UUID. Studies that were begun apart under one name stay apart, with the start of their UUIDs added."""
    query = select(_PLANS.study, _PLANS.name).order_by(_PLANS.locked, _PLANS.at, _PLANS.uuid)
    with db.reading() as connection:
        typed = {row.study: row.name for row in connection.execute(query)}
    holders = Counter(typed.values())
    shown = {study: f"{name}#{study[:8]}" if holders[name] > 1 else name for study, name in typed.items()}
    return dict(sorted(shown.items(), key=lambda each: each[1]))


def settle_assignment(connection: Connection, session: str, seat: int) -> None:
    own = select(schema.assignments).where(_ASSIGNED.session == session, _ASSIGNED.seat == seat)
    last = max(connection.execute(own), key=lambda row: (row.at, row.uuid))
    that_seat = update(schema.seats).where(schema.seats.c.session == session, schema.seats.c.seat == seat)
    connection.execute(that_seat.values(study=last.study, visit=last.visit, plan=last.plan))
