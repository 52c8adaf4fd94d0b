"""Tell what a database file is, and what it holds."""

import hashlib
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import ColumnElement, Table, func, literal, select

from fextask.files.sealing import is_sealed
from fextask.store import schema
from fextask.store.backup.writing import KIND, CopyKind
from fextask.store.database import Database
from fextask.store.laptop import laptop_value
from fextask.store.ownership import MARKS, OF_A_CHILD
from fextask.store.soundness import is_cut_short, is_sound

_ONLY_READ = ("study export", "family export", "report", "study file")


@dataclass(frozen=True)
class Contents:
    children: dict[str, str] = field(default_factory=dict)  # the typed ID for each UUID
    sessions: dict[str, int] = field(default_factory=dict)  # the revision, which rises as one is played, for each UUID
    entries: dict[str, tuple[str, str]] = field(default_factory=dict)  # the child and the kind, for each one's UUID
    last_day: str | None = None  # of a session

    def digest(self) -> str:
        """It changes with any work that a restore could take away."""
        parts = [sorted(each.items()) for each in (self.children, self.sessions, self.entries)]
        return hashlib.sha256(repr(parts).encode()).hexdigest()


def read_contents(db: Database) -> Contents:
    """What a restore could take away. Consents are left out, since they are always carried over."""
    queries = [
        select(table.c.uuid, table.c.child, _kind(table)) for table in OF_A_CHILD if table is not schema.consents
    ]
    queries += [
        select(table.c.uuid, schema.seats.c.child, _kind(table)).join(schema.seats)
        for table in MARKS
        if "seat" in table.c
    ]
    with db.reading() as connection:
        return Contents(
            children={row.uuid: row.code for row in connection.execute(select(schema.children))},
            sessions={
                row.uuid: row.revision for row in connection.execute(select(*schema.sessions.c["uuid", "revision"]))
            },
            entries={
                uuid: (child, kind.partition(":")[0])
                for query in queries
                for uuid, child, kind in connection.execute(query)
            },
            last_day=connection.scalar(select(func.max(schema.LOCAL_DAY))),
        )


def _kind(table: Table) -> ColumnElement[str]:
    """The field, such as "note" or "goal:KEY", in the tables that hold several kinds. Otherwise the table's name."""
    return table.c.field if table in (schema.personal, schema.child_edits) else literal(table.name)


def is_damaged(path: Path) -> bool:
    """Whether this is a damaged database. A file with no SQLite header counts as one only if its name ends in .db."""
    if not path.is_file() or is_sealed(path):
        return False
    try:
        with closing(sqlite3.connect(path)) as connection:
            return is_cut_short(path, connection) or not is_sound(connection)
    except sqlite3.Error as error:
        cause = getattr(error, "sqlite_errorname", "")
        return cause.startswith("SQLITE_CORRUPT") or (cause == "SQLITE_NOTADB" and path.suffix == ".db")


def kind_of(copy: Database) -> CopyKind | None:
    """What a copy was written as. None if that cannot be told, as when it holds only a study's plan.

    A copy is marked with its kind, but those that earlier versions wrote are not. Such a copy is a backup if it has
    what a study file never has: entries in the log, sessions that were played on it, or children outside any study.
    """
    if marked := laptop_value(copy, KIND):
        return CopyKind(marked)
    children = schema.children.c
    sessions = schema.sessions.c
    log = schema.audit_log.c
    only_in_a_backup = (
        select(log.uuid).where(log.action.not_in(_ONLY_READ)),
        select(sessions.uuid).where(~sessions.merged_in),
        select(children.uuid).where(children.uuid.not_in(select(schema.enrolments.c.child))),
    )
    with copy.reading() as connection:
        has_study = connection.scalar(select(schema.study_plans.c.uuid))
        if not has_study or any(connection.scalar(query) for query in only_in_a_backup):
            return CopyKind.BACKUP
        if connection.scalar(select(schema.consents.c.uuid)) or connection.scalar(select(sessions.uuid)):
            return CopyKind.STUDY_FILE
    return None
