"""Back a database up, and bring a backup back."""

import sqlite3
import tempfile
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy import delete, insert, select

from fextask.errors import DamagedStoreError, StoreError
from fextask.store import schema
from fextask.store.address import refuse_address
from fextask.store.audit import log
from fextask.store.backups import automatic_folder
from fextask.store.consents import honour_logged_withdrawals
from fextask.store.copies import checked_copy
from fextask.store.database import Database, rows_of
from fextask.store.erasure import scrub
from fextask.store.merge.facts import Changes, absorb
from fextask.store.sessions import require_no_session

KEPT_COPIES = 3
_OUTLIVE_A_RESTORE = (
    schema.links,
    schema.erasures,
    schema.consents,
    schema.study_plans,
    schema.study_log,
    schema.erased_enrolments,
)


def back_up(db: Database, destination: Path, what: str = "backup") -> None:
    """One moment's state, in one file, even while a session writes."""
    refuse_address(str(destination))
    if destination.exists():
        raise StoreError(f"{destination} already exists. Choose a new name for the {what}.")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".backup-", dir=destination.parent) as scratch:
            copy = Path(scratch, "copy.db")
            copy.touch(mode=0o600)
            with closing(sqlite3.connect(copy)) as target:
                db.copy_into(target)
            copy.rename(destination)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot write the {what} to {destination}: {error}. Choose another place.") from error


def keep_aside(db: Database, doing: str) -> Path:
    """An automatic backup, which lasts until the next erasure."""
    kept = _automatic_name(db.path, doing)
    kept.parent.mkdir(mode=0o700, exist_ok=True)
    back_up(db, kept)
    return kept


def prune_kept(database: Path, doing: str) -> None:
    for old in sorted(automatic_folder(database).glob(f"before-{doing}-*.db"))[:-KEPT_COPIES]:
        old.unlink()


def _automatic_name(database: Path, doing: str) -> Path:
    return automatic_folder(database) / f"before-{doing}-{datetime.now():%Y%m%d-%H%M%S-%f}.db"


def restore(database: Path, backup: Path) -> list[str]:
    """Returns what the user should be told. The backup's own file is only read."""
    for path in (database, backup):
        refuse_address(str(path))
    database = database.expanduser().absolute()
    if not backup.is_file() or not backup.stat().st_size or (database.exists() and backup.samefile(database)):
        raise StoreError(f"{backup} is not a backup. Name a file that `fextask backup` made.")
    require_no_session(database, "restore")
    kept = _automatic_name(database, "restore")
    try:
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with checked_copy(backup, database.parent) as incoming:
            with incoming.writing() as connection:
                connection.execute(delete(schema.laptop))
            remarks = _keep_present(database, kept, incoming) if database.exists() else []
            log(incoming, "restore")
            with Database(database, write=True), closing(sqlite3.connect(database)) as target:
                incoming.copy_into(target)
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot restore to {database}: {error}. Check its folder and its free space.") from error
    return remarks


def _keep_present(database: Path, kept: Path, incoming: Database) -> list[str]:
    told = f"What was there before is kept as {kept}, until the next erasure."
    try:
        with Database(database, write=True) as present:
            _carry_over(present, incoming)
            back_up(present, kept)
    except DamagedStoreError:
        for ending in ("-shm", "-wal", ""):
            if Path(f"{database}{ending}").exists():
                Path(f"{database}{ending}").replace(f"{kept}{ending}")
        return [told, "It was damaged, so repeat any erasure or withdrawal of consent that is newer than the backup."]
    return [told]


def _carry_over(present: Database, incoming: Database) -> None:
    """An old copy must not bring back an erased child or a withdrawn consent, unlock a study or shorten the log.

    Links come too, since a linked child's erasure or withdrawal may stand under their other UUID.
    """
    with present.reading() as connection:
        carried = {table: rows_of(connection, select(table)) for table in _OUTLIVE_A_RESTORE}
        own = {table: rows_of(connection, select(table)) for table in (schema.audit_log, schema.laptop)}
    changes = Changes()
    with incoming.writing() as connection:
        absorb(connection, carried, changes)
        for table, rows in own.items():
            if rows:
                connection.execute(insert(table).prefix_with("OR IGNORE"), rows)
        honour_logged_withdrawals(incoming)
    if changes.erased:
        scrub(incoming)
