"""Sessions that were played on a tablet. Each is written whole, in place of any shorter copy."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import JSON, Connection, delete, insert, select, update

from fextask.play.records import Status
from fextask.store import schema
from fextask.store.database import Database, Row
from fextask.store.ownership import task_tables
from fextask.store.people.ages import settle_ages
from fextask.store.played.chronology import places
from fextask.store.played.sessions import StoredSession, insert_session_after

_SESSIONS, _SEATS, _JOURNALS, _EVENTS = schema.sessions.c, schema.seats.c, schema.journals.c, schema.events.c


@dataclass(frozen=True)
class Held:
    """What is here of a session. One that was not played on a tablet has no ticket, entries or digest."""

    child: str | None
    ticket: str | None
    entries: int | None
    digest: str | None


@dataclass(frozen=True)
class CollectedSession:
    session: StoredSession
    started: datetime
    previous: str | None
    standing: Row  # the columns of `sessions` that the tablet's journal decides
    journal: Row
    runs: Sequence[Row]
    events: Sequence[Row]
    rows: Mapping[str, Sequence[Row]]  # of the task's tables, by name


@dataclass(frozen=True)
class Column:
    """Of a task's table."""

    kind: type | None  # None for JSON
    required: bool
    in_key: bool


def task_columns(db: Database) -> dict[str, dict[str, Column]]:
    """By table and name."""

    def described(column: Any) -> Column:
        kind = None if isinstance(column.type, JSON) else column.type.python_type
        return Column(kind, not column.nullable, column.primary_key)

    with db.reading() as connection:
        return {table.name: {each.name: described(each) for each in table.c} for table in task_tables(connection)}


def held_session(db: Database, session: str) -> Held | None:
    query = (
        select(_SEATS.child, *_JOURNALS["ticket", "entries", "digest"])
        .outerjoin(schema.journals, _JOURNALS.session == _SEATS.session)
        .where(_SEATS.session == session, _SEATS.seat == 1)
    )
    with db.reading() as connection:
        row = connection.execute(query).first()
    return Held(*row) if row else None


def previous_sessions(db: Database, child: str) -> dict[str, str | None]:
    """For each of the child's sessions, the one that it names as the one before."""
    query = select(_SEATS.session, _SEATS.previous).where(_SEATS.child == child)
    with db.reading() as connection:
        return {row.session: row.previous for row in connection.execute(query)}


def events_of_other_sessions(db: Database, session: str, events: Collection[str]) -> bool:
    """Whether any of these UUIDs is taken."""
    query = select(_EVENTS.uuid).where(_EVENTS.uuid.in_(events), _EVENTS.session != session)
    with db.reading() as connection:
        return connection.scalar(query.limit(1)) is not None


def write_collected(db: Database, collected: CollectedSession, is_new: bool) -> None:
    """The seat stays as it is, and so do any exclusion and any assignment to a visit."""
    uuid = collected.session.uuid
    child = collected.session.seats[0].child
    assert child
    with db.writing() as connection:
        tables = {table: collected.rows.get(table.name, ()) for table in task_tables(connection)}
        tables |= {schema.runs: collected.runs, schema.events: collected.events, schema.journals: [collected.journal]}
        if is_new:
            insert_session_after(connection, collected.session, collected.started, {child: collected.previous})
        else:
            for table in reversed(tables):
                connection.execute(delete(table).where(table.c.session == uuid))
        # As with a merged session, only the device that recorded it may resume it.
        connection.execute(
            update(schema.sessions).where(_SESSIONS.uuid == uuid), collected.standing | {"merged_in": True}
        )
        for table, rows in tables.items():
            if rows:
                connection.execute(insert(table), [{"session": uuid, **row} for row in rows])
        if collected.standing["played_at"]:
            settle_ages(connection, child)


def finished_on_tablets(db: Database, child: str) -> list[str]:
    """The child's collected sessions that are complete, in order."""
    query = (
        select(_SEATS.session)
        .join(schema.sessions)
        .join(schema.journals)
        .where(_SEATS.child == child, _SESSIONS.status == Status.COMPLETE)
    )
    with db.reading() as connection:
        return _in_order(connection, child, list(connection.scalars(query)))


def _in_order(connection: Connection, child: str, sessions: list[str]) -> list[str]:
    numbers = {session: place.number for (session, _), place in places(connection, [child]).items()}
    return sorted(sessions, key=numbers.__getitem__)
