"""Create sessions, find them again, and lock the one that is running."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from pathlib import Path
from types import MappingProxyType
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, ScalarSelect, Select, func, insert, literal_column, or_, select

from fextask import __version__
from fextask.errors import StoreError
from fextask.play.records import Seat, SeatKind, Settings, Status
from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp, utc_text
from fextask.store.ownership import task_tables
from fextask.store.people.ages import birth_stamp
from fextask.store.played.chronology import latest_session, places
from fextask.store.running import held, running_sessions

_END_IT = "Finish or stop it there."


@dataclass(frozen=True)
class StoredSession:
    uuid: str
    protocol: Mapping[str, Any]
    protocol_hash: str
    seed: int
    seats: Sequence[Seat]
    settings: Settings
    start_state: Mapping[str, Any]
    simulated: bool = False
    active_ms: float = 0.0


def insert_session(db: Database, session: StoredSession, started: datetime) -> None:
    children = [] if session.simulated else [seat.child for seat in session.seats if seat.child]
    with db.writing() as connection:
        previous = {child: latest_session(connection, child) for child in children}
        insert_session_after(connection, session, started, previous)


def insert_session_after(
    connection: Connection, session: StoredSession, started: datetime, previous: Mapping[str, str | None]
) -> None:
    """`previous` is by child. A session is `interrupted` until it says otherwise: a crash cannot report itself."""
    protocol = session.protocol
    protocols = schema.protocols
    if not connection.execute(select(protocols.c.hash).where(protocols.c.hash == session.protocol_hash)).first():
        described = {key: protocol[key] for key in ("name", "game", "purpose")}
        connection.execute(insert(protocols), {"hash": session.protocol_hash, "resolved": protocol, **described})
    row = {
        "uuid": session.uuid,
        "protocol_hash": session.protocol_hash,
        "seed": session.seed,
        "version": __version__,
        "simulated": session.simulated,
        "started_at": utc_text(started),
        "utc_offset_minutes": (started.utcoffset() or timedelta()) // timedelta(minutes=1),
        "settings": asdict(session.settings),
        "start_state": session.start_state,
        "merged_in": False,
        "revision": 0,
        "status": Status.INTERRUPTED,
        "active_ms": 0,
        "state": session.start_state,
    }
    connection.execute(insert(schema.sessions), row)
    seats = [{"session": session.uuid, "seat": n, **asdict(seat)} for n, seat in enumerate(session.seats, 1)]
    for seat in seats:
        seat["age_from"] = seat["child"] and birth_stamp(connection, seat["child"])
        seat["previous"] = previous.get(seat["child"])
    connection.execute(insert(schema.seats), seats)


def _of_players(protocol_name: str, children: Sequence[str]) -> Select[Any]:
    """Sessions of a protocol with just these registered children (none, for guests)."""
    sessions, seats = schema.sessions.c, schema.seats.c
    own_seats = select(seats.seat).where(seats.session == sessions.uuid)
    query = select(schema.sessions, schema.protocols.c.resolved).join(schema.protocols)
    query = query.where(
        schema.protocols.c.name == protocol_name,
        ~own_seats.where(seats.child.is_not(None), seats.child.not_in(children)).exists(),
    )
    for child in children:
        query = query.where(sessions.uuid.in_(select(seats.session).where(seats.child == child)))
    return query


def _latest(connection: Connection, query: Select[Any], children: Sequence[str]) -> Row[Any] | None:
    """The last in the first child's own order of sessions. Among guests' sessions, the last by the clock."""
    sessions = schema.sessions.c
    numbers = {session: place.number for (session, _), place in places(connection, children[:1]).items()}
    found = connection.execute(query.with_only_columns(sessions.uuid, sessions.started_at)).all()
    last = max(found, key=lambda row: (numbers.get(row.uuid, 0), row.started_at, row.uuid), default=None)
    return last and connection.execute(query.where(sessions.uuid == last.uuid)).one()


def has_answers(connection: Connection) -> ColumnElement[bool]:
    """A trial that timed out has no input."""
    session = schema.sessions.c.uuid
    answers = [table.c for table in task_tables(connection) if "input" in table.c]
    return or_(
        *(select(rows.input).where(rows.session == session, rows.input.is_not(None)).exists() for rows in answers)
    )


def _is_excluded() -> ColumnElement[bool]:
    seats = schema.seats.c
    return select(seats.seat).where(seats.session == schema.sessions.c.uuid, excluded_reason().is_not(None)).exists()


def carried_state(db: Database, protocol_name: str, children: Sequence[str]) -> Mapping[str, Any]:
    """Where these children's last session of a protocol left off."""
    with db.reading() as connection:
        last = _latest(connection, _of_players(protocol_name, children), children)
    return last.state if last else {}


def states_of(db: Database, child: str) -> list[tuple[Mapping[str, Any], Mapping[str, Any]]]:
    """How each of the child's sessions began and ended, the latest first."""
    sessions = schema.sessions.c
    query = select(sessions.start_state, sessions.state).join(schema.seats).where(schema.seats.c.child == child)
    with db.reading() as connection:
        return [(start, end) for start, end in connection.execute(query.order_by(sessions.started_at.desc()))]


def carried_state_since(db: Database, protocol_name: str, child: str) -> datetime | None:
    """When the last run of the session that left the child's `carried_state` began, or just after, if it finished."""
    runs = schema.runs.c
    with db.reading() as connection:
        last = _latest(connection, _of_players(protocol_name, [child]), [child])
        if last is None:
            return None
        last_run = select(runs.started_at).where(runs.session == last.uuid).order_by(runs.run.desc()).limit(1)
        began = datetime.fromisoformat(connection.scalar(last_run) or last.started_at)
    return began + timedelta(milliseconds=1) if last.status == Status.COMPLETE else began


def latest_unfinished(
    db: Database, protocol_name: str, children: Sequence[str], among: Sequence[str] | None = None
) -> StoredSession | None:
    """The session to resume. Only one that was recorded on this laptop can be.

    A half-played session comes before any later one without an answer, such as one to which the child said no.
    """
    sessions = schema.sessions.c
    query = _of_players(protocol_name, children).where(~sessions.merged_in)
    if among is not None:
        query = query.where(sessions.uuid.in_(among))
    with db.reading() as connection:
        row = _latest(connection, query.where(has_answers(connection), ~_is_excluded()), children)
        if row is None or row.status == Status.COMPLETE:
            row = _latest(connection, query.where(sessions.status != Status.COMPLETE), children)
        if row is None:
            return None
        seats = connection.execute(select(schema.seats).where(schema.seats.c.session == row.uuid).order_by("seat"))
        seated = [
            Seat(SeatKind(seat.kind), seat.child, seat.age_months, seat.study, seat.visit, seat.plan) for seat in seats
        ]
    return StoredSession(
        uuid=row.uuid,
        protocol=row.resolved,
        protocol_hash=row.protocol_hash,
        seed=row.seed,
        seats=seated,
        settings=Settings.from_plain(row.settings),
        start_state=row.start_state,
        simulated=row.simulated,
        active_ms=row.active_ms,
    )


def exclude(db: Database, session: str, seat: int, reason: str | None) -> None:
    with db.writing() as connection:
        at = next_stamp(connection, schema.exclusions, schema.exclusions.c.session == session)
        row = {"uuid": new_uuid(), "session": session, "seat": seat, "at": at, "reason": reason}
        connection.execute(insert(schema.exclusions), row)


def excluded_reason() -> ScalarSelect[str]:
    """For a query that includes the table of seats."""
    marks = schema.exclusions.c
    own = select(marks.reason).where(marks.session == schema.seats.c.session, marks.seat == schema.seats.c.seat)
    return own.order_by(marks.at.desc(), marks.uuid.desc()).limit(1).scalar_subquery()


def require_no_session(database: Path, doing: str) -> None:
    if running_sessions(database):
        raise StoreError(f"A session is running. Let it end, then {doing}.")


@contextmanager
def session_lock(db: Database, session: str, children: Mapping[str, str] = MappingProxyType({})) -> Iterator[None]:
    """Held while a session runs, so that it is not resumed twice, and its children (IDs by UUID) are in no other."""
    with ExitStack() as stack:
        stack.enter_context(held(db.path, session, f"That session is still running in another window. {_END_IT}"))
        for child, code in children.items():
            stack.enter_context(held(db.path, child, f'"{code}" is in another session, in another window. {_END_IT}'))
        stack.enter_context(db.giving_session())
        yield


def count_runs(db: Database) -> int:
    with db.reading() as connection:
        return connection.execute(select(func.count()).select_from(schema.runs)).scalar_one()


def sessions_run_since(db: Database, earlier_runs: int) -> list[str]:
    """Those of the runs that were stored after so many others, in that order, whatever the clock said."""
    with db.reading() as connection:
        later = select(schema.runs.c.session).order_by(literal_column("rowid")).offset(earlier_runs)
        return list(dict.fromkeys(connection.scalars(later)))
