"""Selections of sessions, and their Clumsy Witch trials as a flat table."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from sqlalchemy import Boolean, ColumnElement, Integer, Select, and_, case, cast, select

from fextask.records import CarePhase, Outcome, SeatKind
from fextask.store import schema
from fextask.store.consents import may_be_studied
from fextask.store.database import Database
from fextask.store.phases import phase_on
from fextask.store.schema import LOCAL_DAY

_SESSIONS, _SEATS, _CHILDREN, _PROTOCOLS = schema.sessions, schema.seats, schema.children, schema.protocols
CHUNK_ROWS = 500
_ARROW_TYPES = {str: pa.string(), int: pa.int64(), float: pa.float64()}


@dataclass(frozen=True)
class Selection:
    children: Sequence[str] = ()  # UUIDs
    protocols: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    sessions: Sequence[str] = ()  # UUIDs
    study: str | None = None  # UUID
    baseline_only: bool = False
    guests: bool = True
    simulated: bool = True
    research_only: bool = False  # leave out children without research consent
    only_their_seats: bool = False  # leave out other people's turns in shared games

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
    if selection.baseline_only:
        conditions.append(phase_on(_SEATS.c.child, LOCAL_DAY) == CarePhase.BASELINE)
    if selection.since:
        conditions.append(selection.since.isoformat() <= LOCAL_DAY)
    if selection.until:
        conditions.append(selection.until.isoformat() >= LOCAL_DAY)
    return conditions


def seated(selection: Selection, *columns: Any) -> Select[Any]:
    query = select(*columns).select_from(_SESSIONS.join(_PROTOCOLS).join(_SEATS).outerjoin(_CHILDREN))
    query = query.where(_SEATS.c.kind.in_([SeatKind.CHILD, *([SeatKind.GUEST] if selection.guests else [])]))
    if not selection.simulated:
        query = query.where(~_SESSIONS.c.simulated)
    if selection.research_only:
        query = query.where(may_be_studied())
    if selection.children:
        query = query.where(_SEATS.c.child.in_(selection.children))
    query = query.where(*what_conditions(selection))
    return query.order_by(_SESSIONS.c.started_at, _SESSIONS.c.uuid, _SEATS.c.seat)


def plain(column: Any) -> Any:
    """A yes/no as 1 or 0."""
    return cast(column, Integer).label(column.name) if isinstance(column.type, Boolean) else column


def protocol_names(db: Database) -> list[str]:
    with db.reading() as connection:
        return list(connection.scalars(select(_PROTOCOLS.c.name).distinct().order_by(_PROTOCOLS.c.name)))


def studies_among(db: Database, selection: Selection) -> list[str]:
    query = seated(selection, _SEATS.c.study).where(_SEATS.c.study.is_not(None)).order_by(None)
    with db.reading() as connection:
        return sorted(connection.scalars(query.distinct()))


def _witch_query(selection: Selection, names: Sequence[str]) -> Select[Any]:
    trials, responses = schema.witch_trials, schema.witch_responses
    marked = responses.c.marked_spoiled
    columns: dict[str, ColumnElement[Any]] = {column.name: plain(column) for column in (*trials.c, *responses.c)}
    columns["child"] = _CHILDREN.c.code
    columns["outcome"] = case((marked, Outcome.SPOILED.value), else_=responses.c.outcome)
    for name in ("correct", "cauldron_correct"):
        columns[name] = case((~marked, cast(responses.c[name], Integer)))
    query = seated(selection, *(columns[name].label(name) for name in names))
    query = query.join(responses, and_(responses.c.session == _SEATS.c.session, responses.c.seat == _SEATS.c.seat))
    return query.join(trials).order_by(None)


def witch_frame(db: Database, selection: Selection, names: Sequence[str]) -> pd.DataFrame:
    """In order of session, seat and trial."""
    wanted = list(dict.fromkeys([*names, "session", "seat", "trial"]))
    with db.reading() as connection:
        in_order = pd.Index(connection.scalars(seated(selection, _SESSIONS.c.uuid)).all()).unique()
        query = _witch_query(selection, wanted)
        kind = pa.struct([(each.name, _ARROW_TYPES[each.type.python_type]) for each in query.selected_columns])
        # The driver's own rows, turned into columns by Arrow and sorted here, take half the time of `read_sql`.
        with connection.execute(query) as result:
            chunks = [pa.array(rows, kind) for rows in iter(lambda: result.cursor.fetchmany(CHUNK_ROWS), [])]
    frame: pd.DataFrame = pa.table(pa.chunked_array(chunks, kind).flatten(), wanted).to_pandas()
    order = np.lexsort((frame["trial"], frame["seat"], in_order.get_indexer(pd.Index(frame["session"]))))
    return frame[list(names)].take(order).reset_index(drop=True)
