"""Write a running session down as it happens."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, select, update

from fextask import __version__
from fextask.play.log import Amend, Change, Replace, State
from fextask.play.records import Ending, Rig, Status
from fextask.store import schema
from fextask.store.database import Database, Row, new_uuid, rows_of, utc_text
from fextask.store.laptop import in_assessor_mode
from fextask.store.ownership import task_tables
from fextask.store.people.ages import settle_ages

_SESSIONS = schema.sessions
_UPDATE_SESSION = (
    update(_SESSIONS).where(_SESSIONS.c.uuid == bindparam("key")).values(revision=_SESSIONS.c.revision + 1)
)


class SessionRecorder:
    """One run of a session. Every method commits before it returns."""

    def __init__(self, db: Database, session: str, rig: Rig, resumed_with: Mapping[str, str] | None = None) -> None:
        """`resumed_with` has the "operator" and the study's "plan", which may have changed since the session began."""
        self._db = db
        self.session = session
        with db.writing() as connection:
            connection.execute(_UPDATE_SESSION, {"key": session, "status": Status.INTERRUPTED, "stop_reason": None})
            earlier = connection.execute(select(func.count()).where(schema.runs.c.session == session)).scalar_one()
            self.run = earlier + 1
            now = utc_text()
            run = {"session": session, "run": self.run, "started_at": now, "version": __version__}
            run |= asdict(rig) | {"blind": in_assessor_mode(db), "details": {**rig.details, **(resumed_with or {})}}
            connection.execute(insert(schema.runs), run)
            self._tables = {table.name: table for table in task_tables(connection)}
        self._resumed_at = now if earlier else None  # until something is recorded in this run

    def write(self, *changes: Change, active_ms: float | None = None, state: State | None = None) -> None:
        """One transaction, which also raises the session's revision."""
        progress: dict[str, Any] = {"key": self.session}
        if active_ms is not None:
            progress["active_ms"] = active_ms
        if state is not None:
            progress["state"] = state
        with self._db.writing() as connection:
            for change in changes:
                self._apply(connection, change)
            connection.execute(_UPDATE_SESSION, progress)
            if self._resumed_at:
                self._date_by_this_run(connection)

    def _apply(self, connection: Connection, change: Change) -> None:
        table = self._tables[change.table]
        if isinstance(change, Amend):
            matches = [table.c[name] == value for name, value in change.where.items()]
            connection.execute(update(table).where(table.c.session == self.session, *matches), dict(change.values))
            return
        row: dict[str, Any] = {"session": self.session, **change.row}
        if "run" in table.c:
            row["run"] = self.run
        adding = insert(table).prefix_with("OR REPLACE") if isinstance(change, Replace) else insert(table)
        connection.execute(adding, row)

    def _date_by_this_run(self, connection: Connection) -> None:
        """A resumed session counts as played when it was resumed, so the children's ages may change too."""
        seats = schema.seats.c
        connection.execute(_UPDATE_SESSION, {"key": self.session, "played_at": self._resumed_at})
        for child in connection.scalars(select(seats.child).where(seats.session == self.session)).all():
            if child:
                settle_ages(connection, child)
        self._resumed_at = None

    def note(self, kind: str, trial: int) -> None:
        row = {"uuid": new_uuid(), "session": self.session, "at": utc_text(), "kind": kind, "trial": trial}
        with self._db.writing() as connection:
            connection.execute(insert(schema.events), row)

    def finish(self, ending: Ending, active_ms: float) -> None:
        values = {"key": self.session, "status": ending.status, "stop_reason": ending.reason, "active_ms": active_ms}
        with self._db.writing() as connection:
            connection.execute(_UPDATE_SESSION, values)


def stored_rows(db: Database, session: str) -> dict[str, list[Row]]:
    """What a session's presenter has written so far, by table. Tables that have nothing of it are left out."""
    stored = {}
    with db.reading() as connection:
        for table in task_tables(connection):
            query = select(table).where(table.c.session == session).order_by(*table.primary_key)
            if rows := rows_of(connection, query):
                stored[table.name] = rows
    return stored
