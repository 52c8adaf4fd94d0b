"""Lock files beside the database, which say that a session is running. The system frees them if the process dies."""

import glob
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from fextask.errors import StoreError


def running_sessions(database: Path) -> set[str]:
    """The UUIDs of running sessions, and of the children in them. A killed session leaves its file, but no lock."""
    running = set()
    for path in database.parent.glob(f"{glob.escape(database.name)}-*.lock"):
        try:
            with FileLock(path).acquire(timeout=0):
                pass
        except Timeout:
            running.add(path.stem.removeprefix(f"{database.name}-"))
    return running


@contextmanager
def held(database: Path, uuid: str, refusal: str) -> Iterator[None]:
    path = Path(f"{database}-{uuid}.lock")
    try:
        lock = FileLock(path).acquire(timeout=0.3)
    except Timeout as error:
        raise StoreError(refusal) from error
    try:
        with lock:
            yield
    finally:
        with suppress(OSError):
            path.unlink()


def about_to_run(database: Path) -> AbstractContextManager[None]:
    """Counts as a running session. Where no lock can be made, opening the database will say what is wrong."""
    lockable = database.is_file() and os.access(database.parent, os.W_OK)
    return held(database, str(uuid4()), "") if lockable else nullcontext()
