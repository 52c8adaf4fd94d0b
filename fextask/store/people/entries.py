"""What a therapist writes about a child: notes, goals, ratings and covariates.

An edit adds a later row. The earlier row is deleted, since its text may have been another child's, and its UUID goes
into `removals`, so that a merge does not bring it back. A restore does bring it back: that is what a restore is for.

A note that is removed is different. It is marked as removed in every wording that it ever had, and stays so through
merges and restores. Its wordings are known by their time, because an edited note keeps the time when it was written.
"""

import hashlib
import secrets
import sqlite3
from collections.abc import Collection, Iterable, Mapping
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import Connection, delete, insert, select

from fextask.store import schema
from fextask.store.backup.kept_copies import automatic_folder
from fextask.store.database import Database, Row, new_uuid, next_stamp, rows_of, utc_text

NOTE = "note"
_NOTE_MARK = "note:"
_ROWS = schema.personal.c
_REMOVED = schema.removals.c.entry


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
    """`add` holds fields and their texts. To edit an entry, remove it and add one of the same field."""
    note_written = next((entry.at for entry in remove if entry.field == NOTE), None)
    removals = [entry.uuid for entry in remove]
    if note_written and not add:
        removals.append(note_mark({"at": note_written, "child": child}))
    with db.writing() as connection:
        for field, text in add:
            at = note_written or _new_time(connection, child)
            row = {"uuid": new_uuid(), "child": child, "at": at, "field": field, "value": text}
            connection.execute(insert(schema.personal), row)
        for removal in removals:
            connection.execute(insert(schema.removals), {"entry": removal})
        connection.execute(delete(schema.personal).where(_ROWS.uuid.in_(removals)))
    if remove:
        db.once_committed(lambda: wipe_removed(db))


def _new_time(connection: Connection, child: str) -> str:
    """A note is known by its time, so no two may have the same one.

    While the clock is behind, `next_stamp` counts on from the last entry, and so could repeat the time of a removed
    note or of another laptop's. A random fraction of a second is then added.
    """
    at = next_stamp(connection, schema.personal, _ROWS.child == child)
    taken = connection.scalar(select(_REMOVED).filter_by(entry=note_mark({"at": at, "child": child})))
    if taken or at > utc_text():
        return utc_text(datetime.fromisoformat(at) + timedelta(microseconds=1 + secrets.randbelow(100_000)))
    return at


def note_mark(note: Mapping[str, Any]) -> str:
    """What stands in `removals` for a removed note. It is as long as a UUID."""
    return (_NOTE_MARK + hashlib.sha256(f"{note['child']} {note['at']}".encode()).hexdigest())[:36]


def all_notes(connection: Connection) -> list[Row]:
    return rows_of(connection, select(*_ROWS["uuid", "child", "at", "field"]).where(_ROWS.field == NOTE))


def all_removals(connection: Connection) -> set[str]:
    return set(connection.scalars(select(_REMOVED)))


def note_marks(removals: Iterable[str]) -> set[str]:
    return {each for each in removals if each.startswith(_NOTE_MARK)}


def is_removed(row: Mapping[str, Any], removals: Collection[str]) -> bool:
    return row["uuid"] in removals or (row.get("field") == NOTE and note_mark(row) in removals)


def drop_removed(connection: Connection, removals: Collection[str]) -> None:
    connection.execute(delete(schema.personal).where(_ROWS.uuid.in_(select(_REMOVED))))
    for note in all_notes(connection):
        if is_removed(note, removals):
            connection.execute(delete(schema.personal).where(_ROWS.uuid == note["uuid"]))


def wipe_removed(db: Database) -> None:
    """Clear the journal of deleted text, and the automatic backups (unless damaged) of removed notes."""
    with db.reading() as connection:
        removals = all_removals(connection)
    if removals:
        db.unwrapped("PRAGMA wal_checkpoint(TRUNCATE)")
    if not (marks := note_marks(removals)):
        return
    for path in automatic_folder(db.path).glob("*.db"):
        with suppress(sqlite3.DatabaseError), closing(sqlite3.connect(path)) as copy:
            copy.row_factory = sqlite3.Row
            copy.execute("PRAGMA secure_delete = ON")
            notes = copy.execute("SELECT uuid, child, at FROM personal WHERE field = ?", [NOTE]).fetchall()
            removed = [[note["uuid"]] for note in notes if note_mark(note) in marks]
            copy.executemany("DELETE FROM personal WHERE uuid = ?", removed)
            copy.commit()
