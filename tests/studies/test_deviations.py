"""Deviations that come of amendments, of leaving, and of games that stay on their laptop."""

import json
import re
from datetime import date

import pytest

from fextask.play.records import Press, Settings
from fextask.sessions.conducting import conduct
from fextask.sessions.request import SessionRequest, book_request
from fextask.sessions.visiting import sessions_of
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.address import parse_address
from fextask.store.database import Database
from fextask.store.merge.pool import Pool
from fextask.store.merge.sync import pooled_copy, sync
from fextask.studies.deviations import deviations
from fextask.studies.plan.stored import find_study
from fextask.tasks.protocols import load_protocol
from tests.support.playing import Scripted, child, enrolled, play
from tests.support.studying import PLAN, PROTOCOL, days_ago, give, locked_study, on_disk, sql, write_plan

STOP = {("move", 1): [Press(100, "ctrl+q")]}


def resume(db, operator=""):
    request = SessionRequest(None, ["anna"], Settings(operator=operator), resume=True, visit="play-1")
    booking, remarks = book_request(db, sessions_of(db, request, date.today())[0])
    conduct(db, booking, VirtualStage(child()).open)
    return " ".join(remarks)


def kinds(path):
    with Database(path, write=False) as db:
        return [each.kind for each in deviations(db, find_study(db, None)) if each.kind != "amendment"]


@pytest.mark.parametrize(("began", "window", "expected"), [(12, 3, ["outside_window"]), (16, 12, [])])
def test_a_resumed_visit_is_judged_by_the_amended_window(db, fextask, tmp_path, began, window, expected):
    locked_study(db, [anna := enrolled(db, "anna")], began=began)
    give(db, anna, "play-1", ago=began - 8, who=Scripted(STOP))
    fextask("backup", lead := tmp_path / "lead.db")
    amended = write_plan(tmp_path, PLAN.replace("repeat = 2", f"repeat = 2\nwindow_days = {window}"))
    fextask("study", "add", amended, "--amend", "a reason", "--db", lead)
    fextask("merge", lead)
    resume(db)
    fextask("merge", db.path, "--db", lead)
    assert kinds(db.path) == kinds(lead) == expected


@pytest.mark.parametrize(("heard", "expected"), [(True, "changed_protocol"), (False, "old_plan")])
def test_resuming_an_amended_protocol_is_a_deviation_and_keeps_the_initials(
    db, fextask, exported, tmp_path, heard, expected
):
    locked_study(db, [anna := enrolled(db, "anna")], began=8)
    give(db, anna, "play-1", who=Scripted(STOP), settings=Settings(operator="AB"))
    fextask("backup", lead := tmp_path / "lead.db")
    (tmp_path / "hard.toml").write_text(PROTOCOL.format("training", 9))
    fextask("study", "add", tmp_path / "plan.toml", "--amend", "too short", "--db", lead)
    if heard:
        fextask("merge", lead)
    assert ("finishing it is a deviation" in resume(db, "JK")) == heard
    fextask("merge", lead)
    assert kinds(db.path) == [expected] and exported()["sessions"][0]["operator"] == "AB+JK"


def test_a_visit_after_a_child_left_is_flagged_once_the_laptops_meet(db, fextask, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=15)
    fextask("backup", lead := tmp_path / "lead.db")
    fextask("study", "leave", "anna", "moved", "--date", days_ago(3), "--db", lead)
    give(db, anna, "play-1", ago=3)
    give(db, anna, "play-2")
    fextask("merge", lead)
    assert re.search(r"play-2 +after_leaving +hard, 3 day\(s\) after", fextask("study", "deviations"))
    assert kinds(db.path) == ["after_leaving"]


def table_game(db, who):
    """Stopped at once."""
    play(db, load_protocol("soup-dyad"), lambda scene: [Press(100, "ctrl+q")], who)


def test_a_game_with_someone_outside_the_study_reaches_the_lead_as_a_deviation_alone(db, fextask, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna")], began=8)
    table_game(db, [anna, None])
    table_game(db, [outsider := enrolled(db, "outsider"), anna])
    for name in ("one.db", "two.db"):
        fextask("study", "pack", "-o", tmp_path / name)
        fextask("merge", tmp_path / name, "--db", lead := tmp_path / "lead.db")
    fextask("study", "pack", "-o", tmp_path / "back.db", "--db", lead)
    fextask("merge", tmp_path / "back.db")
    assert kinds(lead) == kinds(db.path) == ["unplanned_session"] * 2
    assert not sql(lead, "SELECT * FROM sessions") and outsider.uuid.encode() not in on_disk(lead)
    fextask("child", "erase", "anna", "--yes", "--db", lead)
    assert b"kept_back" not in on_disk(lead)


def test_a_game_with_a_guest_reaches_a_pool_as_a_deviation_alone(db, postgres):
    locked_study(db, [anna := enrolled(db, "anna")], began=8)
    table_game(db, [anna, None])
    with Pool(parse_address(postgres.url(postgres.new_database())), write=True) as pool:
        for _ in range(3):
            sync(db, pool)
        with pooled_copy(pool, print) as copy:
            assert [each.kind for each in deviations(copy, find_study(copy, None))] == ["unplanned_session"]
            assert not sql(copy.path, "SELECT * FROM sessions")


def test_an_amendment_says_what_changed_from_what_to_what(db, fextask, exported, tmp_path):
    locked_study(db, [])
    text = PLAN.replace("window_days = 5", "window_days = 9").replace('"south"', '"east"').replace('"post"', '"end"')
    fextask("study", "add", write_plan(tmp_path, text), "--amend", "a flood")
    assert exported()["deviations"][0]["detail"] == (
        'sites from ["north", "south"] to ["north", "east"]; visit pre: window_days from 5 to 9; visit post removed; '
        "visit end added, from day 21. Reason: a flood"
    )


def test_a_plan_is_stored_as_the_released_version_stored_it(db, fextask, tmp_path):
    locked_study(db, [])
    (stored,) = sql(db.path, "SELECT content FROM study_plans WHERE locked")[0]
    released = {
        "format",
        "name",
        "title",
        "sites",
        "arms",
        "age_bands_months",
        "language",
        "input",
        "analysis",
        "visit",
    }
    assert set(json.loads(stored)["plan"]) == released
    assert "No change" in fextask("study", "add", write_plan(tmp_path, f'allocate_by = "child"\n{PLAN}'))
    said = fextask("study", "add", write_plan(tmp_path, f'allocate_by = "cluster"\n{PLAN}'), refused=True)
    assert 'allocate_by from "child" to "cluster"' in said
