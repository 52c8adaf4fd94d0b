"""What a therapist writes about a child. Unlike other records it can be removed, and its text is then gone."""

import sqlite3
from collections.abc import Collection
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import Connection, delete, insert, select

from fextask.store import schema
from fextask.store.backups import automatic_folder
from fextask.store.database import Database, new_uuid, next_stamp

_ROWS = schema.personal.c
_REMOVED = select(schema.removals.c.entry)


@dataclass(frozen=True)
class Entry:
    uuid: str
    at: str
    field: str
    text: str

    @property
    def written(self) -> datetime:
        """In this computer's time zone."""
        return datetime.fromisoformat(self.at).astimezone()


def entries_on(db: Database, child: str, kind: str) -> list[Entry]:
    """Those whose field begins with `kind`, earliest first."""
    query = select(*_ROWS["uuid", "at", "field", "value"]).where(
        _ROWS.child == child, _ROWS.field.startswith(kind, autoescape=True)
    )
    with db.reading() as connection:
        return [Entry(*row) for row in connection.execute(query.order_by(_ROWS.at, _ROWS.uuid))]


def change_entries(db: Database, child: str, remove: Collection[Entry], add: Collection[tuple[str, str]] = ()) -> None:
    """`add` holds fields and their texts. One that replaces an entry of the same field keeps that entry's time."""
    first_written = {entry.field: entry.at for entry in remove}
    with db.writing() as connection:
        for entry in remove:
            connection.execute(insert(schema.removals), {"entry": entry.uuid})
        drop_removed(connection)
        for field, text in add:
            at = first_written.get(field) or next_stamp(connection, schema.personal, _ROWS.child == child)
            row = {"uuid": new_uuid(), "child": child, "at": at, "field": field, "value": text}
            connection.execute(insert(schema.personal), row)
    if remove:
        wipe_removed(db)


def drop_removed(connection: Connection) -> None:
    connection.execute(delete(schema.personal).where(_ROWS.uuid.in_(_REMOVED)))


def wipe_removed(db: Database) -> None:
    """From the journal, and from the copies that fextask keeps by itself. A damaged copy cannot be changed."""
    with db.reading() as connection:
        removed = [(entry,) for entry in connection.scalars(_REMOVED)]
    if not removed:
        return
    db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
    for path in automatic_folder(db.path).glob("*.db"):
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as copy:
            copy.execute("PRAGMA secure_delete = ON")
            copy.executemany("DELETE FROM personal WHERE uuid = ?", removed)
            copy.commit()
