"""One child goes to a colleague, and perhaps comes back."""

import shutil
from datetime import date
from itertools import count

import pytest

from fextask.children.consent import record_consent
from fextask.children.details import add_child, find_child, save_settings
from fextask.children.outcomes import set_direction
from fextask.errors import FextaskError
from fextask.play.records import Scope, Settings, Status
from fextask.sessions.tickets.collecting import collect
from fextask.store.database import Database
from fextask.store.people.children import edit_child
from fextask.store.people.entries import change_entries, entries_on
from tests.support.laptops import children, stopping
from tests.support.playing import enrolled, play, protocol
from tests.support.sealing import unsealed
from tests.support.studying import give, locked_study, on_disk, records, sql
from tests.support.tickets import PRACTICE, Tablet, in_days, issue, results_file

pytestmark = pytest.mark.usefixtures("quick_seal")
SHORT = protocol({"trials": 3, "response": "cauldron"})


@pytest.fixture
def colleague(tmp_path, empty_database):
    with Database(shutil.copy(empty_database, tmp_path / "colleague.db"), write=True) as database:
        yield database


@pytest.fixture
def anna(db):
    child = enrolled(db, "anna", "Annabel Quist", date(2020, 3, 14))
    play(db, SHORT, who=[child])
    change_entries(db, child.uuid, [], [("note", "Likes the toad.")])
    return child


@pytest.fixture
def hand_over(fextask, tmp_path):
    """Returns the file, and what taking it in printed."""
    numbers = count()

    def hand(source, target, code="anna"):
        fextask("child", "handover", code, "-o", file := tmp_path / f"{next(numbers)}.age", "--db", source.path)
        return file, fextask("merge", file, "--db", target.path)

    return hand


def notes(db, child):
    return [entry.text for entry in entries_on(db, child.uuid, "note")]


def test_all_of_the_child_arrives_and_a_second_time_changes_nothing(db, colleague, anna, hand_over, fextask):
    fextask("level", "anna", 7)
    fextask("outcome", "add", "anna", "reading", 5)
    edit_child(db, anna.uuid, {"class_name": "1a"})
    goal = '{"title": "Waits", "levels": ["a", "b", "c", "d", "e"]}'
    change_entries(db, anna.uuid, [], [("decision:2026-07-01", "continue"), ("goal:1", goal)])
    issue(db, anna, PRACTICE)

    file, said = hand_over(db, colleague)
    assert '"anna" was handed over to you, with 1 session, 1 goal, 1 note and 1 ticket.' in said
    assert records(colleague.path) == records(db.path)
    assert "7" in fextask("level", "anna", "--db", colleague.path)
    assert "already here" in fextask("merge", file, "--db", colleague.path)
    assert records(colleague.path) == records(db.path)
    assert "is a handover" in fextask("restore", file, "--anyway", refused=True)


def test_the_colleague_is_told_of_a_language_that_they_lack(db, colleague, anna, hand_over):
    save_settings(db, anna, Settings("fr"))
    assert 'Their language, "fr", is not on this computer' in hand_over(db, colleague)[1]


def test_every_edit_of_a_field_travels_and_not_only_the_latest(db, colleague, anna, hand_over):
    for value in ("first", "second"):
        edit_child(db, anna.uuid, {"any field": value})
    hand_over(db, colleague)
    query = "SELECT value FROM child_edits WHERE field = 'any field' ORDER BY at"
    assert sql(colleague.path, query) == [("first",), ("second",)]


def test_the_file_holds_nothing_of_any_other_child(db, colleague, anna, hand_over, fextask, tmp_path):
    ben, gone = enrolled(db, "ben-4417", "Benedikt Oyelaran"), enrolled(db, "gone-9921")
    locked_study(db, [anna, ben, gone])
    give(db, anna, "pre")
    bens = give(db, ben, "pre")
    for_two = protocol({"trials": 2, "response": "cauldron"}, name="together", table={"players": 2, "way": "turns"})
    shared = [play(db, for_two, who=[anna, other])[1] for other in (ben, gone, None)]
    ticket = issue(db, ben, PRACTICE)
    fextask("outcome", "add", "ben-4417", "stammering", 3)
    set_direction(db, "stammering", "lower")
    change_entries(db, ben.uuid, [], [("note", "Bites.")])
    (removed,) = entries_on(db, ben.uuid, "note")
    change_entries(db, ben.uuid, [removed])
    edit_child(db, anna.uuid, {"name": "Benedikt Oyelaran"})  # typed on the wrong page
    edit_child(db, anna.uuid, {"name": "Annabel Quist"})
    twins = [add_child(db, code).uuid for code in ("twin-1", "twin-2")]
    fextask("child", "link", "twin-1", "twin-2", "--yes")
    fextask("child", "erase", "gone-9921", "--yes")

    file, said = hand_over(db, colleague)
    assert "leaves out 3 games" in said
    assert 'in the study "trial"' in said
    (opened := tmp_path / "opened.db").write_bytes(content := unsealed(file.read_bytes()))
    assert b"Annabel Quist" in content
    others = [ben.uuid, gone.uuid, *twins, bens, ticket.id, removed.uuid, "ben-4417", "Benedikt", "stammering"]
    assert [text for text in others if text.encode() in content] == []
    assert sql(opened, "SELECT * FROM laptop") == [("kind of copy", "handover")]
    for table in ("audit_log", "erasures", "erased_enrolments", "removals", "links"):
        assert sql(opened, f"SELECT * FROM {table}") == []
    sessions = [uuid for (uuid,) in sql(opened, "SELECT uuid FROM sessions")]
    assert len(sessions) == 2
    assert set(sessions).isdisjoint(shared)
    assert sql(opened, "SELECT value FROM enrolments WHERE field = 'arm'") == [("training",)]
    assert "in a study" in fextask("child", "remove", "anna", "--yes", refused=True)


def test_personal_rows_stay_out_of_a_study_file(db, colleague, anna, hand_over, fextask, tmp_path):
    locked_study(db, [anna])
    edit_child(db, anna.uuid, {"class_name": "Hedgehogs"})
    change_entries(db, anna.uuid, [], [("decision:2026-07-01", "continue")])
    hand_over(db, colleague)
    fextask("study", "pack", "-o", tmp_path / "study.db", "--db", colleague.path)
    assert sql(tmp_path / "study.db", "SELECT code FROM children") == [("anna",)]
    assert sql(tmp_path / "study.db", "SELECT * FROM personal") == []


def test_the_colleague_collects_the_childs_tickets_and_no_others(db, colleague, anna, hand_over):
    tickets, tablet = [issue(db, child, PRACTICE) for child in (anna, enrolled(db, "ben"))], Tablet()
    hand_over(db, colleague)
    for ticket in tickets:
        tablet.play(ticket, in_days(0))
    collect(colleague, "results.txt", results_file(tablet))
    assert sql(colleague.path, "SELECT ticket FROM journals") == [(tickets[0].id,)]


def test_the_colleague_resumes_a_stopped_session_and_hands_it_back(db, colleague, anna, hand_over):
    plan = protocol({"trials": 4, "response": "two-step"}, name="longer")
    _, session = play(db, plan, stopping(2), [anna])
    assert "1 stopped session can be resumed here" in hand_over(db, colleague)[1]
    assert play(colleague, plan, who=[anna], resume=True)[1] == session
    assert "resumed in two copies" not in hand_over(colleague, db)[1]
    assert sql(db.path, "SELECT status FROM sessions WHERE uuid = ?", session) == [(Status.COMPLETE,)]
    assert records(colleague.path) == records(db.path)


@pytest.mark.slow
def test_a_session_that_was_stopped_long_ago_is_said_not_to_resume(db, colleague, anna, hand_over):
    plan = protocol({"trials": 4, "response": "two-step"}, name="longer")
    play(db, plan, stopping(2), [anna])
    sql(db.path, "UPDATE sessions SET started_at = '2025-01-06T09:00:00.000000+00:00'")
    assert "1 stopped session can be resumed only on the laptop that gave it" in hand_over(db, colleague)[1]
    with pytest.raises(FextaskError, match="no unfinished"):
        play(colleague, plan, who=[anna], resume=True)


def test_a_child_comes_back_out_of_the_archive_with_the_colleagues_edits(db, colleague, anna, hand_over, fextask):
    change_entries(db, anna.uuid, [], [("note", "Wrong child.")])
    first, _ = hand_over(db, colleague)
    edit_child(db, anna.uuid, {"archived": True})
    liked, wrong = entries_on(colleague, anna.uuid, "note")
    change_entries(colleague, anna.uuid, [liked], [("note", "Loves the toad.")])
    change_entries(colleague, anna.uuid, [wrong])
    record_consent(colleague, anna, [], [Scope.RESEARCH], date.today(), "1")

    fextask("merge", first)
    assert find_child(db, "anna").archived
    assert "withdrawn for: research" in hand_over(colleague, db)[1]
    assert not find_child(db, "anna").archived
    fextask("merge", first)
    assert notes(db, anna) == ["Loves the toad."]
    assert b"Wrong child" not in on_disk(db.path)


@pytest.mark.slow
def test_an_archived_child_arrives_on_the_caseload(db, colleague, anna, hand_over):
    edit_child(db, anna.uuid, {"archived": True})
    hand_over(db, colleague)
    assert not find_child(colleague, "anna").archived


def test_the_colleagues_own_child_and_outcomes_are_left_alone(db, colleague, anna, hand_over, fextask):
    theirs = enrolled(colleague, "anna", "Another Anna")
    fextask("outcome", "add", "anna", "reading", 5, "--db", colleague.path)
    set_direction(colleague, "reading", "higher")
    fextask("outcome", "add", "anna", "reading", 9)
    set_direction(db, "reading", "lower")
    assert '2 records have the ID "anna"' in hand_over(db, colleague)[1]
    assert notes(colleague, theirs) == []
    assert sql(colleague.path, "SELECT better FROM outcome_directions") == [("higher",)]


def test_a_child_who_was_erased_does_not_come_back(db, colleague, anna, hand_over, fextask):
    locked_study(db, [anna])
    file, _ = hand_over(db, colleague)
    fextask("child", "erase", "anna", "--yes", "--db", colleague.path)
    assert "was not taken in" in fextask("merge", file, "--db", colleague.path)
    assert b"Annabel" not in on_disk(colleague.path)


def test_removing_ones_own_copy_spares_the_colleagues(db, colleague, anna, hand_over, fextask, tmp_path):
    assert "has not been handed over" in fextask("child", "remove", "anna", "--yes", refused=True)
    hand_over(db, colleague)
    play(db, SHORT, who=[anna])
    assert "in no handover" in fextask("child", "remove", "anna", "--yes", refused=True)
    hand_over(db, colleague)
    edit_child(db, anna.uuid, {"archived": True})
    assert "--yes" in fextask("child", "remove", "anna", refused=True)
    fextask("child", "remove", "anna", "--yes")
    assert b"Annabel" not in on_disk(db.path)

    fextask("backup", tmp_path / "afterwards.db")
    fextask("merge", tmp_path / "afterwards.db", "--db", colleague.path)
    assert "1 new child and 2 sessions" in hand_over(colleague, db)[1]


def test_an_erasure_reaches_the_colleague_only_after_a_warning_to_each(
    db, colleague, anna, hand_over, fextask, tmp_path
):
    enrolled(db, "ben")
    hand_over(db, colleague)
    assert "spreads to a colleague's copy" in fextask("child", "erase", "anna", refused=True)
    fextask("child", "erase", "anna", "--yes")
    hand_over(db, colleague, "ben")
    fextask("backup", later := tmp_path / "afterwards.db")
    assert 'has erased "anna", whom you took over' in fextask("merge", later, "--db", colleague.path, refused=True)
    assert children(fextask, "--db", colleague.path) == ["anna", "ben"]
    fextask("child", "erase", "anna", "--yes", "--db", colleague.path)
    fextask("merge", later, "--db", colleague.path)


@pytest.mark.slow
def test_the_colleagues_erasure_reaches_the_copy_that_stayed(db, colleague, anna, hand_over, fextask):
    hand_over(db, colleague)
    fextask("child", "erase", "anna", "--yes", "--db", colleague.path)
    assert "1 child erased" in fextask("merge", colleague.path)


@pytest.mark.slow
def test_a_sync_gives_the_same_warning(db, colleague, anna, hand_over, fextask, postgres):
    url = postgres.url(postgres.new_database())
    hand_over(db, colleague)
    fextask("child", "erase", "anna", "--yes")
    fextask("sync", url)
    assert "whom you took over" in fextask("sync", url, "--db", colleague.path, refused=True)
    assert children(fextask, "--db", colleague.path) == ["anna"]


@pytest.mark.slow
def test_an_assessor_neither_gives_nor_takes_one(db, colleague, anna, hand_over, fextask, tmp_path):
    file, _ = hand_over(db, colleague)
    fextask("study", "assessor", "on")
    assert "assessor's mode" in fextask("child", "handover", "anna", "-o", tmp_path / "blind.age", refused=True)
    assert "assessor's mode" in fextask("merge", file, refused=True)


def test_a_handover_that_fails_is_not_recorded(db, anna, fextask, tmp_path, monkeypatch):
    before = records(db.path)
    assert "already exists" in fextask("child", "handover", "anna", "-o", db.path, refused=True)
    monkeypatch.delenv("FEXTASK_PASSPHRASE")
    assert "needs a passphrase" in fextask("child", "handover", "anna", "-o", tmp_path / "a.age", refused=True)
    assert records(db.path) == before
    assert not (tmp_path / "a.age").exists()
