"""A class's term in Chromium, from the class list to the decision.

One visit is played from its Start button. The others are filled in with one-trial stand-ins.
"""

import re
from datetime import date
from types import SimpleNamespace

import pytest
import time_machine
from playwright.sync_api import expect

from fextask.children.courses.decisions import Choice, decisions_on
from fextask.children.courses.files import load_course
from fextask.children.courses.terms import walks
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.store.database import Database
from fextask.store.people.children import select_children
from fextask.store.people.tickets import newest_tickets
from tests.support.courses import WEEKLY, AnyGame, given, next_up, on_course
from tests.support.pdf import pages
from tests.support.playing import enrolled
from tests.support.therapist import at_the_console, chromium

pytestmark = pytest.mark.linux("Debian's Chromium")
COUNT_STEPS = """for (const kind of ["click", "change"]) addEventListener(kind, () => step(), true);"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def window(monkeypatch, fextask):
    def run(database, arguments):
        fextask(f"--db={database}", *arguments)
        return SimpleNamespace(running=False, failure=lambda: None)

    monkeypatch.setattr("fextask.console.state.Job", run)
    return AnyGame(monkeypatch)


def console_for(db):
    """It is left open for the whole term."""
    app = create_app(Console(db.path, db.path.with_name("example.db"), idle_s=10**9))
    app.permanent_session_lifetime = 10**9
    return app


def press(she, name, role="button"):
    with she.page.expect_navigation(timeout=120_000):
        she.page.get_by_role(role, name=name, exact=True).click()


def for_the_class(she, action):
    press(she, "Caseload", "link")
    she.page.get_by_role("button", name="Tick all", exact=True).click()
    press(she, action)


def set_up(she, class_list):
    press(she, "Data and ethics", "link")
    she.page.locator("[action^='/import'] [type=file]").set_input_files(class_list)
    press(she, "Preview the import")
    press(she, "Confirm the import")
    for_the_class(she, "Record consent")
    for scope in ("the tasks", "play on a tablet"):
        she.page.get_by_role("button", name=f"All: {scope}").click()
    press(she, "Save")
    for_the_class(she, "Give a course")
    she.choose("Course", "with-tablet: One visit a week, and practice on a tablet")
    press(she, "Give the course")


def end_the_term(she):
    for_the_class(she, "Get reports")
    with she.page.expect_download(timeout=180_000) as reports:
        she.page.get_by_role("button", name="Download the reports").click()
    for_the_class(she, "End of term")
    she.page.get_by_role("button", name="Tick all who have finished").click()
    she.page.get_by_role("radio", name="Continue").check()
    press(she, "Record the decision")
    return reports.value.path().read_bytes()


def a_term(browser, folder, size, clock):
    """Returns how many clicks and entries it took. The last child stops coming after three visits."""
    folder.mkdir()
    rows = [f"C{number:02},Child Number{number},2b" for number in range(1, size + 1)]
    (folder / "class.csv").write_text("\n".join(["ID,Name,Class", *rows]))
    steps = []
    with Database(folder / "term.db", write=True) as db, at_the_console(browser, console_for(db)) as she:
        she.page.expose_function("step", lambda: steps.append(1))
        she.page.add_init_script(COUNT_STEPS)
        she.page.reload()
        set_up(she, folder / "class.csv")
        expect(she.page.get_by_role("button", name=re.compile("^Start C"))).to_have_count(size)
        children = select_children(db)

        def weeks_pass(first, last):
            press(she, "Lock")
            for week in range(first, last + 1):
                with db.writing():
                    for child in children if week <= 3 else children[:-1]:
                        given(db, child, WEEKLY[week - 1], ago=0)
                clock.shift(7 * 24 * 3600 * (3 if week == 4 else 1))  # two weeks of holiday
            she.page.goto("/unlock")
            she.type("PIN", "4711")
            press(she, "Unlock")

        weeks_pass(1, 6)
        for_the_class(she, "Make tickets")
        she.reads(f"Made {size - 1} tickets", f"No new ticket for C{size:02}: practice would spoil their baseline")
        assert len(pages(she.download("Download the cards").path().read_bytes())) >= (size - 1) / 2
        assert set(newest_tickets(db)) == {child.uuid for child in children[:-1]}

        weeks_pass(7, 14)
        printed = " ".join(pages(end_the_term(she)))
        assert all(f"{child.name} " in printed for child in children)
        she.reads(f"recorded for {size - 1} children", "due since")
        she.look()
        decided = [[each.choice for each in decisions_on(db, child.uuid)] for child in children]
        assert decided == [[Choice.CONTINUE]] * (size - 1) + [[]]
        now = walks(db, [child.uuid for child in children], date.today())
        assert [now[child.uuid].current.number for child in children] == [6] * (size - 1) + [4]
    return len(steps)


def test_a_small_class_goes_through_a_term(browser, tmp_path):
    with time_machine.travel(date.today()) as clock:
        assert a_term(browser, tmp_path / "class", 3, clock) < 40


@pytest.mark.slow
def test_a_term_takes_no_more_steps_for_25_children_than_for_3(browser, tmp_path):
    with time_machine.travel(date.today()) as clock:
        few, many = (a_term(browser, tmp_path / str(size), size, clock) for size in (3, 25))
    assert 20 < many <= few


def test_a_visit_is_given_from_the_caseload_and_a_stale_button_starts_nothing(browser, db, window):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    on_course(db, anna, "A"), on_course(db, ben, "A")
    with at_the_console(browser, console_for(db)) as she:
        given(db, ben, "PSN", ago=0)
        press(she, "Start ben")
        she.reads("That visit is no longer the next one")
        press(she, "Start anna")
        she.type("PIN", "4711")
        she.go("button", "Unlock")
        she.reads("Finished and saved: Short probe, Sides assessment and Span assessment.", "Caseload")
    assert (window.windows, next_up(db, anna)) == (1, (3, "PSN"))


def test_a_course_is_copied_changed_and_given_and_a_fault_loses_no_typing(browser, db, monkeypatch):
    monkeypatch.setattr("fextask.reports.course_outline.likely_minutes", lambda protocol: 10)
    anna = enrolled(db, "anna")
    with at_the_console(browser, console_for(db)) as she:
        she.page.goto("/courses/weekly")
        she.type("Name of your copy", "spring")
        press(she, "Make the copy")
        opening, added = (she.page.get_by_role("group", name=name) for name in ("Part 1", "Add a visit"))
        opening.get_by_label("Game 1").select_option(label="None")
        added.get_by_label("Name").fill("retest")
        added.get_by_label("Times").fill("3")
        added.get_by_label("Order").fill("5")
        added.get_by_label("Game 2").select_option(label="Span assessment")
        she.go("button", "Save the course")
        she.reads('the visit "retest-1" is there twice')
        added.get_by_label("Name").fill("<b>warm-up")
        press(she, "Save the course")
        she.reads("<b>warm-up", "A visit is likely to take more than 25 minutes", "no session comes before")
        first, second = load_course("spring").course.sections[:2]
        assert (first.name, first.repeat, first.protocols, second.name) == (
            "<b>warm-up",
            3,
            ("span-assess",),
            "baseline",
        )

        she.page.goto(f"/children/{anna.uuid}/course")
        she.choose("Course", "spring: One visit a week")
        she.go("button", "Give the course")
        she.page.goto("/courses/spring")
        she.page.get_by_text("Delete this course").click()
        press(she, "Delete it for good")
    assert next_up(db, anna) == (1, "N")


def test_no_decision_is_made_for_her_and_one_can_be_removed(browser, db):
    anna = enrolled(db, "anna")
    on_course(db, anna, "A", "P", "PT", "P")
    with at_the_console(browser, console_for(db)) as she:
        she.page.goto(f"/children/{anna.uuid}/term")
        she.type("Why", "Moving <i>school")
        she.go("button", "Record the decision")
        she.reads("Choose one of the three", "2 sessions before treatment against 1 since")
        she.page.get_by_role("radio", name="Stop").check()
        press(she, "Record the decision")
        she.reads(f"{date.today()}: Stop. Moving <i>school", "stopped at visit")
        press(she, f"Remove the decision of {date.today()}")
    assert decisions_on(db, anna.uuid) == []
