"""What was corrected or removed on one laptop stays so after a merge or a restore."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
import time_machine

from fextask.children import goals, notes, outcomes
from fextask.children.details import add_child
from fextask.children.outcome_queries import directions
from fextask.store.database import Database
from tests.support.console import opened
from tests.support.playing import enrolled
from tests.support.studying import on_disk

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


def test_a_reworded_goal_keeps_its_place(db):
    anna, levels = add_child(db, "anna"), dict.fromkeys(goals.LEVELS, "with help")
    for title in ("first", "second"):
        goals.save_goal(db, anna, title, levels)
    for title in ("reworded", "reworded again"):
        goals.save_goal(db, anna, title, levels, goals.goals_of(db, anna.uuid)[0])
    assert [goal.title for goal in goals.goals_of(db, anna.uuid)] == ["reworded again", "second"]


@pytest.mark.parametrize(("chosen", "joined"), [("", True), ("higher", True), ("lower", False)])
def test_an_outcome_that_is_respelled_as_another_leaves_its_direction_alone(db, chosen, joined):
    anna, ben = add_child(db, "anna"), add_child(db, "ben")
    outcomes.add_outcome(db, anna, "Raeding", 3, date(2025, 1, 1))
    outcomes.add_outcome(db, ben, "Reading", 4, date(2025, 1, 1))
    outcomes.set_direction(db, "Reading", "higher")
    page = opened(db.path).post(f"/children/{anna.uuid}/outcomes/0", name="reading", better=chosen).text
    assert directions(db)["reading"] == "higher"
    assert ("value renamed" in page or "values renamed" in page, "higher is better. If this is" in page) == (
        joined,
        not joined,
    )


def test_a_withdrawal_before_its_consent_is_refused_beside_its_date(db):
    anna = enrolled(db, "anna")
    page = opened(db.path).post(f"/children/{anna.uuid}/consent", tasks="on", day="2025-01-05", version="1").text
    assert "cannot have been withdrawn on 2025-01-05" in page and 'value="2025-01-05"' in page
