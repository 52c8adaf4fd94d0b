"""What the caseload says of play on a tablet, and how collected sessions count."""

from datetime import date, datetime, timedelta

import pytest

from fextask.children.consent import record_consent
from fextask.play.records import Scope
from fextask.results.loading import load_sessions
from fextask.sessions.caseload import attention
from fextask.sessions.courses import give_to_all
from fextask.sessions.tablet_practice import tablet_practice
from fextask.sessions.tickets.collecting import collect
from fextask.store.laptop import ASSESSOR, set_laptop_value
from fextask.store.played.selection import Selection
from tests.support.playing import Scripted, play, protocol
from tests.support.studying import PLAN, days_ago, locked_study
from tests.support.tickets import Tablet, consenting_child, issue, results_file

TRAINING = protocol({"trials": 2}, name="witch-coach", purpose="training")


def moment(ago):
    return (datetime.now() - timedelta(days=ago)).astimezone()


def practised(db, code, issued_ago, played_ago=(), weeks=10):
    child, tablet = consenting_child(db, code), Tablet()
    ticket = issue(db, child, TRAINING, now=moment(issued_ago), weeks=weeks, days_a_week=7)
    for ago in played_ago:
        tablet.play(ticket, moment(ago))
    if played_ago:
        collect(db, "results", results_file(tablet))
    return child


def practice_of(db, child, days_on=0):
    return tablet_practice(db, [child], date.today() + timedelta(days_on)).get(child.uuid)


def test_a_week_is_today_and_the_six_days_before(db):
    anna = practised(db, "anna", 20, (7, 6, 2))
    found = practice_of(db, anna)
    assert (found.this_week, found.last_played, found.needs_attention) == (2, days_ago(2), False)
    assert practice_of(db, anna, 4).quiet_since is None
    assert (practice_of(db, anna, 5).quiet_since, practice_of(db, anna, 5).this_week) == (days_ago(2), 0)


def test_a_child_who_never_played_is_quiet_a_week_after_the_ticket_whatever_they_do_at_the_laptop(db):
    anna = practised(db, "anna", 6)
    play(db, TRAINING, who=[anna])
    assert practice_of(db, anna).quiet_since is None and practice_of(db, anna, 1).quiet_since == days_ago(6)


@pytest.mark.parametrize(("days_on", "state"), [(6, (False, False)), (7, (True, False)), (14, (False, True))])
def test_a_ticket_is_about_to_end_and_then_has(db, days_on, state):
    anna = practised(db, "anna", 0, weeks=2)
    found = practice_of(db, anna, days_on)
    assert (found.ends_soon, found.expired) == state
    assert practice_of(db, anna, 14).quiet_since is None and practice_of(db, anna, 50) is None


def test_a_child_who_waits_for_a_studys_visit_is_not_quiet(db):
    anna, tablet = consenting_child(db), Tablet()
    locked_study(db, [anna], text=PLAN.replace("day = 7", "day = 14").replace("day = 21", "day = 40"))
    tablet.play(issue(db, anna, study=True), moment(0), with_adult=True)
    collect(db, "results", results_file(tablet))
    assert practice_of(db, anna, 20).quiet_since is None and practice_of(db, anna, 21).quiet_since == date.today()


def test_the_caseload_says_it_and_can_list_only_those_who_need_attention(db, browser):
    dora = consenting_child(db, "dora")
    assert "Practice on a tablet" not in browser.get("/").text
    children = [practised(db, "anna", 20, (1,)), practised(db, "ben", 20, (9,)), practised(db, "cleo", 20)]
    record_consent(db, children[-1], [], [Scope.TABLET], None, None)
    give_to_all(db, [*children, dora], "weekly", date.today(), starts=days_ago(-7))
    _, _, anna, ben, cleo, _ = browser.get("/").text.split("<tr")
    assert "1 in the last 7 days" in anna and "Quiet" not in anna and f"Quiet since {days_ago(9)}" in ben
    assert "Remove from the tablet" in cleo and "Quiet" not in cleo
    chosen = browser.post("/", needed="on").text
    assert [code for code in ("anna", "ben", "cleo", "dora") if f">{code}<" in chosen] == ["ben", "cleo"]
    assert "have not been sent" in chosen
    set_laptop_value(db, ASSESSOR, "on")
    assert "in the last 7 days" not in browser.get("/").text


def test_collected_training_counts_in_the_course_and_a_stopped_one_is_left_to_the_tablet(db, browser):
    anna, tablet = consenting_child(db), Tablet()
    ticket = issue(db, anna, TRAINING, now=moment(3), days_a_week=7)
    tablet.play(ticket, moment(2))
    with pytest.raises(ZeroDivisionError):  # the battery goes flat in the second trial
        tablet.play(ticket, moment(1), Scripted({("move", 2): lambda scene: 1 / 0}))
    collect(db, "results", results_file(tablet))
    sessions = load_sessions(db, Selection())
    assert sessions[["device_kind", "unsupervised", "answered"]].to_numpy().tolist() == [["ipad", 1, 1]] * 2
    assert not attention(db, [anna], date.today())[anna.uuid].unfinished
    assert "Resume" not in browser.get(f"/children/{anna.uuid}/").text
