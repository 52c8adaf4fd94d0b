"""Choose among sessions and their players."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import (
    Boolean,
    ColumnElement,
    Integer,
    Select,
    and_,
    cast,
    or_,
    select,
)

from fextask.play.records import SeatKey, SeatKind
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.people.consents import may_be_studied
from fextask.store.schema import LOCAL_DAY

_SESSIONS, _SEATS, _CHILDREN, _PROTOCOLS = schema.sessions, schema.seats, schema.children, schema.protocols


@dataclass(frozen=True)
class Selection:
    children: Sequence[str] = ()  # UUIDs
    protocols: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    sessions: Sequence[str] = ()  # UUIDs
    study: str | None = None  # UUID
    guests: bool = True
    simulated: bool = True
    research_only: bool = False  # leave out children without research consent
    only_their_seats: bool = False  # in shared games, leave out the turns of children who are not selected

    def whoever(self) -> "Selection":
        """The same players, in all their sessions."""
        return Selection(self.children, guests=self.guests, simulated=self.simulated, research_only=self.research_only)


def what_conditions(selection: Selection) -> list[ColumnElement[bool]]:
    """The part of a selection that picks among a child's sessions."""
    conditions: list[ColumnElement[bool]] = []
    if selection.protocols:
        conditions.append(_PROTOCOLS.c.name.in_(selection.protocols))
    if selection.sessions:
        conditions.append(_SESSIONS.c.uuid.in_(selection.sessions))
    if selection.study:
        conditions.append(_SEATS.c.study == selection.study)
    if selection.since:
        conditions.append(selection.since.isoformat() <= LOCAL_DAY)
    if selection.until:
        conditions.append(selection.until.isoformat() >= LOCAL_DAY)
    return conditions


def select_seats(selection: Selection, *columns: Any) -> Select[Any]:
    """A query with a row for each selected player in each selected session."""
    query = select(*columns).select_from(_SESSIONS.join(_PROTOCOLS).join(_SEATS).outerjoin(_CHILDREN))
    kinds = [SeatKind.CHILD, SeatKind.GUEST] if selection.guests else [SeatKind.CHILD]
    query = query.where(_SEATS.c.kind.in_(kinds))
    if not selection.simulated:
        query = query.where(~_SESSIONS.c.simulated)
    if selection.research_only:
        query = query.where(may_be_studied())
    if selection.children:
        query = query.where(_SEATS.c.child.in_(selection.children))
    query = query.where(*what_conditions(selection))
    return query.order_by(_SESSIONS.c.started_at, _SESSIONS.c.uuid, _SEATS.c.seat)


def yes_no_as_int(column: Any) -> Any:
    """A Boolean column as 1 or 0. Any other column is returned as it is."""
    return cast(column, Integer).label(column.name) if isinstance(column.type, Boolean) else column


def protocol_names(db: Database) -> list[str]:
    with db.reading() as connection:
        return list(connection.scalars(select(_PROTOCOLS.c.name).distinct().order_by(_PROTOCOLS.c.name)))


def assessment_names(db: Database, games: Collection[str]) -> list[str]:
    """Of the protocols of these tasks that have been played."""
    query = select(_PROTOCOLS.c.name).where(_PROTOCOLS.c.purpose == "assessment", _PROTOCOLS.c.game.in_(games))
    with db.reading() as connection:
        return list(connection.scalars(query.distinct()))


def studies_among(db: Database, selection: Selection) -> dict[str, list[str]]:
    """The studies in which the selected sessions were given, each with the children who played them. All are UUIDs."""
    query = select_seats(selection, _SEATS.c.study, _SEATS.c.child).where(_SEATS.c.study.is_not(None)).order_by(None)
    found: dict[str, list[str]] = {}
    with db.reading() as connection:
        for row in connection.execute(query.distinct().order_by(_SEATS.c.study)):
            found.setdefault(row.study, []).append(row.child)
    return found


def withheld_seats(db: Database, selection: Selection, sessions: Collection[str]) -> set[SeatKey]:
    """Seats in shared games whose turns must not be given out: the erased, and any that the selection forbids."""
    withheld = [_SEATS.c.kind == SeatKind.ERASED]
    if selection.research_only:
        withheld.append(~may_be_studied())
    if selection.only_their_seats and selection.children:
        withheld.append(_SEATS.c.child.not_in(selection.children))
    if selection.only_their_seats and selection.study:
        withheld.append(and_(_SEATS.c.child.is_not(None), _SEATS.c.study.is_distinct_from(selection.study)))
    query = select(_SEATS.c.session, _SEATS.c.seat).outerjoin(schema.children).where(or_(*withheld))
    if selection.children:
        query = query.where(_SEATS.c.session.in_(sessions))
    with db.reading() as connection:
        return {(session, seat) for session, seat in connection.execute(query)}


def stored_protocols(db: Database, hashes: Collection[str]) -> dict[str, dict[str, Any]]:
    with db.reading() as connection:
        rows = connection.execute(select(*_PROTOCOLS.c["hash", "resolved"]).where(_PROTOCOLS.c.hash.in_(hashes)))
        return {row.hash: row.resolved for row in rows}
