"""Which children have been handed over, and what a handover holds.

Each handover adds a *receipt* to the child's `personal` rows, on both laptops. It lists the entries that were sent.
That is needed because `removals` does not say whose entry was removed: a later handover must carry this child's
removals, or a deleted note would live on at the colleague's, and must carry no other child's.
"""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, Table, func, select

from fextask.play.records import Status
from fextask.store import schema
from fextask.store.database import Database, Row, compact_json, new_uuid, utc_text
from fextask.store.people.children import Child, select_children
from fextask.store.people.consents import standing_consents
from fextask.store.people.enrolments import study_names
from fextask.store.people.entries import NOTE, note_mark
from fextask.store.people.identity import kept_uuids

FIELD = "handover"
GIVEN, TAKEN_IN, REMOVED = "handover", "handover taken in", "own copy removed"  # actions in the log
_ROWS = schema.personal.c


@dataclass(frozen=True)
class Receipt:
    uuid: str
    entries: list[str]  # as they would stand in `removals`
    digest: str  # of all that was handed over
    shared_games: int  # which stayed behind


@dataclass(frozen=True)
class Holdings:
    """What one handover holds."""

    child: Child
    receipt: Receipt
    sessions: int
    resumable: int
    not_resumable: int  # stopped long ago, or on yet another laptop. A tablet's are not counted, as it resumes them.
    notes: int
    goals: int
    tickets: int
    consent: dict[str, bool]  # by scope, whether it stands
    studies: list[str]


def digest(recorded: Iterable[str]) -> str:
    return hashlib.sha256(" ".join(sorted(set(recorded))).encode()).hexdigest()


def new_receipt(child: str, personal: list[Row], of_all: str, shared_games: int) -> Row:
    entries = [row["uuid"] for row in personal if row["field"] != FIELD]
    entries += [note_mark(row) for row in personal if row["field"] == NOTE]
    # Later than the receipts before it, even if this laptop's clock is behind the colleague's.
    earlier = [json.loads(row["value"])["number"] for row in personal if row["field"] == FIELD]
    value = {"number": max(earlier, default=0) + 1, "entries": entries, "digest": of_all, "shared_games": shared_games}
    return {"uuid": new_uuid(), "child": child, "at": utc_text(), "field": FIELD, "value": compact_json(value)}


def receipts(connection: Connection, child: str) -> list[Receipt]:
    """Earliest first."""
    rows = connection.execute(select(_ROWS.uuid, _ROWS.value).where(_ROWS.child == child, _ROWS.field == FIELD))
    told = sorted(((uuid, json.loads(value)) for uuid, value in rows), key=lambda each: each[1]["number"])
    return [Receipt(uuid, each["entries"], each["digest"], each["shared_games"]) for uuid, each in told]


def has_been_handed_over(db: Database, child: str) -> bool:
    """From this laptop or to it."""
    with db.reading() as connection:
        return bool(receipts(connection, child))


def taken_over(connection: Connection) -> set[str]:
    """The children who were handed over to this laptop, and have not been handed on."""
    log = schema.audit_log.c
    entries = select(log.child, log.action).where(log.action.in_([GIVEN, TAKEN_IN])).order_by(log.at)
    kept = kept_uuids(connection)
    latest = {kept.get(child, child): action for child, action in connection.execute(entries)}
    return {child for child, action in latest.items() if action == TAKEN_IN}


def holdings(handover: Database) -> Holdings:
    (child,) = select_children(handover)
    sessions = schema.sessions.c
    stopped = (sessions.status != Status.COMPLETE, sessions.uuid.not_in(select(schema.journals.c.session)))
    with handover.reading() as connection:

        def count(table: Table, *conditions: ColumnElement[bool]) -> int:
            return connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()

        goals = select(_ROWS.field).where(_ROWS.field.startswith("goal:")).distinct()
        return Holdings(
            child=child,
            receipt=receipts(connection, child.uuid)[-1],
            sessions=count(schema.sessions),
            resumable=count(schema.sessions, *stopped, ~sessions.merged_in),
            not_resumable=count(schema.sessions, *stopped, sessions.merged_in),
            notes=count(schema.personal, _ROWS.field == NOTE),
            goals=len(connection.execute(goals).all()),
            tickets=count(schema.tickets),
            consent={scope: row.granted for (_, scope), row in standing_consents(connection).items()},
            studies=list(study_names(handover).values()),
        )
