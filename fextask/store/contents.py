"""Tell what a database file is, and what it holds."""

import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from sqlalchemy import func, select

from fextask.store import schema
from fextask.store.backing_up import KIND, Kind
from fextask.store.database import Database
from fextask.store.laptop import laptop_value

_ONLY_READ = ("study export", "family export", "report", "study file")


@dataclass(frozen=True)
class Contents:
    children: dict[str, str] = field(default_factory=dict)  # the typed ID for each UUID
    sessions: frozenset[str] = frozenset()
    entries: frozenset[str] = frozenset()  # names, birth dates, notes and outcomes
    last_day: str | None = None  # of a session


def read_contents(db: Database) -> Contents:
    with db.reading() as connection:
        return Contents(
            children={row.uuid: row.code for row in connection.execute(select(schema.children))},
            sessions=frozenset(connection.scalars(select(schema.sessions.c.uuid))),
            entries=frozenset(connection.scalars(select(schema.personal.c.uuid).union(select(schema.outcomes.c.uuid)))),
            last_day=connection.scalar(select(func.max(schema.LOCAL_DAY))),
        )


def is_damaged(path: Path) -> bool:
    """A file whose very start is lost is taken for a database only if it is named as one."""
    if not path.is_file():
        return False
    try:
        with closing(sqlite3.connect(path)) as connection:
            return connection.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]
    except sqlite3.Error as error:
        cause = getattr(error, "sqlite_errorname", "")
        return cause.startswith("SQLITE_CORRUPT") or (cause == "SQLITE_NOTADB" and path.suffix == ".db")


def kind_of(copy: Database) -> Kind | None:
    """None for an unmarked copy with a study and no sign of either kind, such as one that holds only a plan.

    Earlier versions did not mark their copies. But a database logs each consent that it records or merges, and the log
    does not go into a study file.
    """
    if marked := laptop_value(copy, KIND):
        return Kind(marked)
    children, sessions, log = schema.children.c, schema.sessions.c, schema.audit_log.c
    only_in_a_backup = (
        select(log.uuid).where(log.action.not_in(_ONLY_READ)),
        select(sessions.uuid).where(~sessions.merged_in),
        select(children.uuid).where(children.uuid.not_in(select(schema.enrolments.c.child))),
    )
    with copy.reading() as connection:
        has_study = connection.scalar(select(schema.study_plans.c.uuid))
        if not has_study or any(connection.scalar(query) for query in only_in_a_backup):
            return Kind.BACKUP
        if connection.scalar(select(schema.consents.c.uuid)) or connection.scalar(select(sessions.uuid)):
            return Kind.STUDY_FILE
    return None
