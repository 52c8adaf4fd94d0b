"""Open somebody's database file without touching it."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fextask.errors import DamagedStoreError, StoreError
from fextask.files.scratch import scratch_folder
from fextask.files.sealing import is_sealed, unseal
from fextask.store.database import Database


@contextmanager
def checked_copy(original: Path, beside: Path, passphrase: str = "") -> Iterator[Database]:
    """A copy that is whole and of the current schema. It is kept in the folder `beside`, and deleted afterwards."""
    with scratch_folder(beside) as scratch:
        copy = scratch / "incoming.db"
        if is_sealed(original):
            unseal(original, copy, passphrase)
        else:
            for ending in ("", "-wal"):  # a database that was copied by hand may have trials in its journal
                if Path(f"{original}{ending}").exists():
                    shutil.copyfile(f"{original}{ending}", f"{copy}{ending}")
        if not copy.stat().st_size:
            raise StoreError(f"{original} holds nothing. Choose another file.")
        try:
            with Database(copy, write=True) as db:
                if not db.is_sound():
                    raise DamagedStoreError
        except DamagedStoreError as error:
            raise StoreError(f"{original} is damaged or cut short. Copy it again, or choose an earlier one.") from error
        except StoreError as error:
            problem = error.problem.replace(f"disk that holds {copy}", f"disk that holds {beside}")
            advice = " Choose another file." if error.command else ""
            raise StoreError(problem.replace(str(copy), str(original)) + advice) from error
        with Database(copy, write=True) as db:
            yield db


@contextmanager
def unsealed_copy(sealed: Path, passphrase: str, read_only: bool = True) -> Iterator[Path]:
    """A temporary plain copy. If it is `read_only`, nothing can be recorded in it and then thrown away."""
    with scratch_folder() as scratch:
        copy = scratch / sealed.name
        try:
            unseal(sealed, copy, passphrase)
        except OSError as error:
            raise StoreError(f"Cannot unseal {sealed}: {error.strerror}. Check this computer's free space.") from error
        if read_only:
            copy.chmod(0o400)
        try:
            yield copy
        finally:
            copy.chmod(0o600)  # Windows cannot delete a read-only file
