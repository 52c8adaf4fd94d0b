"""Children's places in studies. Each field is append-only, so changes made on two laptops both survive a merge."""

import uuid
from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection, ScalarSelect, insert, select

from fextask.store import schema
from fextask.store.database import new_uuid, next_stamp

_ROWS = schema.enrolments.c
ERASED = "erased"
COUNTED_FIELDS = ("enrolled", "arm")  # all that the participant flow needs of a child who has withdrawn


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
    """Keep each of the child's arms one count, so that the participant flow still adds up.

    Its key is the same on every laptop, so that a child who is erased on two is counted once.
    """
    rows = connection.execute(select(schema.enrolments).where(_ROWS.child == child).order_by("at", "uuid")).all()
    arms = {row.study: "" for row in rows} | {row.study: row.value for row in rows if row.field == "arm"}
    for study, arm in arms.items():
        key = str(uuid.uuid5(uuid.NAMESPACE_OID, f"{child} {study}"))
        if not connection.scalar(select(schema.study_log.c.uuid).where(schema.study_log.c.uuid == key)):
            connection.execute(insert(schema.study_log), {"uuid": key, "study": study, "kind": ERASED, "detail": arm})
