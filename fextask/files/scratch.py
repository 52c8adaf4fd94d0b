"""Folders for unfinished work. They may hold children's data, so they must not outlive a program that is killed.

Each has a note in the data folder that says where it is, and a lock that the system frees when its program ends.
`sweep` deletes the folders whose lock is free.
"""

import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from fextask.files.home import user_folder

_NAME = re.compile(r"\.draft-[0-9a-f]{8}|\.incoming-\w{8}")  # the second is what earlier versions left in a merge
_in_use: set[str] = set()


@contextmanager
def scratch_folder(within: Path | None = None) -> Iterator[Path]:
    """A hidden folder that is deleted afterwards. If its files will be moved, give their destination as `within`."""
    if within:
        _sweep_folder(within)
    folder = (within or Path(tempfile.gettempdir())).absolute() / f".draft-{secrets.token_hex(4)}"
    with _noted(folder):
        # On Windows, files that are made in a private folder would shut colleagues out even once they are moved.
        folder.mkdir(mode=0o777 if within else 0o700)
        try:
            with suppress(OSError):  # a memory stick's file system may have no permissions
                folder.chmod(0o700)
            yield folder
        finally:
            shutil.rmtree(folder)


def sweep(*folders: Path) -> list[Path]:
    """Delete what killed programs left, wherever it is noted and in these folders. Returns those that remain."""
    remaining = []
    for note in _notes_folder().glob("*.note"):
        with suppress(FileNotFoundError):  # its program has just finished
            if not _is_in_use(note.stem):
                remaining += _delete_noted(note)
    for folder in folders:
        remaining += _sweep_folder(folder)
    return remaining


def _notes_folder() -> Path:
    return user_folder() / "unfinished"


@contextmanager
def _noted(folder: Path) -> Iterator[None]:
    note = _notes_folder() / f"{folder.name}.note"
    lock = _notes_folder() / f"{folder.name}.lock"
    with ExitStack() as afterwards:
        _in_use.add(folder.name)
        afterwards.callback(_in_use.discard, folder.name)
        with suppress(OSError):  # a data folder that is read-only or full must not stop a backup to another disk
            note.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            afterwards.callback(_unlink, lock)
            afterwards.enter_context(FileLock(lock))
            note.write_bytes(os.fsencode(folder))
        try:
            yield
        finally:
            if not folder.exists():
                _unlink(note)


def _is_in_use(name: str) -> bool:
    lock = _notes_folder() / f"{name}.lock"
    if name in _in_use:
        return True
    if not lock.exists():
        return False
    try:
        with FileLock(lock).acquire(timeout=0):
            pass
    except (Timeout, PermissionError):
        return True
    _unlink(lock)
    return False


def _delete_noted(note: Path) -> list[Path]:
    folder = Path(os.fsdecode(note.read_bytes()))
    if folder.name == note.stem:
        shutil.rmtree(folder, ignore_errors=True)
        if folder.exists():
            return [folder]
    _unlink(note)
    return []


def _sweep_folder(folder: Path) -> list[Path]:
    left = [each for each in folder.glob(".*-*") if _NAME.fullmatch(each.name) and not _is_in_use(each.name)]
    for each in left:
        shutil.rmtree(each, ignore_errors=True)
    return [each for each in left if each.is_dir()]


def _unlink(path: Path) -> None:
    with suppress(OSError):
        path.unlink()
