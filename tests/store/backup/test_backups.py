import os
import re
import sys
from pathlib import Path

import fextask as package
from fextask.store.backup.writing import back_up
from tests.support.laptops import children
from tests.support.playing import Scripted, enrolled, play, protocol


def test_a_backup_during_a_session_holds_every_trial_so_far_and_resumes(db, fextask, tmp_path):
    def copy(scene):
        fextask("backup", tmp_path / "copy.db")
        return []

    plan = protocol({"trials": 5})
    play(db, plan, Scripted({("dice", 3): copy}))
    assert "already exists" in fextask("backup", tmp_path / "copy.db", refused=True)
    fextask("restore", tmp_path / "copy.db")
    assert package.load(db.path)["witch_trials"]["trial"].tolist() == [1, 2]
    play(db, plan, resume=True)
    assert len(package.load(db.path)["witch_trials"]) == 5


def test_a_restore_keeps_what_was_there_and_revives_no_erased_child_or_withdrawn_consent(db, fextask, tmp_path):
    enrolled(db, "anna")
    enrolled(db, "ben", "Ben Unmistakable")
    back_up(db, tmp_path / "copy.db")
    before = (tmp_path / "copy.db").read_bytes()
    fextask("child", "erase", "ben", "--yes")
    fextask("consent", "anna", "--withdraw", "tasks")
    fextask("child", "add", "newer")
    kept = Path(re.search(r"kept as (.*\.db),", fextask("restore", tmp_path / "copy.db"))[1])
    assert (children(fextask), children(fextask, "--db", kept)) == (["anna"], ["anna", "newer"])
    assert "tasks: withdrawn" in fextask("consent", "anna")
    assert not any(b"Unmistakable" in path.read_bytes() for path in tmp_path.glob("test.db*") if path.is_file())
    assert (tmp_path / "copy.db").read_bytes() == before


def test_a_damaged_database_can_be_restored_and_a_bad_backup_changes_nothing(fextask, tmp_path):
    fextask("child", "add", "anna")
    fextask("backup", tmp_path / "copy.db")
    whole = (tmp_path / "copy.db").read_bytes()
    for content in (b"", b"not a database" * 99, whole[:9000]):
        (tmp_path / "bad.db").write_bytes(content)
        assert "bad.db" in fextask("restore", tmp_path / "bad.db", refused=True)
    assert children(fextask) == ["anna"]
    (tmp_path / "test.db").write_bytes(whole[:9000])
    assert "It was damaged" in fextask("restore", tmp_path / "copy.db")
    fextask("restore", tmp_path / "copy.db", "--db", tmp_path / "new machine" / "fextask.db")
    assert children(fextask) == children(fextask, "--db", tmp_path / "new machine" / "fextask.db") == ["anna"]


def test_neither_a_backup_nor_a_restored_database_is_made_in_a_private_folder(fextask, tmp_path, monkeypatch):
    """On Windows a file keeps the rights of the folder that it was made in, which would shut colleagues out."""
    modes, passed_through = {}, []
    mkdir, rename = os.mkdir, Path.rename

    def noting_mode(folder, mode=0o777):
        mkdir(folder, mode)
        modes[Path(folder)] = mode

    def noting_folder(start, end):
        if start.parent in modes:
            passed_through.append(modes[start.parent])
        return rename(start, end)

    fextask("child", "add", "anna")
    monkeypatch.setattr(os, "mkdir", noting_mode)
    monkeypatch.setattr(Path, "rename", noting_folder)
    fextask("backup", tmp_path / "copy.db")
    fextask("restore", tmp_path / "copy.db", "--db", tmp_path / "new.db")
    assert set(passed_through) == {0o777}
    if sys.platform != "win32":  # elsewhere a file has rights of its own
        assert {(tmp_path / name).stat().st_mode & 0o777 for name in ("copy.db", "new.db")} == {0o600}


def test_a_withdrawal_outlives_a_restore_from_before_the_child_was_registered(db, fextask, tmp_path):
    back_up(db, tmp_path / "empty.db")
    enrolled(db, "anna")
    back_up(db, tmp_path / "granted.db")
    fextask("consent", "anna", "--withdraw", "research")
    for name in ("empty.db", "granted.db"):
        fextask("restore", tmp_path / name)
    standing = [line.split()[1] for line in fextask("consent", "anna").splitlines()]
    assert standing == ["granted", "granted", "withdrawn", "granted"]
