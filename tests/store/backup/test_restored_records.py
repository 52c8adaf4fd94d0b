"""A restore gives back what the backup held, apart from erasures, withdrawals and removed notes."""

import sqlite3
from contextlib import closing
from datetime import date, datetime

import pytest
import time_machine

from fextask.children import goals, notes
from fextask.children.consent import record_consent, withdrawn_since
from fextask.children.covariates import covariates_of
from fextask.children.details import add_child
from fextask.errors import StoreError
from fextask.files.protocols import bring_back, named_protocols, retire, retired_protocols
from fextask.play.records import Scope
from fextask.store.backup import swapping
from fextask.store.database import Database
from fextask.store.laptop import ASSESSOR, INSTITUTION, SCREEN, laptop_value, set_laptop_value
from fextask.store.people.erased_ids import erased_on
from fextask.tasks.protocols import save_protocol
from tests.support.laptops import children, stopping
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import sql

DAY = date(2025, 3, 4)


def write_everything(db, fextask, child, text, level):
    """Adds a note, a goal with a rating and a covariate, or edits them."""
    for note in notes.notes_on(db, child):
        notes.edit_note(db, child, note, text)
    if not notes.notes_on(db, child):
        notes.add_note(db, child, text)
    earlier = next(iter(goals.goals_of(db, child.uuid)), None)
    goals.save_goal(db, child, text, dict.fromkeys(goals.LEVELS, "with help"), earlier)
    goals.rate_goal(db, child, goals.goals_of(db, child.uuid)[0], DAY, level)
    fextask("covariate", "set", child.code, "diagnosis", text)


def everything(db, child):
    return (
        [note.text for note in notes.notes_on(db, child)],
        [(goal.title, [rating.level for rating in goal.ratings]) for goal in goals.goals_of(db, child.uuid)],
        covariates_of(db, child),
    )


def written(text, level):
    return [text], [(text, [level])], {"diagnosis": text}


@pytest.fixture
def anna(db, fextask):
    child = enrolled(db, "anna")
    write_everything(db, fextask, child, "first", 1)
    fextask("backup", db.path.with_name("backup.db"))
    return child


@pytest.fixture
def backup(db, anna):
    return db.path.with_name("backup.db")


def test_edits_are_taken_back_by_a_restore_and_made_again_by_its_undoing(db, fextask, anna, backup):
    write_everything(db, fextask, anna, "second", 2)
    assert "entries would go back: anna." in fextask("restore", backup, "--dry-run")
    said = fextask("restore", backup)
    assert "stay removed" not in said
    assert all(f"1 new or changed {kind}" in said for kind in ("note", "goal", "rating", "covariate"))
    assert everything(db, anna) == written("first", 1)
    fextask("restore", "--undo")
    assert everything(db, anna) == written("second", 2)


def test_an_edit_after_a_restore_does_not_empty_the_copy_that_undoes_it(db, fextask, anna, backup):
    fextask("restore", backup)
    write_everything(db, fextask, anna, "second", 2)
    fextask("restore", "--undo", "--yes")
    assert everything(db, anna) == written("first", 1)


def test_a_removed_goal_and_covariate_come_back_and_a_removed_note_is_named(db, fextask, anna, backup):
    written_on = notes.notes_on(db, anna)[0].written
    write_everything(db, fextask, anna, "second", 2)
    notes.remove_note(db, anna, notes.notes_on(db, anna)[0])
    goals.remove_goal(db, anna, goals.goals_of(db, anna.uuid)[0])
    fextask("covariate", "remove", "anna", "diagnosis")
    named = f"stay removed: anna ({written_on.day} {written_on:%b %Y})."
    assert named in fextask("restore", backup, "--dry-run") and named in fextask("restore", backup)
    assert everything(db, anna) == ([], *written("first", 1)[1:])


def test_edits_and_removals_that_schema_0003_stored_are_told_apart(db, fextask, anna, tmp_path):
    """It kept only the UUID of an edited or a removed row."""
    notes.add_note(db, anna, "meant for another child")
    fextask("backup", both := tmp_path / "both.db")
    notes.remove_note(db, anna, notes.notes_on(db, anna)[0])
    write_everything(db, fextask, anna, "second", 2)
    sql(db.path, "DELETE FROM removals WHERE entry LIKE 'note:%'")
    for _ in range(2):
        assert "stay removed: anna" in fextask("restore", both)
        assert everything(db, anna) == written("first", 1)


def test_a_new_note_is_not_taken_for_a_removed_one_when_the_clock_is_behind(db, fextask, tmp_path):
    anna = add_child(db, "anna")
    with time_machine.travel(datetime(2040, 1, 1).astimezone(), tick=False):
        notes.add_note(db, anna, "kept")
    notes.add_note(db, anna, "removed")
    notes.remove_note(db, anna, notes.notes_on(db, anna)[0])
    notes.add_note(db, anna, "new")
    fextask("merge", db.path, "--db", tmp_path / "other.db")
    assert sorted(sql(tmp_path / "other.db", "SELECT value FROM personal")) == [("kept",), ("new",)]


def test_erasures_and_withdrawals_are_named(db, fextask, tmp_path):
    for code in ("anna", "ben", "cleo"):
        enrolled(db, code)
    fextask("backup", backup := tmp_path / "backup.db")
    fextask("child", "erase", "ben", "--yes")
    fextask("consent", "cleo", "--withdraw", "research")
    said = fextask("restore", backup)
    assert "not brought back: ben." in said and "stays withdrawn: cleo (research)." in said
    assert erased_on(db, "ben") == date.today() and erased_on(db, "anna") is None


def test_a_withdrawal_outlives_its_child_being_restored_away_and_listed_again(db, fextask, tmp_path):
    fextask("backup", empty := tmp_path / "empty.db")
    record_consent(db, enrolled(db, "anna"), [], [Scope.RESEARCH], None, None)
    fextask("restore", empty)
    assert withdrawn_since(db, add_child(db, "anna"), list(Scope), DAY) == [Scope.RESEARCH]


def test_the_institution_comes_back_and_this_computers_screen_stays(db, fextask, tmp_path):
    for key, value in {INSTITUTION: '{"name": "Oak School"}', SCREEN: "1", ASSESSOR: ""}.items():
        set_laptop_value(db, key, value)
    fextask("backup", backup := tmp_path / "backup.db")
    with Database(tmp_path / "new.db", write=True) as new:
        set_laptop_value(new, SCREEN, "2")
        fextask("restore", backup, "--db", new.path)
        assert [laptop_value(new, key) for key in (INSTITUTION, SCREEN, ASSESSOR)] == [
            '{"name": "Oak School"}',
            "2",
            "",
        ]


def test_a_protocol_is_ready_or_retired_as_it_was_in_the_backup(db, fextask, tmp_path):
    def state():
        return sorted({"one", "two"} & named_protocols().keys()), list(retired_protocols())

    for name in ("one", "two"):
        save_protocol(name, {"block": [{"trials": 2}]})
    retire("two")
    fextask("backup", backup := tmp_path / "backup.db")
    retire("one")
    bring_back("two")
    fextask("restore", backup)
    assert state() == (["one"], ["two"])
    fextask("restore", "--undo")
    assert state() == (["two"], ["one"])


@pytest.mark.parametrize("step", ["read_contents", "write_copy"])
def test_a_withdrawal_that_is_recorded_during_a_restore_stands(db, fextask, anna, backup, monkeypatch, step):
    usual = getattr(swapping, step)

    def withdrawing_meanwhile(*arguments):
        done = usual(*arguments)
        record_consent(db, anna, [], [Scope.RESEARCH], None, None)
        return done

    with monkeypatch.context() as patch:
        patch.setattr(swapping, step, withdrawing_meanwhile)
        with pytest.raises(StoreError, match="nothing was restored"):
            swapping.restore(db.path, backup)
    assert "research: withdrawn" in fextask("consent", "anna")
    assert "stays withdrawn: anna (research)" in fextask("restore", backup)


def test_undoing_shows_later_work_first(db, fextask, anna, backup):
    play(db, plan := protocol({"trials": 5}), stopping(2), who=[anna])
    fextask("backup", stopped := backup.with_name("stopped.db"))
    fextask("restore", stopped)
    play(db, plan, who=[anna], resume=True)
    enrolled(db, "ben")
    assert "take away: 1 child; 1 session's later part." in fextask("restore", "--undo", refused=True)
    assert "would go: ben." in fextask("restore", "--undo", "--dry-run")
    assert children(fextask) == ["anna", "ben"]
    fextask("restore", "--undo", "--yes")
    assert children(fextask) == ["anna"]


def test_no_backup_is_written_of_a_database_with_any_page_zeroed(db, fextask, anna, tmp_path):
    play(db, protocol(*[{"trials": 1, "name": f"block {number} " + "x" * 30} for number in range(60)]), who=[anna])
    db.unwrapped("VACUUM")
    [(size,)] = db.unwrapped("PRAGMA page_size")
    db.close()
    whole = db.path.read_bytes()
    with closing(sqlite3.connect(db.path)) as connection:
        kinds = dict(connection.execute("SELECT pagetype, max(pageno) FROM dbstat GROUP BY pagetype"))
    assert kinds.keys() == {"internal", "leaf", "overflow"}
    for page in kinds.values():
        db.path.write_bytes(whole[: (page - 1) * size] + bytes(size) + whole[page * size :])
        assert "is damaged" in fextask("backup", tmp_path / "bad.db", refused=True)
        assert not (tmp_path / "bad.db").exists()


@pytest.mark.parametrize("command", ["restore", "merge"])
@pytest.mark.parametrize("missing_bytes", [1, 100, 4096])
def test_a_backup_that_is_cut_short_is_refused(db, fextask, backup, command, missing_bytes):
    backup.write_bytes(backup.read_bytes()[:-missing_bytes])
    assert "damaged or cut short" in fextask(command, backup, refused=True)
