"""A child's care as the therapist meets it: phases marked by hand, resuming, and the settings of table games."""

import re
from datetime import date, timedelta

import pytest

from fextask.children import goals
from fextask.children.details import save_settings
from fextask.children.phase_marks import phase_marks
from fextask.errors import FextaskError
from fextask.play.records import Accommodations, Input, Press, Settings
from fextask.play.simulated import tap
from fextask.results.loading import load_sessions
from fextask.sessions.booking import book_resume
from fextask.sessions.caseload import attention
from fextask.sessions.levels import next_level
from fextask.sessions.phases import mark_phase
from fextask.stages.virtual.stage import VirtualStage
from fextask.stats.care_phases import CarePhase
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import exclude
from fextask.tasks.protocols import load_protocol
from tests.support.console import opened
from tests.support.courses import given, on_course
from tests.support.playing import Scripted, enrolled, play, protocol
from tests.support.studying import days_ago

STOP = [Press(100, "ctrl+q")]


@pytest.fixture
def anna(db):
    return enrolled(db, "anna")


@pytest.fixture
def browser(db):
    return opened(db.path)


@pytest.fixture
def player(monkeypatch):
    """Plays whatever a command starts."""
    scripted = Scripted()
    monkeypatch.setattr(
        "fextask.stages.window.stage.open_stage", lambda language, _: VirtualStage(scripted).open(language)
    )
    return scripted


def says_no():
    return Scripted({"assent": lambda scene: [tap(scene, "home", 900)]})


def mark_as_offered(browser, child):
    """Send the form as it opens."""
    link = f"/children/{child.uuid}/notes"
    page = browser.get(link).text
    phase = re.search(r'name="phase".*?<option[^>]* selected[^>]* value="([^"]+)"', page, re.DOTALL)[1]
    browser.post(link, form="phase", phase=phase, start=re.search(r'name="start"[^>]* value="([^"]+)"', page)[1])


def phases_of(db, child):
    return load_sessions(db, Selection([child.uuid]))["phase"].tolist()


def test_treatment_marked_straight_after_the_last_baseline_leaves_that_days_baselines(db, browser, anna):
    given(db, anna, "A", ago=9)
    mark_phase(db, anna.uuid, days_ago(9), CarePhase.FAMILIARISATION)
    given(db, anna, "PP", ago=3)
    mark_as_offered(browser, anna)
    given(db, anna, "PSN", ago=0)
    mark_as_offered(browser, anna)
    assert phases_of(db, anna) == ["familiarisation", *["baseline"] * 5]
    assert phase_marks(db)[anna.uuid][-1] == (str(date.today() + timedelta(1)), "treatment")


@pytest.mark.parametrize(
    ("later", "starts_ago"),
    [
        ([], 0),
        ([("T", 0)], 0),
        ([("TTTP", 5), ("T", 0)], 5),  # she forgot to mark it
        ([("PT", 5)], 4),  # a fourth baseline, and then the first training
    ],
)
def test_treatment_is_offered_from_its_first_session_or_else_today(db, browser, anna, later, starts_ago):
    given(db, anna, "A", ago=20)
    mark_phase(db, anna.uuid, days_ago(12), CarePhase.BASELINE)
    for letters, ago in [("PPPSN", 12), *later]:
        given(db, anna, letters, ago)
    mark_as_offered(browser, anna)
    assert phase_marks(db)[anna.uuid][-1] == (str(days_ago(starts_ago)), "treatment")


def test_without_a_day_a_phase_starts_on_the_suggested_one(db, anna):
    given(db, anna, "PPP", ago=0)
    for phase in (CarePhase.BASELINE, CarePhase.TREATMENT):
        mark_phase(db, anna.uuid, None, phase)
    assert phases_of(db, anna) == ["baseline"] * 3


@pytest.mark.parametrize("day", ["2062-01-05", "1926-01-05", "0206-01-05", str(date.today() + timedelta(365))])
def test_a_slip_in_the_year_is_refused_wherever_a_day_is_typed(db, browser, anna, fextask, day):
    goals.save_goal(db, anna, "Dressing", dict.fromkeys(goals.LEVELS, "with help"))
    base, goal = f"/children/{anna.uuid}", goals.goals_of(db, anna.uuid)[0]
    for answer in (
        browser.post(f"{base}/notes", form="phase", phase="treatment", start=day),
        browser.post(f"{base}/notes", form="outcome", outcome="brief-p", value="71", on=day, better=""),
        browser.post(f"{base}/goals/{goal.key}", form="rate", level="0", on=day),
    ):
        assert re.search(f'class="fault"[^>]*>The date {day} .* Check its year', answer.text)
    assert "Check its year" in fextask("phase", "anna", "treatment", "--from", day, refused=True)
    assert not phase_marks(db) and not goals.goals_of(db, anna.uuid)[0].ratings


def test_the_whole_course_can_be_marked_ahead_and_any_mark_can_be_removed(db, anna, fextask):
    day = date.today() + timedelta(weeks=10)
    assert fextask("phase", "anna", "follow-up", "--from", day) == f"{day}  follow-up\n"
    assert fextask("phase", "anna", "none", "--from", "2062-01-05") == f"{day}  follow-up\n"


@pytest.mark.parametrize(
    "second_try",
    [says_no, lambda: Scripted({"move": STOP}), lambda: Scripted({("move", 1): [], "move": STOP})],
    ids=["the child says no", "stopped at once", "stopped after a time-out"],
)
def test_a_half_played_session_is_resumed_after_a_start_that_came_to_nothing(
    db, browser, anna, fextask, player, second_try
):
    probe = load_protocol("witch-probe")
    _, half_played = play(db, probe, Scripted({("move", 4): STOP}), [anna])
    play(db, probe, second_try(), [anna])
    page = browser.get(f"/children/{anna.uuid}/").text
    assert f'action="/children/{anna.uuid}/sessions/{half_played}"' in page and "Resume it" in page
    fextask("run", "witch-probe", "--child", "anna", "--resume")
    assert load_sessions(db, Selection(sessions=[half_played]))["status"].tolist() == ["complete"]


def test_a_session_without_answers_is_resumed_if_no_half_played_one_is_waiting(db, anna):
    plan = protocol({"trials": 3})
    play(db, plan, Scripted({("move", 2): STOP}), [anna])
    play(db, plan, who=[anna])
    _, refused = play(db, plan, says_no(), [anna])
    assert book_resume(db, plan.name, [anna]).session.uuid == refused

    _, spoilt = play(db, plan, Scripted({("move", 2): STOP}), [anna])
    exclude(db, spoilt, 1, "fire alarm")
    _, refused = play(db, plan, says_no(), [anna])
    assert book_resume(db, plan.name, [anna]).session.uuid == refused


def test_training_goes_on_from_the_resumed_session_and_not_from_the_refused_one(db, anna):
    coach, ben = load_protocol("witch-coach"), enrolled(db, "ben")
    for child in (anna, ben):
        play(db, coach, Scripted({("move", 3): STOP}), [child])
    play(db, coach, says_no(), [anna])
    for child in (anna, ben):
        play(db, coach, who=[child], resume=True)
    assert next_level(db, anna, coach) == next_level(db, ben, coach) > 1


@pytest.fixture
def booked(db, anna, monkeypatch):
    """The settings of each session that a command was about to give. Anna and Ben have saved ones."""
    found = []

    def conduct(db, booking, stage):
        found.append(booking.session.settings)
        raise FextaskError("far enough")

    monkeypatch.setattr("fextask.sessions.conducting.conduct", conduct)
    save_settings(db, anna, Settings("de", Input.TOUCH, accommodations=Accommodations(True, deadline_factor=2)))
    save_settings(db, enrolled(db, "ben"), Settings(accommodations=Accommodations(repeat_filter_ms=800)))
    return found


@pytest.mark.parametrize("game", ["witch", "soup"])
def test_a_table_game_has_every_players_accommodations(booked, browser, fextask, monkeypatch, game):
    commands = []
    monkeypatch.setattr("fextask.console.state.Console.start", lambda _, arguments: commands.append(arguments))
    as_it_opens = {"game": game, "players": "2", "way": "turns", "figures": "witch", "children": "anna, ben"}
    browser.post("/games", **as_it_opens)
    browser.post("/games", **as_it_opens, language="en", input="mouse")
    for command in commands:
        fextask(*command, refused=True)
    of_both = Accommodations(large_targets=True, repeat_filter_ms=800, deadline_factor=2)
    assert booked == [Settings("de", Input.TOUCH, "", of_both), Settings("en", Input.MOUSE, "", of_both)]


def test_a_session_without_an_answer_leaves_the_child_due(db):
    anna = enrolled(db, "anna")
    on_course(db, anna)
    play(db, protocol({"trials": 1}, name="witch-assess"), says_no(), [anna])
    found = attention(db, [anna], date.today())[anna.uuid]
    assert (found.last_played, found.due) == (None, True)
