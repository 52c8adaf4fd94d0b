"""Replace the database with a backup. A preview prepares the same replacement, and an undo restores the kept copy."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from sqlalchemy import select

from fextask.errors import EntryError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.store import schema
from fextask.store.address import refuse_address
from fextask.store.audit import log
from fextask.store.backup import own_files
from fextask.store.backup.carrying_over import HeldBack, carry_over, erase_as_the_backup_did
from fextask.store.backup.contents import Contents, is_damaged, kind_of, read_contents
from fextask.store.backup.kept_copies import automatic_folder
from fextask.store.backup.writing import KIND, CopyKind, automatic_name, write_copy
from fextask.store.database import Database
from fextask.store.laptop import AS_RESTORED, laptop_value, set_laptop_value
from fextask.store.people.entries import wipe_removed
from fextask.store.played.sessions import require_no_session
from fextask.store.read_only_copy import checked_copy

_RESTORED = "restore"
_UNDONE = "restore undone"
_SMALLEST_DATABASE_BYTES = 512
_MERGE_IT = "To add its study to what is here, run: fextask merge FILE"


@dataclass(frozen=True)
class Replacement:
    """What a restore changes."""

    before: Contents | None  # None if the database is too damaged to read
    after: Contents
    held_back: HeldBack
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
    worked_since: bool


@dataclass(frozen=True)
class _Present:
    """The database that is about to be replaced, while it is sound."""

    db: Database
    version: int  # as it was before anything was carried over

    @classmethod
    def watching(cls, db: Database) -> "_Present":
        return cls(db, db.unwrapped("PRAGMA data_version")[0][0])

    def require_unchanged(self) -> None:
        """Refuse if anything was written since `watching`. It could be a withdrawal, which was not carried over."""
        if self.watching(self.db).version != self.version:
            raise StoreError("Something was recorded while the backup was read, so nothing was restored. Try again.")


@dataclass(frozen=True)
class _Incoming:
    db: Database
    present: _Present | None
    files: own_files.OwnFiles
    displaced: own_files.OwnFiles  # what the data folder has under the same names
    replacement: Replacement


def preview(database: Path, backup: Path, undoing: bool = False, passphrase: str = "") -> Replacement:
    with _prepared(database, backup, undoing=undoing, passphrase=passphrase) as incoming:
        return incoming.replacement


def restore(database: Path, backup: Path, anyway: bool = False, passphrase: str = "") -> Restored:
    """The backup's own file is only read. `anyway` takes even one that seems to be a study file."""
    with _prepared(database, backup, anyway=anyway, passphrase=passphrase) as incoming:
        change = incoming.replacement
        if change.may_be_study_file and change.before and change.before.children and not anyway:
            raise EntryError(
                f"{backup} holds little but a study's plan, and may be a study file. Nothing was restored.",
                command=f"{_MERGE_IT}\nIf it is a backup, add --anyway.",
            )
        return _replace(database, incoming, automatic_name(database, "restore"), _RESTORED)


def last_restore(database: Path) -> LastRestore | None:
    """The latest restore, if it can be undone. It cannot be undone twice, nor once an erasure has deleted the kept
    copy.
    """
    rows = schema.audit_log.c
    query = select(schema.audit_log).where(rows.action.in_([_RESTORED, _UNDONE])).order_by(rows.at.desc())
    with Database(database, write=False) as db, db.reading() as connection:
        last = connection.execute(query.limit(1)).first()
        if last is None or last.action == _UNDONE:
            return None
        worked_since = laptop_value(db, AS_RESTORED) != read_contents(db).digest()
    kept = automatic_folder(database) / last.detail
    return LastRestore(datetime.fromisoformat(last.at), kept, worked_since) if kept.is_file() else None


def undo(database: Path, last: LastRestore) -> Restored:
    with _prepared(database, last.kept, undoing=True) as incoming:
        return _replace(database, incoming, automatic_name(database, "undo"), _UNDONE)


@contextmanager
def _prepared(
    database: Path, backup: Path, anyway: bool = False, undoing: bool = False, passphrase: str = ""
) -> Iterator[_Incoming]:
    """A copy of the backup that is ready to take the database's place."""
    for path in (database, backup):
        refuse_address(str(path))
    too_small = not backup.is_file() or backup.stat().st_size < _SMALLEST_DATABASE_BYTES
    if too_small or (database.exists() and backup.samefile(database)):
        raise EntryError(f"{backup} is not a backup.", command="Name a file that `fextask backup` made.")
    require_no_session(database, "restore")
    try:
        database.parent.mkdir(parents=True, exist_ok=True)
        with checked_copy(backup, database.parent, passphrase) as copy, ExitStack() as opened:
            kind = kind_of(copy)
            if kind is CopyKind.HANDOVER:
                raise EntryError(
                    f"{backup} is a handover, not a backup, so nothing was restored. Take the child in instead.",
                    command="Run: fextask merge FILE",
                )
            if kind is CopyKind.STUDY_FILE and not anyway:
                raise EntryError(
                    f"{backup} is a study file, not a backup, so nothing was restored. A study file is for merging.",
                    command=_MERGE_IT,
                )
            files = own_files.take_out(copy)
            set_laptop_value(copy, KIND, None)
            present, before, held_back = _carry_over_if_readable(database, copy, undoing, opened)
            displaced = own_files.read(files)
            replacement = Replacement(
                before=before,
                after=read_contents(copy),
                held_back=held_back,
                files_added=[name for name in files if displaced[name] is None],
                files_replaced=[name for name in files if None not in (files[name], displaced[name])],
                files_removed=[name for name in files if files[name] is None],
                may_be_study_file=kind is None,
            )
            yield _Incoming(copy, present, files, displaced, replacement)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot restore to {database}: {error}. Check its folder and its free space.") from error


def _carry_over_if_readable(
    database: Path, copy: Database, undoing: bool, opened: ExitStack
) -> tuple[_Present | None, Contents | None, HeldBack]:
    """A sound database stays open, to notice later changes. A damaged one is closed, so that it can be moved."""
    if not database.exists():
        return None, Contents(), HeldBack()
    damaged = is_damaged(database)
    try:
        with ExitStack() as until_read:
            present = _Present.watching(until_read.enter_context(Database(database, write=True)))
            held_back = carry_over(present.db, copy, undoing)
            contents = read_contents(present.db)
            if damaged:
                return None, contents, held_back
            opened.push(until_read.pop_all())
            return present, contents, held_back
    except StoreError:
        if damaged:
            return None, None, HeldBack()
        raise


def _replace(database: Path, incoming: _Incoming, kept: Path, action: str) -> Restored:
    existed = database.exists()
    can_be_undone = incoming.present is not None and action == _RESTORED
    log(incoming.db, action, detail=kept.name if can_be_undone else "")
    set_laptop_value(incoming.db, AS_RESTORED, incoming.replacement.after.digest())
    if incoming.present:
        _replace_contents(incoming.present, incoming, kept)
    else:
        _replace_file(database, incoming, kept)
    return Restored(incoming.replacement, kept if existed else None, _files_folder(kept), can_be_undone)


def _replace_contents(present: _Present, incoming: _Incoming, kept: Path) -> None:
    """Overwrite a sound database through SQLite, in one transaction, so that other programs may have it open."""
    erase_as_the_backup_did(present.db, incoming.db)
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    write_copy(present.db, kept, CopyKind.BACKUP, incoming.displaced)
    with ExitStack() as undo:
        undo.callback(kept.unlink)
        with own_files.put_back(incoming.files), closing(sqlite3.connect(present.db.path)) as target:
            incoming.db.copy_into(target, while_locked=present.require_unchanged)
        undo.pop_all()
    wipe_removed(present.db)


def _replace_file(database: Path, incoming: _Incoming, kept: Path) -> None:
    """A damaged database is moved only once there is a whole one to take its place."""
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    with scratch_folder(database.parent) as draft, ExitStack() as undo:
        whole = draft / "whole.db"
        write_copy(incoming.db, whole, CopyKind.BACKUP, {})
        undo.callback(shutil.rmtree, _files_folder(kept), ignore_errors=True)
        own_files.write(incoming.displaced, _files_folder(kept))
        with own_files.put_back(incoming.files):
            for ending in ("-shm", "-wal", ""):
                part = Path(f"{database}{ending}")
                if part.exists():
                    moved = part.rename(f"{kept}{ending}")
                    undo.callback(moved.rename, part)
            whole.rename(database)
            undo.pop_all()


def _files_folder(kept: Path) -> Path:
    return kept.with_suffix("")
