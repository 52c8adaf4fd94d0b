"""The user's own protocols, courses, languages and norms, which a backup carries in a table of its own."""

import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from fextask.errors import StoreError
from fextask.files.home import user_folder
from fextask.files.scratch import scratch_folder
from fextask.files.staging import swapped_in
from fextask.store.database import Database

# By path within the data folder. None is a file that must not be there.
OwnFiles = Mapping[Path, bytes | None]
_FOLDERS = ("protocols", "courses", "languages", "norms")


def read_all() -> OwnFiles:
    """Every protocol, course, language and norms file in the user's data folder."""
    home = user_folder()
    return read(
        Path(folder, name).relative_to(home)
        for top in _FOLDERS
        for folder, _, names in os.walk(home / top, followlinks=True)
        for name in names
        if Path(folder, name).is_file()
    )


def read(names: Iterable[Path]) -> OwnFiles:
    home = user_folder()
    try:
        return {name: (home / name).read_bytes() if (home / name).is_file() else None for name in names}
    except OSError as error:
        raise StoreError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.") from error


def pack(copy: sqlite3.Connection, files: OwnFiles) -> None:
    copy.execute("DROP TABLE IF EXISTS own_files")  # a backup may have been put to work as a database
    if files:
        copy.execute("CREATE TABLE own_files (name BLOB PRIMARY KEY, content BLOB)")
        rows = ((os.fsencode(name.as_posix()), content) for name, content in files.items())
        copy.executemany("INSERT INTO own_files VALUES (?, ?)", rows)


def take_out(copy: Database) -> OwnFiles:
    """Drop the table of files from a copy of a backup. Returns the files that differ from those in the data folder."""
    if not copy.unwrapped("SELECT 1 FROM sqlite_master WHERE name = 'own_files'"):
        return {}
    files = {Path(os.fsdecode(name)): content for name, content in copy.unwrapped("SELECT * FROM own_files")}
    for name in files:
        if len(name.parts) < 2 or name.parts[0] not in _FOLDERS or ".." in name.parts:
            raise StoreError(
                f"The backup holds {name}, which is no protocol, course, language or norms. Choose another backup."
            )
    copy.unwrapped("DROP TABLE own_files")
    copy.unwrapped("VACUUM")
    files = dict.fromkeys(_other_places(files)) | files
    present = read(files)
    return {name: content for name, content in files.items() if content != present[name]}


def _other_places(files: OwnFiles) -> Iterator[Path]:
    """A protocol is ready or retired, and never both. So one that comes back must leave the other folder."""
    ready = Path("protocols")
    retired = Path("protocols", "retired")
    for name, content in files.items():
        if content is not None and name.suffix == ".toml" and name.parent in (ready, retired):
            yield (retired if name.parent == ready else ready) / name.name


def write(files: OwnFiles, folder: Path) -> None:
    for name, content in files.items():
        if content is not None:
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            (folder / name).write_bytes(content)


@contextmanager
def put_back(files: OwnFiles) -> Iterator[None]:
    """Write the files into the data folder, whose other files stay. An error in the block undoes it."""
    if not files:
        yield
        return
    home = user_folder()
    home.mkdir(parents=True, exist_ok=True)
    with scratch_folder(home) as draft:
        write(files, draft)
        with swapped_in(draft, home, [name for name in files if (home / name).is_file()]):
            yield
