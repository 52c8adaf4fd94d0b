"""What a killed program leaves on disk, and who may read what fextask writes."""

import os
import subprocess
import sys
from datetime import date

import pytest

from fextask.children.outcome_queries import directions
from fextask.children.outcomes import add_outcome, set_direction
from fextask.files.scratch import scratch_folder, sweep
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import on_disk

# The command dies, with no chance to clear up, as it comes to the named function.
KILLED = """
import importlib, os, sys
from fextask.cli import main
module, function, *sys.argv[1:] = sys.argv[1:]
setattr(importlib.import_module(module), function, lambda *_, **__: os._exit(9))
main()
"""


def holding(folder, text):
    return [path for path in folder.rglob("*") if path.is_file() and text in path.read_bytes()]


def kill(temporary, *arguments):
    temporary.mkdir(exist_ok=True)
    places = dict.fromkeys(("TMPDIR", "TEMP"), str(temporary))
    died = subprocess.run([sys.executable, "-c", KILLED, *map(str, arguments)], env=os.environ | places)
    assert died.returncode == 9


def test_a_killed_merge_leaves_nothing_after_an_erasure(db, fextask, tmp_path, tmp_path_factory):
    """The erasure is made in a program that was already running, as the console is."""
    from fextask.store.people.erasure import erase

    zoe = enrolled(db, "zoe", "Zoe Unmistakable")
    fextask("backup", backup := tmp_path_factory.mktemp("stick") / "backup.db")
    kill(tmp_path / "temporary", "fextask.store.merge.files", "take_in", "merge", backup)
    assert any(path.parent.name.startswith(".draft-") for path in holding(tmp_path, b"Unmistakable"))
    erase(db, zoe.uuid)
    assert holding(tmp_path, b"Unmistakable") == []


def test_a_killed_export_is_swept_at_the_next_start(db, fextask, tmp_path):
    play(db, protocol({"trials": 2}), who=[enrolled(db, "Unmistakable")])
    out = tmp_path / "elsewhere" / "shared"
    kill(tmp_path / "temporary", "fextask.exports.replacing", "swapped_in", "export", "-o", out)
    assert holding(out, b"Unmistakable")
    fextask("child", "list")
    assert list(out.iterdir()) == []


def test_what_an_earlier_version_left_is_swept_and_the_users_own_folders_stay(db, fextask, tmp_path):
    left = [tmp_path / ".incoming-k2j_9xq1", tmp_path / ".draft-0a1b2c3d", tmp_path / "out" / ".draft-0a1b2c3d"]
    own = [tmp_path / ".draft-letters", tmp_path / "out" / ".draft-letters"]
    for folder in (*left, *own):
        folder.mkdir(parents=True)
        (folder / "file").write_text("a name")
    fextask("export", "-o", tmp_path / "out")
    assert [folder for folder in (*left, *own) if folder.exists()] == own


def test_a_folder_that_another_program_is_using_is_left_alone(db, tmp_path):
    with scratch_folder(tmp_path) as folder:
        subprocess.run([sys.executable, "-m", "fextask", "child", "list"], check=True, capture_output=True)
        assert sweep(tmp_path) == [] and folder.is_dir()
    assert not folder.exists()


def test_an_erasure_takes_the_outcome_names_that_only_that_child_had(db, fextask, tmp_path):
    zoe, ben = enrolled(db, "zoe"), enrolled(db, "ben")
    for child, name in ((zoe, "Unmistakable tantrums"), (zoe, "Reading"), (ben, "Reading")):
        add_outcome(db, child, name, 1, date(2025, 1, 1))
        set_direction(db, name, "lower")
    fextask("backup", backup := tmp_path / "backup.db")
    fextask("child", "erase", "zoe", "--yes")
    for command in ("merge", "restore"):
        assert directions(db) == {"reading": "lower"} and b"nmistakable" not in on_disk(db.path)
        fextask(command, backup)
    assert directions(db) == {"reading": "lower"} and b"nmistakable" not in on_disk(db.path)


@pytest.mark.linux("files' permissions")
def test_only_their_owner_can_read_records_reports_and_exports(db, fextask, tmp_path):
    play(db, protocol({"trials": 2}), who=[enrolled(db, "anna", "Anna")])
    (out := tmp_path / "out").mkdir()
    earlier = os.umask(0o022)
    try:
        fextask("child", "export", "anna", "-o", out / "family")
        fextask("report", "anna", "-o", out / "report.html")
        fextask("export", "--format", "bids", "-o", out / "study")
    finally:
        os.umask(earlier)
    assert {path.stat().st_mode & 0o777 for path in out.rglob("*") if path.is_file()} == {0o600}
