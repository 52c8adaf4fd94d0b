"""Erase a child."""

from sqlalchemy import Connection, delete, insert, select, update

from fextask.errors import StoreError
from fextask.files.scratch import sweep
from fextask.play.records import SeatKind
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.backup.kept_copies import purge_automatic
from fextask.store.database import Database, rows_of
from fextask.store.ownership import MARKS, task_tables
from fextask.store.people.enrolments import count_erasure
from fextask.store.people.erased_ids import ids_ever_held, remember_erased
from fextask.store.people.identity import kept_uuids, settle_children
from fextask.store.people.shared_games import without_seat
from fextask.store.running import running_sessions

_SEATS = schema.seats.c
EMPTY_SEAT = {"kind": SeatKind.ERASED.value} | dict.fromkeys(
    ("child", "age_months", "age_from", "study", "visit", "plan", "previous")
)
_BEGUN, _FINISHED = "erasure", "erasure checked"


def erase(db: Database, child: str) -> None:
    """Leaves only the child's random UUID, a fingerprint of their ID, an empty seat in shared games, and their arm."""
    with db.writing() as connection:
        delete_here(db, child)
        known = erased_uuids(connection)
        aliases = {each for each, kept in kept_uuids(connection).items() if kept == child}
        for each in ({child} | aliases) - known:
            connection.execute(insert(schema.erasures), {"child": each})
    scrub(db)


def delete_here(db: Database, child: str) -> None:
    """The part of an erasure that no merge passes on. Call `scrub` afterwards, outside any transaction."""
    with db.writing() as connection:
        playing = select(_SEATS.session).where(_SEATS.child == child, _SEATS.session.in_(running_sessions(db.path)))
        if connection.scalar(playing):
            raise StoreError("That child is playing now. Stop the session, then erase them.")
        codes = ids_ever_held(connection, child)
        delete_child(connection, child)
        settle_children(connection)
        remember_erased(db, codes)
        log_erasure(db, child)


def erased_uuids(connection: Connection) -> set[str]:
    return set(connection.scalars(select(schema.erasures.c.child)))


def log_erasure(db: Database, child: str | None) -> None:
    """From now on `scrub_is_owed` is true, until a `scrub` has finished."""
    log(db, _BEGUN, child)


def delete_child(connection: Connection, child: str) -> None:
    for session, seat in connection.execute(select(_SEATS.session, _SEATS.seat).where(_SEATS.child == child)).all():
        if connection.execute(select(_SEATS.seat).where(_SEATS.session == session, _SEATS.child != child)).first():
            _empty_seat(connection, session, seat)
        else:
            connection.execute(delete(schema.sessions).where(schema.sessions.c.uuid == session))
    delete_unused_protocols(connection)
    count_erasure(connection, child)
    connection.execute(delete(schema.children).where(schema.children.c.uuid == child))
    delete_unused_directions(connection)


def delete_unused_protocols(connection: Connection) -> None:
    """A protocol made for one child may be named after them."""
    used = select(schema.sessions.c.protocol_hash)
    connection.execute(delete(schema.protocols).where(schema.protocols.c.hash.not_in(used)))


def outcome_names(connection: Connection) -> set[str]:
    """As the table of directions spells them."""
    return {name.casefold() for name in connection.scalars(select(schema.outcomes.c.name).distinct())}


def delete_unused_directions(connection: Connection) -> None:
    """An outcome that was recorded for one child may be named after them."""
    directions = schema.outcome_directions
    for name in set(connection.scalars(select(directions.c.name))) - outcome_names(connection):
        connection.execute(delete(directions).where(directions.c.name == name))


def _empty_seat(connection: Connection, session: str, seat: int) -> None:
    """In a game that was shared, where the other players keep their part."""
    tables = (*MARKS, *task_tables(connection))
    rows = {table: rows_of(connection, select(table).where(table.c.session == session)) for table in tables}
    for table, kept in without_seat(rows, seat).items():
        if "seat" in table.c:
            connection.execute(delete(table).where(table.c.session == session, table.c.seat == seat))
        if "phases" in table.c:
            for row in kept:
                same_row = [column == row[column.name] for column in table.primary_key]
                connection.execute(update(table).where(*same_row).values(phases=row["phases"]))
    connection.execute(update(schema.seats).where(_SEATS.session == session, _SEATS.seat == seat).values(EMPTY_SEAT))


def scrub(db: Database) -> None:
    """Deleted rows linger in free pages, the journal, backups and scratch folders, so all four must go."""
    unfinished = "The child's records are deleted, but traces may remain on disk"
    try:
        purge_automatic(db.path)
        db.unwrapped("VACUUM")
        blocked = db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
    except (OSError, StoreError) as error:
        raise StoreError(f"{unfinished}: {error} Then erase again.") from error
    if remaining := sweep(db.path.parent):
        raise StoreError(f"{unfinished}, because {remaining[0]} cannot be deleted. Delete it, then erase again.")
    if blocked:
        raise StoreError(f"{unfinished}, because another program is reading the database. Close it, then erase again.")
    log(db, _FINISHED)


def scrub_is_owed(db: Database) -> bool:
    rows = schema.audit_log.c
    with db.reading() as connection:
        query = select(rows.action).where(rows.action.in_([_BEGUN, _FINISHED])).order_by(rows.at.desc()).limit(1)
        return bool(connection.scalar(query) == _BEGUN)
