"""Merge sessions. Each is copied whole, so the trials of two copies are never mixed.

Say that laptop A stops a session after 20 trials, and its database is copied to laptop B. If A then finishes the
session, A's copy got further, and replaces B's. If B has meanwhile excluded the session or put it with a visit, those
"marks" are kept too, since marks are combined from both copies. If both laptops resumed it, the copies have "diverged":
`_rank` picks one, and the user is told.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import Connection, Table, delete, insert, select, true, update

from fextask.play.records import SeatKind, Status
from fextask.store import schema
from fextask.store.database import Row, compact_json, rows_of
from fextask.store.merge.facts import Changes
from fextask.store.ownership import MARKS, OF_A_SESSION, task_tables
from fextask.store.people.consents import may_be_studied
from fextask.store.people.enrolments import settle_assignment
from fextask.store.people.erasure import EMPTY_SEAT, erased_uuids
from fextask.store.people.identity import kept_uuids
from fextask.store.people.shared_games import SessionRows, without_seat

BATCH_SESSIONS = 50
_OUTLINE = (schema.sessions, schema.seats, schema.runs, *MARKS)  # enough to tell which of two copies is the later
_SESSIONS = schema.sessions.c
_SEATS = schema.seats.c


class Store(Protocol):
    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[Connection]: ...


@dataclass(frozen=True)
class _Admission:
    """Whose sessions the target takes, and under which UUIDs."""

    kept: dict[str, str]  # for each linked record's UUID, the one that the child goes by
    erased: set[str]
    welcome: set[str]  # the children whose sessions may come in

    @classmethod
    def of(cls, connection: Connection, research_only: bool) -> "_Admission":
        children = select(schema.children.c.uuid).where(may_be_studied() if research_only else true())
        return cls(kept_uuids(connection), erased_uuids(connection), set(connection.scalars(children)))

    def admitted(self, bundle: SessionRows) -> SessionRows | None:
        """The session as the target may store it, or None if it may not.

        An erased child's rows are taken out of a shared game before anything is written, so that they never touch the
        disk.
        """
        seats = [self._as_known_here(seat) for seat in bundle[schema.seats]]
        empty = {seat["seat"] for seat in seats if seat["kind"] == SeatKind.ERASED}
        children = {seat["child"] for seat in seats if seat["child"]}
        if not children <= self.welcome or (empty and not children):
            return None
        for seat in empty:
            bundle = without_seat(bundle, seat)
        return bundle | {schema.seats: seats}

    def _as_known_here(self, seat: Row) -> Row:
        if seat["child"] in self.erased:
            return seat | EMPTY_SEAT
        return seat | {"child": self.kept.get(seat["child"], seat["child"])}


def all_registered(seats: list[Row]) -> bool:
    """Guests have given no consent, so no game with one leaves the laptop for a study."""
    return any(seat["child"] for seat in seats) and all(seat["kind"] != SeatKind.GUEST for seat in seats)


class SessionMerge:
    """Compares the two stores' sessions when it is made, and copies them when it is `run`.

    Make it after the target has absorbed the facts, so that it knows the children. `wanted` is given a session's seats,
    and says whether to copy that session.
    """

    def __init__(
        self, source: Store, target: Store, wanted: Callable[[list[Row]], bool], research_only: bool = False
    ) -> None:
        self._source = source
        self._target = target
        self._research_only = research_only
        with source.reading() as connection:
            offered = _read(connection, _OUTLINE)
        with target.reading() as connection:
            admission = _Admission.of(connection, research_only)
            held = _read(connection, _OUTLINE)
            # What is written as a session is played. The later copy's rows take the place of the earlier's.
            self._played = tuple(
                table for table in (*OF_A_SESSION, *task_tables(connection)) if table not in (schema.seats, *MARKS)
            )
        self._whole: list[str] = []  # the target lacks these, or has an earlier copy
        self._outline_only: list[str] = []  # the target has their trials, but lacks a mark or a corrected age
        self.diverged: list[str] = []
        for uuid, bundle in sorted(offered.items()):
            if not wanted(bundle[schema.seats]):
                continue
            new = admission.admitted(bundle)
            if not new:
                continue
            old = held.get(uuid)
            if old is None or _rank(new) > _rank(old):
                self._whole.append(uuid)
            elif _later_ages(new, old) or any(_new_marks(table, new, old) for table in MARKS):
                self._outline_only.append(uuid)
            if old and any(ours != theirs for ours, theirs in zip(_runs(old), _runs(new), strict=False)):
                self.diverged.append(uuid)

    def run(self, changes: Changes) -> None:
        """Each batch is a transaction, so a merge that is cut off keeps whole sessions and can be run again."""
        changes.diverged += self.diverged
        with self._source.reading() as connection:
            protocols = {row["hash"]: row for row in rows_of(connection, select(schema.protocols))}
        for uuids, whole in ((self._whole, True), (self._outline_only, False)):
            tables = {*_OUTLINE, *self._played} if whole else _OUTLINE
            for start in range(0, len(uuids), BATCH_SESSIONS):
                batch = uuids[start : start + BATCH_SESSIONS]
                with self._source.reading() as connection:
                    bundles = _read(connection, tables, batch)
                with self._target.writing() as connection:
                    self._write(connection, bundles, protocols, whole, changes)
        with self._target.writing() as connection:
            _settle_titles(connection, protocols)

    def _write(
        self,
        connection: Connection,
        bundles: dict[str, SessionRows],
        protocols: dict[str, Row],
        whole: bool,
        changes: Changes,
    ) -> None:
        """Write one batch. The target is read again, since another laptop may have changed it meanwhile."""
        admission = _Admission.of(connection, self._research_only)
        held = _read(connection, _OUTLINE, list(bundles))
        inserts: SessionRows = defaultdict(list)
        for uuid, bundle in bundles.items():
            new = admission.admitted(bundle)
            old = held.get(uuid)
            if new is None or (old is None and not whole):
                continue
            session = new[schema.sessions][0] | {"merged_in": True}
            if old is None:
                inserts[schema.sessions].append(session)
                inserts[schema.seats] += new[schema.seats]
            else:
                changes.rows += _update_ages(connection, _later_ages(new, old))
            if whole and (old is None or _rank(new) > _rank(old)):
                if old:
                    self._clear(connection, session)
                for table in self._played:
                    inserts[table] += new[table]
                changes.sessions += 1
            for table in MARKS:
                marks = _new_marks(table, new, old) if old else new[table]
                inserts[table] += marks
                changes.rows += len(marks)
        used = {row["protocol_hash"] for row in inserts[schema.sessions]}
        unknown = used.difference(connection.scalars(select(schema.protocols.c.hash)))
        inserts[schema.protocols] = [protocols[digest] for digest in unknown]
        for table in (schema.protocols, schema.sessions, schema.seats, *MARKS, *self._played):
            if inserts[table]:
                connection.execute(insert(table), inserts[table])
        for session, seat in {(row["session"], row["seat"]) for row in inserts[schema.assignments]}:
            settle_assignment(connection, session, seat)

    def _clear(self, connection: Connection, session: Row) -> None:
        """Make room for a later copy. Seats, and the rows that are append-only, stay."""
        for table in reversed(self._played):
            connection.execute(delete(table).where(table.c.session == session["uuid"]))
        connection.execute(update(schema.sessions).where(_SESSIONS.uuid == session["uuid"]).values(session))


def _read(
    connection: Connection, tables: Collection[Table], among: Sequence[str] | None = None
) -> dict[str, SessionRows]:
    bundles: dict[str, SessionRows] = defaultdict(lambda: {table: [] for table in tables})
    for table in tables:
        key = "uuid" if table is schema.sessions else "session"
        for row in rows_of(connection, select(table).where(true() if among is None else table.c[key].in_(among))):
            bundles[row[key]][table].append(row)
    return dict(bundles)


def _runs(bundle: SessionRows) -> list[tuple[int, str]]:
    return sorted((row["run"], row["started_at"]) for row in bundle[schema.runs])


def _rank(bundle: SessionRows) -> tuple[Any, ...]:
    """How far a copy of a session got. Of two copies, the one with the greater rank is kept.

    A finished copy beats an unfinished one. Next comes the revision, which rises as a session is played. The runs'
    start times break a tie, so that every laptop picks the same copy.
    """
    session = bundle[schema.sessions][0]
    return session["status"] == Status.COMPLETE, session["revision"], _runs(bundle)


def _new_marks(table: Table, new: SessionRows, old: SessionRows) -> list[Row]:
    known = {row["uuid"] for row in old[table]}
    return [row for row in new[table] if row["uuid"] not in known]


def _later_ages(new: SessionRows, old: SessionRows) -> list[Row]:
    stamps = {seat["seat"]: seat["age_from"] or "" for seat in old[schema.seats]}
    return [seat for seat in new[schema.seats] if (seat["age_from"] or "") > stamps[seat["seat"]]]


def _update_ages(connection: Connection, seats: list[Row]) -> int:
    for seat in seats:
        own = (_SEATS.session == seat["session"], _SEATS.seat == seat["seat"])
        connection.execute(
            update(schema.seats).where(*own).values(age_months=seat["age_months"], age_from=seat["age_from"])
        )
    return len(seats)


def _settle_titles(connection: Connection, offered: dict[str, Row]) -> None:
    """A protocol's title is no part of its hash, so two laptops may hold one protocol under two titles.

    The one whose JSON sorts last is kept. That is arbitrary, but the same whichever way the merge goes.
    """
    protocols = schema.protocols
    for row in connection.execute(select(protocols)).all():
        if row.hash not in offered:
            continue
        theirs = offered[row.hash]["resolved"]
        if compact_json(theirs) > compact_json(row.resolved):
            connection.execute(update(protocols).where(protocols.c.hash == row.hash).values(resolved=theirs))
