"""What was corrected or removed on one laptop stays so after a merge or a restore."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from fextask.casework import goals, notes
from fextask.casework.children import add_child
from fextask.store.database import Database
from tests.studying import on_disk
from tests.test_study_console import opened

WRONG, RIGHT = "Meant for the Okafors", "Likes the frog"


@pytest.fixture
def noted(db, fextask, tmp_path):
    """A child with two notes, and a backup that holds both."""
    anna = add_child(db, "anna")
    for text in (RIGHT, WRONG):
        notes.add_note(db, anna, text)
    fextask("backup", tmp_path / "before.db")
    notes.remove_note(db, anna, next(each for each in notes.notes_on(db, anna) if each.text == WRONG))
    return anna, tmp_path / "before.db"


def texts(db, child):
    return [each.text for each in notes.notes_on(db, child)]


@pytest.mark.parametrize("command", ["merge", "restore"])
def test_a_removed_note_does_not_come_back_from_a_backup(db, fextask, noted, command):
    anna, backup = noted
    db.close()
    fextask(command, backup)
    with Database(db.path, write=False) as after:
        assert texts(after, anna) == [RIGHT]
    assert WRONG.encode() not in on_disk(db.path)


def test_a_merge_removes_its_text_from_the_other_laptop(db, fextask, noted, tmp_path):
    anna, backup = noted
    other = tmp_path / "other" / "other.db"
    fextask("merge", backup, "--db", other)
    assert WRONG.encode() in on_disk(other)
    fextask("merge", db.path, "--db", other)
    with Database(other, write=False) as there:
        assert texts(there, anna) == [RIGHT]
    assert WRONG.encode() not in on_disk(other)


def test_the_familys_record_has_the_goals_and_not_the_removed_note(db, fextask, noted, tmp_path):
    goals.save_goal(db, noted[0], "Getting dressed", dict.fromkeys(goals.LEVELS, "with help"))
    fextask("child", "export", "anna", "-o", tmp_path / "family")
    record = "".join(each.read_text("utf-8") for each in (tmp_path / "family").rglob("*.*"))
    assert RIGHT in record and "Getting dressed" in record and WRONG not in record


@pytest.mark.linux("a time zone that can be set")
def test_a_note_is_dated_by_the_clock_in_the_room(db):
    anna = add_child(db, "anna")
    with time_machine.travel(datetime(2031, 3, 4, 20, 30, tzinfo=ZoneInfo("America/Los_Angeles"))):
        notes.add_note(db, anna, RIGHT)
        assert "2031-03-04" in opened(db.path).get(f"/children/{anna.uuid}/notes").text
