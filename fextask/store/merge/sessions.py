"""Merge sessions, each one whole. Of two copies the later stands, and what was added to either is combined."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol

from sqlalchemy import Connection, Table, delete, insert, select, true, update

from fextask.records import SeatKind, Status
from fextask.store import schema
from fextask.store.consents import may_be_studied
from fextask.store.database import compact_json
from fextask.store.erasure import BY_SEAT, EMPTY_SEAT, without_presses
from fextask.store.identity import kept_uuids
from fextask.store.merge.facts import Changes, Row, rows_of
from fextask.store.studies import settle_assignment

BATCH_SESSIONS = 50
Bundle = dict[Table, list[Row]]  # one session's rows
_MARKS = (schema.events, schema.exclusions, schema.assignments)
_OUTLINE = (schema.sessions, schema.seats, schema.runs, *_MARKS)
_TRIALS = (schema.witch_trials, schema.witch_responses, schema.soup_games, schema.soup_decisions)
_SESSIONS, _SEATS = schema.sessions.c, schema.seats.c


class Store(Protocol):
    def reading(self) -> AbstractContextManager[Connection]: ...

    def writing(self) -> AbstractContextManager[Connection]: ...


@dataclass(frozen=True)
class _Gate:
    """Whose sessions the target takes."""

    kept: dict[str, str]
    erased: set[str]
    welcome: set[str]

    @classmethod
    def of(cls, connection: Connection, research_only: bool) -> "_Gate":
        children = select(schema.children.c.uuid).where(may_be_studied() if research_only else true())
        erased = set(connection.scalars(select(schema.erasures.c.child)))
        return cls(kept_uuids(connection), erased, set(connection.scalars(children)))

    def admitted(self, bundle: Bundle) -> Bundle | None:
        """Erased children are taken out before anything is written, so that they never touch the disk."""
        seats: list[Row] = [
            seat
            | (EMPTY_SEAT if seat["child"] in self.erased else {"child": self.kept.get(seat["child"], seat["child"])})
            for seat in bundle[schema.seats]
        ]
        empty = {seat["seat"] for seat in seats if seat["kind"] == SeatKind.ERASED}
        children = {seat["child"] for seat in seats if seat["child"]}
        if not children <= self.welcome or (empty and not children):
            return None
        cleared = bundle | {schema.seats: seats}
        for seat in empty:
            theirs = {row["trial"] for row in cleared[schema.witch_responses] if row["seat"] == seat}
            cleared[schema.witch_trials] = [
                row | {"phases": without_presses(row["phases"], seat)} if row["trial"] in theirs else row
                for row in cleared[schema.witch_trials]
            ]
            cleared |= {table: [row for row in cleared[table] if row["seat"] != seat] for table in BY_SEAT}
        return cleared


def all_registered(seats: list[Row]) -> bool:
    """Guests have given no consent, so no game with one leaves the laptop for a study."""
    return any(seat["child"] for seat in seats) and all(seat["kind"] != SeatKind.GUEST for seat in seats)


class SessionMerge:
    """Made once the target has absorbed the facts. `wanted` is given a session's seats."""

    def __init__(
        self, source: Store, target: Store, wanted: Callable[[list[Row]], bool], research_only: bool = False
    ) -> None:
        self._source, self._target, self._research_only = source, target, research_only
        with source.reading() as connection:
            offered = _read(connection, _OUTLINE)
        with target.reading() as connection:
            gate, held = _Gate.of(connection, research_only), _read(connection, _OUTLINE)
        self._whole: list[str] = []
        self._outline_only: list[str] = []
        self.diverged: list[str] = []
        for uuid, bundle in sorted(offered.items()):
            if not wanted(bundle[schema.seats]) or not (new := gate.admitted(bundle)):
                continue
            old = held.get(uuid)
            if old is None or _rank(new) > _rank(old):
                self._whole.append(uuid)
            elif _later_ages(new, old) or any(_new_marks(table, new, old) for table in _MARKS):
                self._outline_only.append(uuid)
            if old and any(ours != theirs for ours, theirs in zip(_runs(old), _runs(new), strict=False)):
                self.diverged.append(uuid)

    def run(self, changes: Changes) -> None:
        """Each batch is a transaction, so a merge that is cut off keeps whole sessions and can be run again."""
        changes.diverged += self.diverged
        with self._source.reading() as connection:
            protocols = {row["hash"]: row for row in rows_of(connection, select(schema.protocols))}
        for uuids, whole in ((self._whole, True), (self._outline_only, False)):
            for start in range(0, len(uuids), BATCH_SESSIONS):
                batch = uuids[start : start + BATCH_SESSIONS]
                with self._source.reading() as connection:
                    bundles = _read(connection, _OUTLINE + _TRIALS if whole else _OUTLINE, batch)
                with self._target.writing() as connection:
                    self._write(connection, bundles, protocols, whole, changes)
        with self._target.writing() as connection:
            _settle_titles(connection, protocols)

    def _write(
        self,
        connection: Connection,
        bundles: dict[str, Bundle],
        protocols: dict[str, Row],
        whole: bool,
        changes: Changes,
    ) -> None:
        """The target is read again, since another laptop may have changed it meanwhile."""
        gate, held = _Gate.of(connection, self._research_only), _read(connection, _OUTLINE, list(bundles))
        inserts: Bundle = defaultdict(list)
        for uuid, bundle in bundles.items():
            new, old = gate.admitted(bundle), held.get(uuid)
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
                    _clear(connection, session)
                for table in (schema.runs, *_TRIALS):
                    inserts[table] += new[table]
                changes.sessions += 1
            for table in _MARKS:
                inserts[table] += (marks := _new_marks(table, new, old) if old else new[table])
                changes.rows += len(marks)
        used = {row["protocol_hash"] for row in inserts[schema.sessions]}
        unknown = used.difference(connection.scalars(select(schema.protocols.c.hash)))
        inserts[schema.protocols] = [protocols[digest] for digest in unknown]
        for table in schema.metadata.sorted_tables:
            if inserts[table]:
                connection.execute(insert(table), inserts[table])
        for session, seat in {(row["session"], row["seat"]) for row in inserts[schema.assignments]}:
            settle_assignment(connection, session, seat)


def _read(connection: Connection, tables: Sequence[Table], among: Sequence[str] | None = None) -> dict[str, Bundle]:
    bundles: dict[str, Bundle] = defaultdict(lambda: {table: [] for table in _OUTLINE + _TRIALS})
    for table in tables:
        key = "uuid" if table is schema.sessions else "session"
        for row in rows_of(connection, select(table).where(true() if among is None else table.c[key].in_(among))):
            bundles[row[key]][table].append(row)
    return dict(bundles)


def _runs(bundle: Bundle) -> list[tuple[int, str]]:
    return sorted((row["run"], row["started_at"]) for row in bundle[schema.runs])


def _rank(bundle: Bundle) -> tuple[Any, ...]:
    """It rises as a session goes on. Between copies that were resumed apart, it prefers one that was finished."""
    session = bundle[schema.sessions][0]
    return session["status"] == Status.COMPLETE, session["revision"], _runs(bundle)


def _new_marks(table: Table, new: Bundle, old: Bundle) -> list[Row]:
    known = {row["uuid"] for row in old[table]}
    return [row for row in new[table] if row["uuid"] not in known]


def _later_ages(new: Bundle, old: Bundle) -> list[Row]:
    stamps = {seat["seat"]: seat["age_from"] or "" for seat in old[schema.seats]}
    return [seat for seat in new[schema.seats] if (seat["age_from"] or "") > stamps[seat["seat"]]]


def _update_ages(connection: Connection, seats: list[Row]) -> int:
    for seat in seats:
        own = (_SEATS.session == seat["session"], _SEATS.seat == seat["seat"])
        connection.execute(
            update(schema.seats).where(*own).values(age_months=seat["age_months"], age_from=seat["age_from"])
        )
    return len(seats)


def _clear(connection: Connection, session: Row) -> None:
    """Make room for a later copy. Seats, and the rows that are append-only, stay."""
    for table in (*reversed(_TRIALS), schema.runs):
        connection.execute(delete(table).where(table.c.session == session["uuid"]))
    connection.execute(update(schema.sessions).where(_SESSIONS.uuid == session["uuid"]).values(session))


def _settle_titles(connection: Connection, offered: dict[str, Row]) -> None:
    """A protocol's title is no part of its hash, so two laptops may hold one protocol under two."""
    protocols = schema.protocols
    for row in connection.execute(select(protocols)).all():
        if row.hash in offered and compact_json(theirs := offered[row.hash]["resolved"]) > compact_json(row.resolved):
            connection.execute(update(protocols).where(protocols.c.hash == row.hash).values(resolved=theirs))
