"""Write a copy of the database: a backup, a study file, a handover, or one that is kept before a change."""

import sqlite3
from contextlib import closing
from datetime import datetime
from enum import StrEnum
from pathlib import Path

from fextask.errors import DamagedStoreError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.files.sealing import seal
from fextask.files.staging import cause_and_remedy
from fextask.store.address import refuse_address
from fextask.store.backup import own_files
from fextask.store.backup.kept_copies import automatic_folder
from fextask.store.database import Database
from fextask.store.soundness import is_sound

KEPT_COPIES = 3
KIND = "kind of copy"  # a key in the copy's table `laptop`, which no merge or restore takes in


class CopyKind(StrEnum):
    BACKUP = "backup"
    STUDY_FILE = "study file"
    HANDOVER = "handover"


def back_up(db: Database, destination: Path, passphrase: str | None = None) -> None:
    """Write a backup, with the user's own protocols, languages and norms in it."""
    write_copy(db, destination, CopyKind.BACKUP, own_files.read_all(), passphrase)


def write_copy(
    db: Database, destination: Path, kind: CopyKind, files: own_files.OwnFiles, passphrase: str | None = None
) -> None:
    """Copy the database as it is at one moment, even while a session writes. The file is named once it is checked.

    With a `passphrase` it is sealed, and nothing unsealed touches the destination's disk, which may be a memory stick.
    """
    refuse_address(str(destination))
    if destination.exists():
        raise StoreError(f"{destination} already exists. Choose a new name for the {kind}.")
    cannot = f"Cannot write the {kind} to {destination}"
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(destination.parent) as draft:
            copy = draft / "copy.db"
            if passphrase is None:
                _write_checked(db, copy, kind, files)
            else:
                with scratch_folder() as private:
                    _write_checked(db, private / "plain.db", kind, files)
                    seal(private / "plain.db", copy, passphrase)
            copy.rename(destination)
    except OSError as error:
        raise StoreError(f"{cannot}: {cause_and_remedy(error)}") from error
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
            raise _damaged(db, kind) from error
        raise StoreError(f"{cannot}: {error}. Check the free space, or choose another place.") from error


def _write_checked(db: Database, copy: Path, kind: CopyKind, files: own_files.OwnFiles) -> None:
    copy.touch(mode=0o600)
    with closing(sqlite3.connect(copy)) as target:
        db.copy_into(target)
        # Closing says nothing if a full disk leaves rows behind in a write-ahead log, so none is used.
        target.execute("PRAGMA journal_mode = DELETE")
        with target:
            target.execute("INSERT OR REPLACE INTO laptop (key, value) VALUES (?, ?)", (KIND, kind.value))
            own_files.pack(target, files)
        target.execute("PRAGMA journal_mode = WAL")
    with closing(sqlite3.connect(copy)) as written:
        if not is_sound(written):
            raise _damaged(db, kind)


def _damaged(db: Database, kind: CopyKind) -> StoreError:
    """The copy failed its check. The cause is the database, or else the disk that the copy was written to."""
    if db.is_sound():
        return StoreError(f"The {kind} was damaged as it was written, and has been deleted. Choose another disk.")
    return DamagedStoreError(
        f"The database {db.path} is damaged, so no {kind} was written. Keep your earlier backups.",
        command="Bring the latest back with: fextask restore FILE",
    )


def keep_aside(db: Database, doing: str) -> Path:
    """An automatic backup, which lasts until the next erasure."""
    kept = automatic_name(db.path, doing)
    try:
        kept.parent.mkdir(mode=0o700, exist_ok=True)
    except OSError as error:
        raise StoreError(f"Cannot keep a copy in {kept.parent}: {cause_and_remedy(error)}") from error
    write_copy(db, kept, CopyKind.BACKUP, {})
    return kept


def prune_kept(database: Path, doing: str) -> None:
    for old in sorted(automatic_folder(database).glob(f"before-{doing}-*.db"))[:-KEPT_COPIES]:
        old.unlink()


def automatic_name(database: Path, doing: str) -> Path:
    return automatic_folder(database) / f"before-{doing}-{datetime.now():%Y%m%d-%H%M%S-%f}.db"
