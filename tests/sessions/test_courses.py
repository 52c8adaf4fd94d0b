"""Courses where they meet the rest: phases and verdicts, visits in the window, tickets, studies and other laptops."""

from datetime import date, datetime, timedelta

import pytest

from fextask.children.consent import record_consent
from fextask.children.courses.decisions import Choice, decisions_on
from fextask.children.courses.files import own_path
from fextask.children.courses.terms import go_to_visit, walk_of
from fextask.children.details import find_child
from fextask.children.phases import enter_phase, overruling_mark
from fextask.play.records import Press, Scope
from fextask.reports.progress.tablet_practice import weekly_practice
from fextask.reports.term_review import reviews
from fextask.results.loading import load_sessions
from fextask.sessions.caseload import attention
from fextask.sessions.courses import decide, give_to_all
from fextask.sessions.tickets.for_courses import issue_for_courses
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.erasure import erase
from fextask.store.played.selection import Selection
from tests.support.courses import WEEKLY, AnyGame, given, next_up, on_course
from tests.support.playing import Scripted, enrolled
from tests.support.studying import PLAN, days_ago, locked_study, on_disk

TODAY = date.today()


@pytest.fixture
def anna(db):
    return enrolled(db, "anna")


@pytest.fixture
def window(monkeypatch):
    return AnyGame(monkeypatch)


def phases(db, child):
    found = load_sessions(db, Selection([child.uuid]))["phase"].fillna("-")
    return "".join(each[0] if each != "follow-up" else "u" for each in found)


def played(db):
    return load_sessions(db, Selection())[["protocol", "status"]].to_numpy().tolist()


def test_the_course_gives_the_phases_and_the_opening_assessment_is_compared_with_the_closing_one(db, anna):
    on_course(db, anna, *WEEKLY)
    assert phases(db, anna) == "b" * (1 + 4 * 3 + 1) + "t" * (1 + 4 * 2 + 3 * 3 + 1)
    changes = {each.series.latest.protocol: each.series.change for each in reviews(db, [anna])[anna.uuid].game}
    compared = {name: (each.comparison, each.sessions_before, each.sessions_after) for name, each in changes.items()}
    assert compared["witch-assess"] == ("baseline", 1, 1) and compared["witch-probe"] == ("baseline", 5, 7)


def test_her_mark_stands_until_the_course_enters_its_next_phase_and_the_page_warns_of_it(db, anna):
    on_course(db, anna, "A", "PSN", "PSN")
    enter_phase(db, anna.uuid, days_ago(7), CarePhase.FAMILIARISATION)
    assert overruling_mark(db, anna.uuid, walk_of(db, anna, TODAY), TODAY).day == days_ago(7)
    given(db, anna, "T", ago=1)
    enter_phase(db, anna.uuid, TODAY, CarePhase.FOLLOW_UP)
    given(db, anna, "P", ago=0)
    assert phases(db, anna) == "bbbb" + "fff" + "t" + "u"


def test_a_recent_assessment_counts_towards_a_new_course_and_last_years_does_not(db, anna):
    ben = enrolled(db, "ben")
    given(db, anna, "A", ago=10), given(db, ben, "A", ago=300)
    give_to_all(db, [anna, ben], "weekly", TODAY)
    assert [next_up(db, anna), next_up(db, ben)] == [(2, "PSN"), (1, "A")]


def test_the_place_is_kept_through_a_stop_another_course_and_a_change_to_the_file(db, anna, fextask):
    fextask("course", "new", own_path("mine"))
    on_course(db, anna, *WEEKLY[:7], course="mine")
    own_path("mine").unlink()
    assert "stopped at visit 8 of 14" in fextask("course", "set", "anna", "none")
    assert not attention(db, [anna], TODAY)[anna.uuid].is_needed
    assert fextask("course", "set", "anna", "with-tablet") == (
        "anna: with-tablet, visit 8 of 14 (training-2: witch-probe, witch-coach), due\n"
    )


def test_she_sends_a_child_forwards_and_back(db, anna):
    on_course(db, anna, "A", "PSN", last_ago=14)
    go_to_visit(db, anna, "first-training", TODAY)
    given(db, anna, "PT", ago=7)
    assert next_up(db, anna) == (7, "PT")
    go_to_visit(db, anna, "opening", TODAY)
    assert next_up(db, anna) == (1, "A") and phases(db, anna) == "bbbbbt"


@pytest.mark.parametrize(
    ("choice", "course", "coming", "stopped"),
    [
        (Choice.CONTINUE, None, (6, "PT"), False),
        (Choice.CHANGE, "with-tablet", (6, "PT"), False),
        (Choice.CHANGE, None, None, True),
        (Choice.STOP, None, None, True),
    ],
)
def test_a_decision_is_kept_and_acted_on(db, anna, choice, course, coming, stopped):
    on_course(db, anna, "A", "PSN", "PT", last_ago=14)
    go_to_visit(db, anna, "closing", TODAY)
    given(db, anna, "A", ago=7)
    before = phases(db, anna)
    assert attention(db, [anna], TODAY)[anna.uuid].needs_decision
    decide(db, [anna], choice, "zq~reason", course, TODAY)
    walk = walk_of(db, anna, TODAY)
    assert (next_up(db, anna), walk.term.stopped, walk.term.course.name) == (coming, stopped, course or "weekly")
    assert [(each.choice, each.reason) for each in decisions_on(db, anna.uuid)] == [(choice, "zq~reason")]
    assert phases(db, anna) == before and not attention(db, [anna], TODAY)[anna.uuid].needs_decision


def test_the_reason_is_in_no_export_and_goes_with_an_erasure(db, anna, exported):
    on_course(db, anna, "A")
    decide(db, [anna], Choice.STOP, "zq~reason", None, TODAY)
    assert "zq~" not in str(exported())
    erase(db, anna.uuid)
    assert b"zq~" not in on_disk(db.path)


def test_visits_that_were_given_on_two_laptops_add_up(db, anna, tmp_path):
    on_course(db, anna, "A", last_ago=21)
    with Database(tmp_path / "other.db", write=True) as other:
        merge_files(other, [db.path])
        given(other, find_child(other, "anna"), "PSN", ago=14)
        given(db, anna, "PSN", ago=7)
        merge_files(db, [other.path])
    assert next_up(db, anna) == (4, "PSN")


def test_one_start_plays_a_visit_in_one_window_and_a_stop_is_carried_on(db, anna, fextask, window):
    on_course(db, anna, "A")
    stop = {("same", 3): [Press(100, "ctrl+q")]}
    window.wrapped = lambda name, child: Scripted(stop, child) if name == "sides-assess" else child
    fextask("run", "--child", "anna", "--visit", "next")
    assert played(db)[1:] == [["witch-probe", "complete"], ["sides-assess", "stopped"]] and window.windows == 1

    window.wrapped = lambda name, child: child
    fextask("run", "--child", "anna", "--visit", "next", "--resume")
    assert played(db)[2:] == [["sides-assess", "complete"], ["span-assess", "complete"]] and window.windows == 2
    assert "No visit is due" in fextask("run", "--child", "anna", "--visit", "next", refused=True)
    assert 'is "baseline-2"' in fextask("run", "--child", "anna", "--visit", "closing", refused=True)


def test_a_studys_visit_is_played_from_one_start_too_and_its_child_gets_no_course(db, anna, fextask, window):
    locked_study(db, [anna], text=PLAN.replace('["probe.toml"]', '["probe.toml", "easy.toml"]', 1))
    fextask("run", "--child", "anna", "--visit", "next")
    assert played(db) == [["probe", "complete"], ["easy", "complete"]] and window.windows == 1
    assert load_sessions(db, Selection())["visit"].tolist() == ["pre", "pre"]
    assert "A study's plan decides" in fextask("course", "set", "anna", "weekly", refused=True)


def test_tickets_go_only_to_those_whose_baseline_is_over_and_share_a_pin(db, anna):
    ben, cleo, dora, emil = (enrolled(db, code) for code in ("ben", "cleo", "dora", "emil"))
    for child in (anna, cleo, emil):
        on_course(db, child, "A", "PT", course="with-tablet")
    on_course(db, ben, "A", course="with-tablet")
    record_consent(db, cleo, [], [Scope.TABLET], None, None)
    needs = attention(db, [anna, ben], TODAY)
    assert [needs[child.uuid].needs_ticket for child in (anna, ben)] == [True, False]

    now = datetime.now().astimezone()
    [first] = issue_for_courses(db, [anna], now).issued
    outcome = issue_for_courses(db, [anna, ben, cleo, dora, emil], now)
    [second] = outcome.issued
    assert (second.child, second.ticket.pin) == (emil, first.ticket.pin)
    assert list(outcome.passed_over.values()) == [[anna], [ben], [cleo], [dora]]
    [offer] = first.ticket.offers
    assert (offer.days_a_week, offer.closes) == (3, TODAY + timedelta(weeks=8 + 4, days=-1))  # 8 visits are left
    assert not attention(db, [anna], TODAY)[anna.uuid].needs_ticket


def test_a_ticket_that_is_made_by_hand_in_the_baseline_comes_with_a_warning(db, anna):
    on_course(db, anna, "A")
    [issued] = issue_tickets(db, [anna], TicketRequest())
    assert any("The baseline is not over" in remark for remark in issued.remarks)


def test_a_child_who_stopped_coming_is_shown_as_such(db, anna):
    ben = enrolled(db, "ben")
    on_course(db, anna, "A", last_ago=35), on_course(db, ben, "A", last_ago=7)
    needs = attention(db, [anna, ben], TODAY)
    assert needs[anna.uuid].overdue_since == days_ago(28 + TODAY.weekday())
    assert (needs[ben.uuid].due, needs[ben.uuid].overdue_since) == (True, None)


def test_a_second_decision_on_one_day_replaces_the_first_and_its_reason(db, anna):
    on_course(db, anna, "A")
    decide(db, [anna], Choice.STOP, "zq~reason", None, TODAY)
    decide(db, [anna], Choice.CONTINUE, "", None, TODAY)
    assert [each.choice for each in decisions_on(db, anna.uuid)] == [Choice.CONTINUE]
    assert b"zq~" not in on_disk(db.path) and walk_of(db, anna, TODAY).is_due(TODAY)


@pytest.mark.parametrize(("choice", "course"), [(Choice.STOP, None), (Choice.CHANGE, "weekly")])
def test_practice_is_no_longer_asked_for_once_the_course_has_none(db, anna, choice, course):
    def practice():
        return bool(weekly_practice(db, anna, TODAY)), attention(db, [anna], TODAY)[anna.uuid].ticket_outlasts_course

    on_course(db, anna, "A", "PT", course="with-tablet")
    issue_for_courses(db, [anna], datetime.now().astimezone())
    assert practice() == (True, False)
    decide(db, [anna], choice, "", course, TODAY)
    assert practice() == (False, True)
    if course:
        issue_tickets(db, [anna], TicketRequest())
        assert practice() == (True, False)


def test_the_report_gives_the_decision_first_and_advises_no_more_of_a_stopped_course(db, anna, fextask, tmp_path):
    on_course(db, anna, "A", "PT")
    decide(db, [anna], Choice.STOP, "", None, TODAY)
    fextask("report", "anna", "-o", tmp_path / "anna.html")
    first_page = (tmp_path / "anna.html").read_text("utf-8").partition("In daily life")[0]
    assert ": Stop." in first_page and "Go on with" not in first_page and "Give the short probe" not in first_page


def test_continuing_a_finished_course_begins_a_second_term(db, anna):
    on_course(db, anna, "A", "PT", last_ago=14)
    go_to_visit(db, anna, "closing", TODAY)
    given(db, anna, "A", ago=7)
    decide(db, [anna], Choice.CONTINUE, "", None, TODAY)
    give_to_all(db, [anna], "with-tablet", TODAY)
    assert walk_of(db, anna, TODAY).term.label == "with-tablet, term 2"
