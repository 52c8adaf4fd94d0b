"""Bring a backup back, show first what that would replace, and undo it."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, insert, select

from fextask.errors import EntryError, StoreError
from fextask.files.staging import draft_folder
from fextask.store import own_files, schema
from fextask.store.address import refuse_address
from fextask.store.audit import log
from fextask.store.backing_up import Kind, automatic_name, write_copy
from fextask.store.backups import automatic_folder
from fextask.store.consents import honour_logged_withdrawals
from fextask.store.contents import Contents, is_damaged, kind_of, read_contents
from fextask.store.copies import checked_copy
from fextask.store.database import Database, rows_of
from fextask.store.erasure import scrub
from fextask.store.merge.facts import Changes, absorb
from fextask.store.sessions import require_no_session

_OUTLIVE_A_RESTORE = (
    schema.links,
    schema.erasures,
    schema.removals,
    schema.consents,
    schema.study_plans,
    schema.study_log,
    schema.erased_enrolments,
)
_RESTORED, _UNDONE = "restore", "restore undone"
_SMALLEST_DATABASE_BYTES = 512
_MERGE_IT = "To add its study to what is here, run: fextask merge FILE"


@dataclass(frozen=True)
class Replacement:
    """What a restore changes."""

    before: Contents | None  # None if the database is too damaged to read
    after: Contents
    files_added: list[Path]
    files_replaced: list[Path]
    files_removed: list[Path]
    may_be_study_file: bool


@dataclass(frozen=True)
class Restored:
    replacement: Replacement
    kept: Path | None  # what was there before
    kept_files: Path  # exists if files were replaced and there was no sound database to keep them in
    can_be_undone: bool


@dataclass(frozen=True)
class LastRestore:
    at: datetime
    kept: Path


@dataclass(frozen=True)
class _Incoming:
    db: Database
    files: own_files.OwnFiles
    displaced: own_files.OwnFiles  # what the data folder has under the same names
    replacement: Replacement


def preview(database: Path, backup: Path) -> Replacement:
    with _prepared(database, backup) as incoming:
        return incoming.replacement


def restore(database: Path, backup: Path, anyway: bool = False) -> Restored:
    """The backup's own file is only read. `anyway` takes even one that seems to be a study file."""
    with _prepared(database, backup, anyway=anyway) as incoming:
        change = incoming.replacement
        if change.may_be_study_file and change.before and change.before.children and not anyway:
            raise EntryError(
                f"{backup} holds little but a study's plan, and may be a study file. Nothing was restored.",
                command=f"{_MERGE_IT}\nIf it is a backup, add --anyway.",
            )
        return _replace(database, incoming, automatic_name(database, "restore"), _RESTORED)


def last_restore(database: Path) -> LastRestore | None:
    """The latest, if it can be undone: not twice, nor once an erasure has deleted the copy that it kept."""
    rows = schema.audit_log.c
    query = select(schema.audit_log).where(rows.action.in_([_RESTORED, _UNDONE])).order_by(rows.at.desc())
    with Database(database, write=False) as db, db.reading() as connection:
        last = connection.execute(query.limit(1)).first()
    if last is None or last.action == _UNDONE:
        return None
    kept = automatic_folder(database) / last.detail
    return LastRestore(datetime.fromisoformat(last.at), kept) if kept.is_file() else None


def undo(database: Path, last: LastRestore) -> Restored:
    with _prepared(database, last.kept, undoing=True) as incoming:
        return _replace(database, incoming, automatic_name(database, "undo"), _UNDONE)


@contextmanager
def _prepared(database: Path, backup: Path, anyway: bool = False, undoing: bool = False) -> Iterator[_Incoming]:
    """A copy of the backup that is ready to take the database's place."""
    for path in (database, backup):
        refuse_address(str(path))
    too_small = not backup.is_file() or backup.stat().st_size < _SMALLEST_DATABASE_BYTES
    if too_small or (database.exists() and backup.samefile(database)):
        raise EntryError(f"{backup} is not a backup.", command="Name a file that `fextask backup` made.")
    require_no_session(database, "restore")
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
        with checked_copy(backup, database.parent) as copy:
            kind = kind_of(copy)
            if kind is Kind.STUDY_FILE and not anyway:
                raise EntryError(
                    f"{backup} is a study file, not a backup, so nothing was restored. A study file is for merging.",
                    command=_MERGE_IT,
                )
            files = own_files.take_out(copy)
            with copy.writing() as connection:
                connection.execute(delete(schema.laptop))
            before = _carry_over_if_readable(database, copy, undoing) if database.exists() else Contents()
            displaced = own_files.read(files)
            replacement = Replacement(
                before=before,
                after=read_contents(copy),
                files_added=[name for name in files if displaced[name] is None],
                files_replaced=[name for name in files if None not in (files[name], displaced[name])],
                files_removed=[name for name in files if files[name] is None],
                may_be_study_file=kind is None,
            )
            yield _Incoming(copy, files, displaced, replacement)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot restore to {database}: {error}. Check its folder and its free space.") from error


def _replace(database: Path, incoming: _Incoming, kept: Path, action: str) -> Restored:
    existed, damaged = database.exists(), is_damaged(database)
    can_be_undone = existed and action == _RESTORED and not damaged
    log(incoming.db, action, detail=kept.name if can_be_undone else "")
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    with own_files.put_back(incoming.files):
        if existed and not damaged:
            _replace_contents(database, incoming, kept)
        else:
            _replace_file(database, incoming, kept)
    return Restored(incoming.replacement, kept if existed else None, _files_folder(kept), can_be_undone)


def _replace_contents(database: Path, incoming: _Incoming, kept: Path) -> None:
    """Through SQLite, in one transaction, so that other programs may have the database open."""
    with ExitStack() as undo, Database(database, write=True) as present, closing(sqlite3.connect(database)) as target:
        write_copy(present, kept, Kind.BACKUP, incoming.displaced)
        undo.callback(kept.unlink)
        incoming.db.copy_into(target)
        undo.pop_all()


def _replace_file(database: Path, incoming: _Incoming, kept: Path) -> None:
    """A damaged database is moved only once there is a whole one to take its place."""
    with draft_folder(database.parent) as draft, ExitStack() as undo:
        write_copy(incoming.db, whole := draft / "whole.db", Kind.BACKUP, {})
        own_files.write(incoming.displaced, _files_folder(kept))
        for ending in ("-shm", "-wal", ""):
            if (part := Path(f"{database}{ending}")).exists():
                undo.callback(part.rename(f"{kept}{ending}").rename, part)
        whole.rename(database)
        undo.pop_all()


def _files_folder(kept: Path) -> Path:
    return kept.with_suffix("")


def _carry_over_if_readable(database: Path, incoming: Database, undoing: bool) -> Contents | None:
    """Returns what the database holds."""
    try:
        with Database(database, write=True) as present:
            _carry_over(present, incoming, undoing)
            return read_contents(present)
    except StoreError:
        if is_damaged(database):
            return None
        raise


def _carry_over(present: Database, incoming: Database, undoing: bool) -> None:
    """An old copy must not bring back what was erased, removed or withdrawn, unlock a study or shorten the log.

    Links come too, since a linked child's erasure or withdrawal may stand under their other UUID.
    """
    with present.reading() as connection:
        carried = {table: rows_of(connection, select(table)) for table in _OUTLIVE_A_RESTORE}
        own = {table: rows_of(connection, select(table)) for table in (schema.audit_log, schema.laptop)}
    changes = Changes()
    with incoming.writing() as connection:
        if undoing:  # a study that came with the wrong backup goes with it
            known = set(connection.scalars(select(schema.study_plans.c.study)))
            for table in (table for table in carried if "study" in table.c):
                carried[table] = [row for row in carried[table] if row["study"] in known]
        absorb(connection, carried, changes)
        for table, rows in own.items():
            if rows:
                connection.execute(insert(table).prefix_with("OR IGNORE"), rows)
        honour_logged_withdrawals(incoming)
    if changes.erased:
        scrub(incoming)
