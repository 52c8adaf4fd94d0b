"""Store and read the phases that a therapist marks. `phases` sets them beside those of the course."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import date

from sqlalchemy import insert, select, true

from fextask.stats.care_phases import CarePhase
from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp

_FIELD = "phase:"


def mark_phase(db: Database, child: str, day: date, phase: CarePhase | None) -> None:
    """None withdraws that day's mark."""
    with db.writing() as connection:
        at = next_stamp(connection, schema.child_edits, schema.child_edits.c.child == child)
        row = {"uuid": new_uuid(), "child": child, "at": at, "field": f"{_FIELD}{day}", "value": phase}
        connection.execute(insert(schema.child_edits), row)


def phase_marks(db: Database, children: Sequence[str] = ()) -> dict[str, list[tuple[str, str]]]:
    """By child's UUID: the day and the phase, earliest first."""
    rows = schema.child_edits.c
    query = (
        select(rows.child, rows.field, rows.value)
        .where(rows.field.startswith(_FIELD), rows.child.in_(children) if children else true())
        .order_by(rows.at, rows.uuid)
    )
    with db.reading() as connection:
        latest = {(child, field): value for child, field, value in connection.execute(query)}
    marks = defaultdict(list)
    for (child, field), phase in sorted(latest.items()):
        if phase:
            marks[child].append((field.removeprefix(_FIELD), phase))
    return dict(marks)
