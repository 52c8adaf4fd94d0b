"""Sessions under a wrong clock, and sessions that are played on another day than they were begun."""

import shutil
from datetime import UTC, date, datetime, timedelta

import pytest
import time_machine

import fextask as package
from fextask.children.phase_marks import mark_phase
from fextask.play.records import Press, Settings
from fextask.play.simulated import tap
from fextask.sessions.request import SessionRequest, book_request
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol
from tests.databases.make import FOLDER
from tests.support.console import opened
from tests.support.playing import Scripted, child, enrolled, play, protocol, trials
from tests.support.studying import days_ago, give, locked_study, sql, write_plan

CLIMB = protocol({"trials": 6, "adaptive": {"stages": [{}], "steps": 20}}, purpose="training")
PROBE = protocol({"trials": 12, "response": "cauldron"}, purpose="assessment")
WRONG = [datetime(2001, 1, 1, tzinfo=UTC), datetime.now(UTC) + timedelta(days=3650)]


def ago(days):
    return time_machine.travel(timedelta(days=-days))


@pytest.fixture
def anna(db):
    return enrolled(db, "anna", None, date(2020, 3, 14))


@pytest.mark.parametrize("linked", [True, False], ids=["", "as schema 0001 stored it"])
@pytest.mark.parametrize("wrong", WRONG, ids=["past", "future"])
def test_the_level_carries_through_a_misdated_session_and_beyond(db, anna, wrong, linked):
    sessions = [play(db, CLIMB, who=[anna])[1]]
    with time_machine.travel(wrong):
        sessions += [play(db, CLIMB, who=[anna])[1] for _ in range(2)]
    if not linked:
        sql(db.path, "UPDATE seats SET previous = NULL")
    sessions += [play(db, CLIMB, who=[anna])[1] for _ in range(2)]
    assert [trials(db, each, "level")[0] for each in sessions] == [1, 2, 4, 6, 8]  # 6 x 0.22 x 1.5 = 1.98 a session


@pytest.mark.parametrize("wrong", WRONG, ids=["past", "future"])
def test_a_misdated_session_is_flagged_has_no_age_and_decides_nothing(db, anna, wrong, fextask, tmp_path):
    mark_phase(db, anna.uuid, days_ago(30), CarePhase.BASELINE)
    mark_phase(db, anna.uuid, days_ago(5), CarePhase.TREATMENT)
    for clock, player in (
        (ago(20), child()),
        (time_machine.travel(wrong), child(0)),
        (ago(10), child()),
        (ago(0), child()),
    ):
        with clock:
            play(db, PROBE, player, [anna])
    fextask("merge", db.path, "--db", tmp_path / "lead.db")
    for tables in (package.load(db.path), package.load(tmp_path / "lead.db")):
        sessions = tables["sessions"].merge(tables["scores"].query("measure == 'ability'"))
        assert sessions["sequence"].tolist() == [1, 2, 3, 4]
        assert sessions["started"][1].startswith(str(wrong.astimezone().year))
        assert sessions["flag"].str.contains("clock_suspect", na=False).tolist() == [False, True, False, False]
        assert sessions["age_months"].isna().tolist() == [False, True, False, False]
        assert tables["changes"][["sessions_before", "sessions_after", "verdict"]].to_numpy().tolist() == [
            [2, 1, "unclear"]
        ]
    fextask("report", "anna", "-o", tmp_path / "report.html")
    report = (tmp_path / "report.html").read_text("utf-8")
    assert "1 session whose date is in doubt" in report and f" {wrong.year}" not in report.split("</style>")[1]


def test_a_clock_that_is_some_weeks_slow_flags_both_sessions_since_either_may_be_wrong(db, anna):
    for days in (60, 10, 45, 0):
        with ago(days):
            play(db, PROBE, who=[anna])
    sessions = package.load(db.path)["sessions"]
    assert [each[:10] for each in sessions["started"]] == [str(days_ago(days)) for days in (60, 10, 45, 0)]
    assert sessions["clock_suspect"].tolist() == [0, 1, 1, 0]


@pytest.mark.parametrize(
    "clock", [*WRONG, timedelta(days=-30), timedelta(days=200)], ids=["past", "future", "slow", "fine"]
)
def test_the_adult_is_warned_before_the_session(db, anna, clock):
    play(db, PROBE, who=[anna])
    with time_machine.travel(clock):
        _, remarks = book_request(db, SessionRequest(PROBE, ["anna"], Settings()))
        page = opened(db.path).get(f"/children/{anna.uuid}/").text
    assert {"Check the date" in text for text in (" ".join(remarks), page)} == {clock != timedelta(days=200)}


def test_a_visit_that_is_declined_and_played_later_is_dated_by_when_it_was_played(db, exported, tmp_path):
    with ago(20):
        anna = enrolled(db, "anna", None, date(2020, 3, 14))
        locked_study(db, [anna], began=4)
        declining = Scripted({"assent": lambda scene: [tap(scene, "home", 900)]})
        give(db, anna, "pre", who=declining)
    probe = load_protocol(str(write_plan(tmp_path).with_name("probe.toml")))
    with ago(15):
        play(db, probe, declining, [anna], resume=True)
    [before] = exported()["sessions"]
    assert before["played"] == before["started"]
    play(db, probe, who=[anna], resume=True)

    files = exported()
    [session], visit = files["sessions"], files["visits"][0]
    assert (session["started"], session["played"][:10]) == (before["started"], str(date.today()))
    assert (visit["date"], visit["played"]) == (str(date.today()),) * 2
    assert [row["detail"] for row in files["deviations"] if row["kind"] == "outside_window"] == ["20 day(s) late"]
    assert exported("--shift-dates")["sessions"][0]["played"][:10] < str(date.today())
    assert exported("--shift-dates")["visits"][0]["played"] < str(date.today())


def test_a_resumed_session_has_the_age_at_which_it_was_played(db, anna, exported):
    with time_machine.travel(datetime(2024, 3, 10, 12, tzinfo=UTC)):
        play(db, PROBE, Scripted({("move", 2): [Press(1, "ctrl+q")]}), [anna])
    assert exported()["sessions"][0]["age_months"] == "47"
    with time_machine.travel(datetime(2024, 5, 20, 12, tzinfo=UTC)):
        play(db, PROBE, who=[anna], resume=True)
    assert exported()["sessions"][0]["age_months"] == "50"


def test_a_session_that_was_resumed_before_the_upgrade_gets_its_day(tmp_path):
    path = shutil.copy(FOLDER / "schema-0001.db", tmp_path / "old.db")
    [(session,)] = sql(path, "SELECT uuid FROM sessions WHERE status = 'stopped'")
    for run, day in ((2, "2025-04-01"), (3, "2025-05-01")):  # nothing was played in the third
        columns = "version, device, width_px, height_px, frame_ms, sound, details, checks, blind"
        copy = f"INSERT INTO runs SELECT session, ?, ?, {columns} FROM runs WHERE session = ? AND run = 1"
        sql(path, copy, run, f"{day}T10:00:00+00:00", session)
    sql(path, "UPDATE witch_trials SET run = 2 WHERE session = ? AND trial > 3", session)
    with Database(path, write=True):
        found = sql(path, "SELECT uuid, played_at FROM sessions WHERE played_at NOT NULL")
    assert found == [(session, "2025-04-01T10:00:00+00:00")]
