"""Import a class list of 20,000 children by command, and time how long the write lock is held.

python -m benchmarks.speed.class_list
"""

import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from fextask.files.tables.choices import Choices
from fextask.files.tables.grid import TableFile
from fextask.imports.children.roster import MAX_ROWS, ROSTER
from fextask.store.database import scratch_database


def write_list(path: Path, details: bool) -> Path:
    rows = ["ID;Vorname;Nachname;Geburtsdatum"]
    for n in range(MAX_ROWS):
        born = date(2018, 1, 1) + timedelta(days=n % 1500)
        rows.append(f"C{n:05};Ida;Berg-{n};{born:%d.%m.%Y}" if details else f"C{n:05}")
    path.write_text("\n".join(rows), "utf-8")
    return path


def command_s(table: Path, database: Path) -> float:
    start = time.perf_counter()
    command = [sys.executable, "-m", "fextask", "child", "import", str(table), "--db", str(database)]
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def lock_s(table: Path) -> float:
    with scratch_database() as db:
        plan = ROSTER.check(db, ROSTER.open(TableFile.read(table), Choices()), Choices())
        start = time.perf_counter()
        plan.write()
        return time.perf_counter() - start


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        full, bare = write_list(folder / "full.csv", details=True), write_list(folder / "bare.csv", details=False)
        print(f"{MAX_ROWS:,} new children: {command_s(full, folder / 'a.db'):.1f} s")
        print(f"of which the write lock is held for: {lock_s(full):.1f} s")
        print(f"the same list again: {command_s(full, folder / 'a.db'):.1f} s")
        command_s(bare, folder / "b.db")
        print(f"filling in every name and birth date: {command_s(full, folder / 'b.db'):.1f} s")


if __name__ == "__main__":
    main()
