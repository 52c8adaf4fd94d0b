"""Erase a child, and read out all that is held on one."""

from typing import Any

from sqlalchemy import Connection, delete, insert, or_, select, update

from fextask.errors import StoreError
from fextask.records import SeatKind
from fextask.store import schema
from fextask.store.backups import purge_automatic
from fextask.store.consents import log
from fextask.store.database import Database
from fextask.store.enrolments import count_erasure
from fextask.store.identity import kept_uuids, settle_children
from fextask.store.sessions import running_sessions

_SEATS, _TRIALS = schema.seats.c, schema.witch_trials.c
BY_SEAT = (schema.witch_responses, schema.soup_decisions, schema.exclusions, schema.assignments)
EMPTY_SEAT = {"kind": SeatKind.ERASED.value} | dict.fromkeys(
    ("child", "age_months", "age_from", "study", "visit", "plan")
)
_BEGUN, _FINISHED = "erasure", "erasure checked"


def erase(db: Database, child: str) -> None:
    """Leaves only the child's random UUID, an empty seat in shared games, and their arm in any study."""
    with db.writing() as connection:
        playing = select(_SEATS.session).where(_SEATS.child == child, _SEATS.session.in_(running_sessions(db.path)))
        if connection.scalar(playing):
            raise StoreError("That child is playing now. Stop the session, then erase them.")
        delete_child(connection, child)
        known = set(connection.scalars(select(schema.erasures.c.child)))
        aliases = {each for each, kept in kept_uuids(connection).items() if kept == child}
        for each in ({child} | aliases) - known:
            connection.execute(insert(schema.erasures), {"child": each})
        settle_children(connection)
        log_erasure(db, child)
    scrub(db)


def log_erasure(db: Database, child: str) -> None:
    """From now a `scrub` is owed."""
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


def delete_unused_protocols(connection: Connection) -> None:
    """A protocol made for one child may be named after them."""
    used = select(schema.sessions.c.protocol_hash)
    connection.execute(delete(schema.protocols).where(schema.protocols.c.hash.not_in(used)))


def without_presses(phases: list[dict[str, Any]], seat: int) -> list[dict[str, Any]]:
    """For a trial that this seat answered. Only presses known to be someone else's stay."""
    return [
        phase | {"presses": [each for each in phase["presses"] if each.get("seat", seat) != seat]} for phase in phases
    ]


def _empty_seat(connection: Connection, session: str, seat: int) -> None:
    responses = schema.witch_responses.c
    theirs = select(responses.trial).where(responses.session == session, responses.seat == seat)
    for trial, phases in connection.execute(
        select(_TRIALS.trial, _TRIALS.phases).where(_TRIALS.session == session, _TRIALS.trial.in_(theirs))
    ).all():
        connection.execute(
            update(schema.witch_trials)
            .where(_TRIALS.session == session, _TRIALS.trial == trial)
            .values(phases=without_presses(phases, seat))
        )
    for table in BY_SEAT:
        connection.execute(delete(table).where(table.c.session == session, table.c.seat == seat))
    connection.execute(update(schema.seats).where(_SEATS.session == session, _SEATS.seat == seat).values(EMPTY_SEAT))


def scrub(db: Database) -> None:
    """Deleted rows linger in free pages, the journal and backups, so all three must go."""
    unfinished = "The child's records are deleted, but traces may remain on disk"
    try:
        purge_automatic(db.path)
        db.unwrapped("VACUUM")
        blocked = db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]
    except (OSError, StoreError) as error:
        raise StoreError(f"{unfinished}: {error} Then erase again.") from error
    if blocked:
        raise StoreError(f"{unfinished}, because another program is reading the database. Close it, then erase again.")
    log(db, _FINISHED)


def scrub_is_owed(db: Database) -> bool:
    rows = schema.audit_log.c
    with db.reading() as connection:
        query = select(rows.action).where(rows.action.in_([_BEGUN, _FINISHED])).order_by(rows.at.desc()).limit(1)
        return bool(connection.scalar(query) == _BEGUN)


def whole_record(db: Database, child: str) -> dict[str, list[dict[str, Any]]]:
    """Every stored row about a child, by table, with no other player's answers."""
    sessions = select(_SEATS.session).where(_SEATS.child == child)
    queries = {"children": select(schema.children).where(schema.children.c.uuid == child)}
    queries["sessions"] = select(schema.sessions).where(schema.sessions.c.uuid.in_(sessions))
    queries["protocols"] = select(schema.protocols).where(
        schema.protocols.c.hash.in_(queries["sessions"].with_only_columns(schema.sessions.c.protocol_hash))
    )
    for name, table in schema.metadata.tables.items():
        if "child" in table.c:
            queries[name] = select(table).where(table.c.child == child)
        elif "session" in table.c:
            own = select(_SEATS.seat).where(_SEATS.child == child, _SEATS.session == table.c.session)
            if "seat" in table.c:
                own = own.where(_SEATS.seat == table.c.seat)
            elif table is schema.witch_trials:
                answers = schema.witch_responses.c
                own = own.where(
                    answers.session == _SEATS.session, answers.seat == _SEATS.seat, answers.trial == _TRIALS.trial
                )
            queries[name] = select(table).where(own.exists())
    with db.reading() as connection:
        record = {name: [row._asdict() for row in connection.execute(query)] for name, query in queries.items()}
        others = select(_SEATS.session).where(
            _SEATS.session.in_(sessions), or_(_SEATS.child != child, _SEATS.kind == SeatKind.ERASED)
        )
        shared = set(connection.scalars(others))
    # A shared game's deal and moves are the other child's too. This child's own are among their decisions.
    record["soup_games"] = [game for game in record["soup_games"] if game["session"] not in shared]
    seat_in = {seat["session"]: seat["seat"] for seat in record["seats"]}
    for trial in record["witch_trials"]:
        for phase in trial["phases"]:
            phase["presses"] = [
                each for each in phase["presses"] if each.get("seat") in (None, seat_in[trial["session"]])
            ]
    return record
