"""Write each kind of file over an earlier one on a nearly full disk. Needs Linux, and leave to mount a tmpfs.

python -m tests.support.full_disk [--amounts 12] [KIND ...]

The free space runs from none to just enough. A command must either write what it would have written with room to spare,
or refuse and leave every file as it was. Each is tried with the database on another disk, and on the full one.
"""

import argparse
import io
import os
import shutil
import sqlite3
import sys
import tempfile
import zipfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import closing, redirect_stderr, redirect_stdout
from multiprocessing.connection import Connection
from pathlib import Path
from unittest.mock import patch

from benchmarks.faults import PAGE, _mount_small_disk, forked, received
from fextask.cli import main
from fextask.exports.kinds import ExportFormat

CHILD = "sim-001"
# Run in the folder that is written to. A backup or a study file replaces nothing, so it goes beside an earlier one.
COMMANDS = {
    **{style.value: ["export", "--all", "--format", style.value, "-o", ".", "--overwrite"] for style in ExportFormat},
    "family": ["child", "export", CHILD, "-o", ".", "--overwrite"],
    "pdf": ["report", CHILD, "-o", "report.pdf", "--overwrite"],
    "html": ["report", CHILD, "-o", "report.html", "--overwrite"],
    "backup": ["backup", "new.db"],
    "study": ["study", "pack", "-o", "new.db"],
}
RESTORES = ("restore", "restore-damaged", "undo")
GOOD = ("written", "refused")


def fextask(*arguments: object) -> str | None:
    """Returns the refusal, if there is one."""
    said = io.StringIO()
    with patch("sys.argv", ["fextask", *map(str, arguments)]), redirect_stdout(io.StringIO()), redirect_stderr(said):
        try:
            main()
        except SystemExit as stop:
            return said.getvalue() if stop.code else None
    return None


def must(*arguments: object) -> None:
    if refusal := fextask(*arguments):
        raise RuntimeError(refusal)


def content(path: Path) -> object:
    """Without the time of writing, which some formats hold."""
    if path.suffix == ".db":
        try:
            with closing(sqlite3.connect(path)) as connection:
                return sorted(line for line in connection.iterdump() if '"audit_log"' not in line)
        except sqlite3.DatabaseError:
            return path.read_bytes()
    if path.suffix == ".xlsx" and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as book:
            return {name: book.read(name) for name in book.namelist() if name.startswith("xl/")}
    if path.suffix == ".sav":
        return path.read_bytes()[109:]
    return path.stat().st_size if path.suffix == ".pdf" else path.read_bytes()


def snapshot(folder: Path) -> dict[Path, object]:
    """The copies that are kept before a restore are only counted."""
    files = [path for path in folder.rglob("*") if path.is_file() and not path.name.endswith(("-wal", "-shm"))]
    kept = [path for path in files if ".backups" in str(path)]
    return {path: content(path) for path in files if path not in kept} | {Path("kept"): len(kept)}


def _lay_out(kind: str, disk: Path, data: Path, original: Path) -> list[str]:
    """An earlier result for the command to replace. Returns the command."""
    out = disk / "out"
    out.mkdir()
    os.chdir(out)
    data = out if kind in RESTORES else data
    data.mkdir(exist_ok=True)
    os.environ.update(FEXTASK_HOME=str(data), FEXTASK_DB=str(data / "fextask.db"))
    shutil.copy(original, data / "fextask.db")
    (data / "protocols").mkdir()
    (own := data / "protocols" / "own.toml").write_text("# earlier\n" * 2000)
    if kind in COMMANDS:
        must(*(word.replace("new.db", "earlier.db") for word in COMMANDS[kind]))
    else:
        (backup := original.with_name("backup.db")).unlink(missing_ok=True)
        must("backup", backup)
    must("simulate", "witch-demo", "--seed", 2)
    own.write_text("# later\n" * 2000)
    if kind == "undo":
        must("restore", backup)
        return ["restore", "--undo"]
    if kind == "restore-damaged":
        os.truncate(data / "fextask.db", 9000)
    return COMMANDS.get(kind) or ["restore", str(backup)]


def _sweep(kind: str, original: Path, disk: Path, together: bool, amounts: int) -> Counter[str]:
    with tempfile.TemporaryDirectory(dir=original.parent) as roomy:
        data, out = (disk if together else Path(roomy)) / "data", disk / "out"
        command = _lay_out(kind, disk, data, original)
        starts = {
            each: shutil.copytree(each, Path(roomy, f"{each.name} at first")) for each in (out, data) if each.exists()
        }
        if together:
            tempfile.tempdir = str(disk)

        def attempt(free_pages: int | None) -> tuple[str | None, dict[Path, object]]:
            for folder, start in starts.items():
                shutil.rmtree(folder)
                shutil.copytree(start, folder)
            os.chdir(out)
            if free_pages is not None:
                (disk / "ballast").write_bytes(bytes(max(shutil.disk_usage(disk).free - free_pages * PAGE, 0)))
            try:
                refusal = fextask(*command)
            except Exception as error:
                refusal = f"crashed: {error!r}"
            (disk / "ballast").unlink(missing_ok=True)
            return refusal, snapshot(out)

        before, (_, whole) = snapshot(out), attempt(None)
        tally = Counter[str]()

        def succeeds(free_pages: int) -> bool:
            refusal, after = attempt(free_pages)
            tally[_verdict(refusal, after == before, after == whole)] += 1
            return refusal is None

        enough = next(pages for pages in (2**power for power in range(3, 12)) if succeeds(pages))
        if amounts:
            least = bisect_left(range(enough), True, key=succeeds)  # this finds the very last write
            for step in range(amounts):
                succeeds(least * step // amounts)
        return tally


def _verdict(refusal: str | None, untouched: bool, whole: bool) -> str:
    if refusal is None:
        return "written" if whole else "SAID TO BE WRITTEN, BUT NOT WHOLE"
    if not untouched:
        return f"HARMED: {refusal}"
    explained = ("space" in refusal or "full" in refusal) and not refusal.startswith("crashed")
    return "refused" if explained else f"UNEXPLAINED: {refusal}"


def trial(kind: str, original: Path, together: bool, amounts: int) -> Counter[str]:
    """The free space doubles until it is enough, and then `amounts` more are tried below that.

    `original` is a database with a study and the child. `together` puts it, and temporary files, on the full disk.
    """

    def on_small_disk(pipe: Connection) -> None:
        if not _mount_small_disk(Path(disk)):
            raise OSError("cannot mount a tmpfs")
        pipe.send(_sweep(kind, original, Path(disk), together, amounts))

    with tempfile.TemporaryDirectory() as disk, forked(on_small_disk) as (pipe, _):
        tally: Counter[str] = next(received(pipe))
    return tally


def failures(tally: Iterable[str]) -> list[str]:
    return [verdict for verdict in tally if verdict not in GOOD]


def _run(kinds: Sequence[str], amounts: int) -> bool:
    sound = True
    with tempfile.TemporaryDirectory() as folder:
        original, plan, roster = (Path(folder, name) for name in ("original.db", "plan.toml", "roster.csv"))
        os.environ.update(FEXTASK_HOME=folder, FEXTASK_DB=str(original))
        roster.write_text(f"child,site\n{CHILD},north\n")
        must("simulate", "witch-brief", "--seed", 1)
        must("study", "new", plan)
        must("study", "add", plan)
        must("study", "enrol", roster)
        for kind in kinds:
            for together in (True,) if kind in RESTORES else (False, True):
                tally = trial(kind, original, together, amounts)
                sound &= not failures(tally)
                print(f"{kind}, database on {'the same' if together else 'another'} disk: {dict(tally)}", flush=True)
    return sound


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("kinds", nargs="*", metavar="KIND", help=f"Of: {', '.join([*COMMANDS, *RESTORES])}")
    parser.add_argument("--amounts", type=int, default=12)
    options = parser.parse_args()
    sys.exit(not _run(options.kinds or [*COMMANDS, *RESTORES], options.amounts))
