"""The automatic copies that fextask keeps beside the database, from before a migration, a merge or a restore."""

import shutil
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path


def automatic_folder(database: Path) -> Path:
    return Path(f"{database}.backups")


def back_up_before_migration(copy_into: Callable[[sqlite3.Connection], None], database: Path, revision: str) -> None:
    automatic_folder(database).mkdir(mode=0o700, exist_ok=True)
    with closing(sqlite3.connect(automatic_folder(database) / f"schema-{revision}.db")) as copy:
        copy_into(copy)


def may_hold(database: Path, children: Collection[str]) -> bool:
    """Whether one of the copies has any of these children, or is too damaged to tell."""
    for path in automatic_folder(database).glob("*.db"):
        try:
            with closing(sqlite3.connect(path)) as copy:
                if any(child in children for (child,) in copy.execute("SELECT uuid FROM children").fetchall()):
                    return True
        except sqlite3.DatabaseError:
            return True
    return False


def purge_automatic(database: Path) -> None:
    if automatic_folder(database).exists():
        shutil.rmtree(automatic_folder(database))
