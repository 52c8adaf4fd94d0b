"""Consent and study records when a laptop, a tab or an arm is out of date."""

import re
import shutil
from datetime import timedelta

import pytest
import time_machine

from fextask.children.consent import granted, record_consent
from fextask.children.details import find_child
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.studies.allocation.allocating import set_arms
from fextask.studies.enrolling import enrol, leave
from fextask.studies.leaving import Leaving
from fextask.studies.plan import locking
from tests.databases.make import FOLDER
from tests.support.console import opened
from tests.support.playing import enrolled
from tests.support.studying import days_ago, give, locked_study, sql, write_plan


@pytest.fixture
def elsewhere(tmp_path):
    return "--db", tmp_path / "other.db"


@pytest.mark.parametrize("slow", [timedelta(hours=9), timedelta(days=30)], ids=str)
def test_a_withdrawal_beats_a_grant_that_did_not_know_of_it_and_the_clash_is_reported(db, fextask, elsewhere, slow):
    with time_machine.travel(timedelta(days=-60)):
        enrolled(db, "anna")
    fextask("merge", db.path, *elsewhere)
    fextask("consent", "anna", "--grant", "research", "--form-version", "2")
    with time_machine.travel(-slow):
        fextask("consent", "anna", "--withdraw", "research", *elsewhere)
    for source, target in ((elsewhere[1], ()), (db.path, elsewhere)):
        assert 'research consent for "anna" while another withdrew it' in fextask("merge", source, *target)
        assert "research: withdrawn" in fextask("consent", "anna", *target)
    assert "withdrew" not in fextask("merge", elsewhere[1])

    with time_machine.travel(-slow):
        fextask("consent", "anna", "--grant", "research", *elsewhere)
    assert "recorded consent again" in fextask("merge", elsewhere[1])
    assert "research: granted" in fextask("consent", "anna")


def test_consent_from_before_the_upgrade_stands_as_it_did_until_it_is_withdrawn(tmp_path):
    path = shutil.copy(FOLDER / "schema-0001.db", tmp_path / "old.db")
    [(uuid,)] = sql(path, "SELECT uuid FROM children WHERE code = 'sim-001'")
    history = [("research", 0, "2025-04-01"), ("research", 1, "2099-01-01"), ("bluffing", 0, "2099-01-01")]
    for n, (scope, stands, day) in enumerate(history):
        sql(path, "INSERT INTO consents VALUES (?, ?, ?, ?, ?, ?, '1', ?)", str(n), uuid, day, scope, stands, day, day)
    with Database(path, write=True) as db:
        child = find_child(db, "sim-001")
        assert set(granted(db, child)) == {Scope.TASKS, Scope.RESEARCH}
        record_consent(db, child, [Scope.BLUFFING], [Scope.RESEARCH], None, None)
        assert set(granted(db, child)) == {Scope.TASKS, Scope.BLUFFING}


def test_a_consent_page_left_open_does_not_grant_again_what_was_withdrawn(db):
    anna, browser = enrolled(db, "anna"), opened(db.path)
    page = f"/children/{anna.uuid}/consent"
    shown = re.search(r'name="entries" type="hidden" value="(\d+)"', browser.get(page).text)[1]
    same = {"entries": shown, "day": str(days_ago(0)), "version": "1", "tasks": "on", "bluffing": "on"}
    browser.post(page, **same)
    assert "nothing was recorded" in browser.post(page, research="on", **same).text
    assert set(granted(db, anna)) == {Scope.TASKS, Scope.BLUFFING}


def test_a_visit_on_a_laptop_that_had_not_heard_of_a_withdrawal_is_a_deviation(db, fextask, elsewhere, exported):
    anna = enrolled(db, "anna")
    locked_study(db, [anna], began=7)
    give(db, anna, "pre", ago=7)
    fextask("merge", db.path, *elsewhere)
    fextask("consent", "anna", "--withdraw", "tasks", *elsewhere)
    late = give(db, anna, "play-1")
    fextask("merge", elsewhere[1])
    fextask("consent", "anna", "--grant", "tasks")
    give(db, anna, "play-2")
    assert [row["session"] for row in exported()["deviations"] if row["kind"] == "after_withdrawal"] == [late]


def test_visits_that_were_rightly_done_stay_so_when_the_arm_changes(db, exported):
    anna = enrolled(db, "anna")
    study = locked_study(db, [anna], began=14)
    give(db, anna, "play-1", ago=7)
    set_arms(db, study, {anna.uuid: "control"}, "import")
    give(db, anna, "play-2", plan=study.protocol("hard"))
    files = exported()
    assert [(row["kind"], row["visit"]) for row in files["deviations"] if row["kind"] != "before_lock"] == [
        ("reallocated", ""),
        ("wrong_protocol", "play-2"),
    ]
    assert [(row["status"], row["protocols"]) for row in files["visits"][1:3]] == [("done", "hard"), ("due", "easy")]


def test_before_allocation_the_flow_shows_pre_tests_and_leavers(db, fextask, exported, tmp_path):
    study, _ = locking.add_plan(db, write_plan(tmp_path))
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    for child in (anna, ben):
        enrol(db, study, child, "north", days_ago(1))
    give(db, anna, "pre")
    leave(db, study, ben, reason := next(iter(Leaving)), days_ago(0))
    counts = {(row["stage"], row["detail"]): row["children"] for row in exported()["flow"] if not row["group"]}
    assert (counts["visit_done", "pre"], counts["left", reason]) == ("1", "1")
    assert re.search(r"\(no arm\).*pre: done +1 ", fextask("study", "status"), re.S)


def test_the_file_that_an_assessor_is_offered_holds_no_arm_and_no_training(db, fextask, exported, elsewhere, tmp_path):
    anna = enrolled(db, "anna")
    locked_study(db, [anna], began=21)
    give(db, anna, "play-1", ago=14)
    fextask("level", "anna", 3)
    fextask("merge", db.path, *elsewhere)
    fextask("study", "assessor", "on")
    post = give(db, anna, "post")
    (file := tmp_path / "offered.db").write_bytes(
        opened(db.path).post("/study/laptops", form="pack", unsealed="on").data
    )
    assert sql(file, "SELECT uuid FROM sessions") == [(post,)]
    fields = {name for (name,) in sql(file, "SELECT field FROM enrolments UNION SELECT field FROM child_edits")}
    assert fields == {"code", "enrolled", "site", "start", "age_months"}
    fextask("merge", file, *elsewhere)
    assert [(row["visit"], row["group"]) for row in exported(*elsewhere)["sessions"]] == [
        ("play-1", "training"),
        ("post", "training"),
    ]
