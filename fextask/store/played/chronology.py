"""The order of a child's sessions, which a wrong clock must not decide.

Each session names the one before it. The order follows those links first, and the clocks only where they say nothing.
"""

from collections import defaultdict, deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVar

from sqlalchemy import Connection, Select, literal_column, select

from fextask.play.records import SeatKey
from fextask.store import schema
from fextask.store.database import Database

T = TypeVar("T")
EARLIEST = datetime(2024, 1, 1, tzinfo=UTC)  # fextask is not that old
SLACK = timedelta(days=1)  # for time zones that are set wrongly
LONG_GAP = timedelta(days=366)
IMPOSSIBLE_GAP = timedelta(days=5 * 366)
_NEVER = datetime.min.replace(tzinfo=UTC)
_JUST_AFTER = timedelta(microseconds=1)
_SESSIONS, _SEATS = schema.sessions.c, schema.seats.c
_AS_RECORDED: Any = literal_column("sessions.rowid")


@dataclass(frozen=True)
class Place:
    number: int  # among the child's sessions, from 1
    misdated: bool  # its date cannot be right
    suspect: bool  # that, or it is out of step with the session before or after it


def places(connection: Connection, children: Sequence[str] | Select[Any]) -> dict[SeatKey, Place]:
    """Of all these children's sessions."""
    columns = (*_SEATS["session", "seat", "child", "previous"], *_SESSIONS["started_at", "played_at", "simulated"])
    query = select(*columns, _SESSIONS.merged_in).join(schema.sessions).where(_SEATS.child.in_(children))
    by_child = defaultdict(list)
    for row in connection.execute(query.order_by(_AS_RECORDED)):
        by_child[row.child].append(row)
    now = datetime.now(UTC)
    return {key: place for rows in by_child.values() for key, place in _of_one_child(rows, now).items()}


def _of_one_child(rows: Sequence[Any], now: datetime) -> dict[SeatKey, Place]:
    previous = _previous(rows, now)
    begun: dict[str | None, datetime] = {None: _NEVER}  # never before the previous session's
    trusted: dict[str | None, datetime | None] = {None: None}  # the latest believable start, up to this session
    moments = {}  # what the sessions are sorted by
    misdated = set()
    out_of_step = set()
    for row in _each_after_its_previous(rows, previous):
        session = row.session
        before = previous[session]
        started = datetime.fromisoformat(row.started_at)
        last = trusted[before]
        believable = row.simulated or _believable(started, last, now)
        trusted[session] = started if believable else last
        begun[session] = moments[session] = max(started if believable else _NEVER, begun[before] + _JUST_AFTER)
        if believable and last and started < last - SLACK:
            out_of_step |= {session, before}
        if row.played_at:
            played = datetime.fromisoformat(row.played_at)
            believable = row.simulated or _believable(played, trusted[session], now)
            moments[session] = max(played if believable else _NEVER, begun[session])
        if not believable:
            misdated.add(session)
    in_order = sorted(rows, key=lambda row: (moments[row.session], row.session))
    return {
        (row.session, row.seat): Place(number, row.session in misdated, row.session in misdated | out_of_step)
        for number, row in enumerate(in_order, 1)
    }


def _believable(moment: datetime, last: datetime | None, now: datetime) -> bool:
    in_the_future = now >= EARLIEST and moment > now + SLACK
    return moment >= EARLIEST and not in_the_future and not (last and moment > last + IMPOSSIBLE_GAP)


def _previous(rows: Sequence[Any], now: datetime) -> dict[str, str | None]:
    """For each session, the one before it.

    Sessions from before schema 0002 do not name it. If the date of such a session cannot be right either, it is taken
    to follow the one that this laptop recorded before it.
    """
    known = {row.session for row in rows}
    found = {}
    last_here = None
    for row in rows:
        found[row.session] = row.previous if row.previous in known else None
        if not (row.previous or row.merged_in or row.simulated):
            if not _believable(datetime.fromisoformat(row.started_at), None, now):
                found[row.session] = last_here
            last_here = row.session
    return found


def _each_after_its_previous(rows: Sequence[Any], previous: dict[str, str | None]) -> list[Any]:
    following = defaultdict(list)
    for row in rows:
        following[previous[row.session]].append(row)
    ordered = following[None]
    for row in ordered:  # it grows as it is read
        ordered += following[row.session]
    return ordered


def in_each_childs_order(rows: Sequence[T], child: Callable[[T], object], number: Callable[[T], int]) -> list[T]:
    """Sort each child's rows by number, in the positions that they already have: A2 B1 A1 becomes A1 B1 A2."""
    queues: dict[object, deque[T]] = defaultdict(deque)
    for row in sorted(rows, key=number):
        queues[child(row)].append(row)
    return [queues[child(row)].popleft() for row in rows]


def latest_session(connection: Connection, child: str) -> str | None:
    found = places(connection, [child])
    return max(found, key=lambda key: found[key].number)[0] if found else None


def clock_warning(db: Database, now: datetime) -> str | None:
    """What to tell the adult before a session, if the clock is out of step with what this laptop last recorded."""
    sessions = select(schema.PLAYED_AT).where(~_SESSIONS.merged_in, ~_SESSIONS.simulated).order_by(_AS_RECORDED.desc())
    children = select(schema.children.c.created_at).order_by(schema.children.c.created_at.desc())
    with db.reading() as connection:
        stamp = connection.scalar(sessions.limit(1)) or connection.scalar(children.limit(1))
    last = datetime.fromisoformat(stamp) if stamp else now
    if now < EARLIEST:
        doubt = "which cannot be right"
    elif last >= EARLIEST and not last - SLACK <= now <= last + LONG_GAP:
        doubt = f"but its last record is from {last.astimezone():%Y-%m-%d}"
    else:
        return None
    return f"This computer's clock says {now:%Y-%m-%d}, {doubt}. Check the date before you give a session."
