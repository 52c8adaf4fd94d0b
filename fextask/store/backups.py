"""The copy that is made before a migration."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path


def automatic_folder(database: Path) -> Path:
    return Path(f"{database}.backups")


def back_up_before_migration(copy_into: Callable[[sqlite3.Connection], None], database: Path, revision: str) -> None:
    automatic_folder(database).mkdir(mode=0o700, exist_ok=True)
    with closing(sqlite3.connect(automatic_folder(database) / f"schema-{revision}.db")) as copy:
        copy_into(copy)


def purge_automatic(database: Path) -> None:
    if automatic_folder(database).exists():
        shutil.rmtree(automatic_folder(database))
