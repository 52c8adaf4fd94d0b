"""Each mistake that a therapist can make at the console, made in Chromium and then put right.

A game runs the command that the console gave it, on a virtual stage.
"""

import re
import sys
from datetime import date, timedelta
from types import SimpleNamespace

import docx
import pytest
from playwright.sync_api import expect

from fextask.children.consent import granted
from fextask.children.details import add_child
from fextask.children.notes import notes_on
from fextask.console.jobs import Job
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.play.records import Press
from fextask.play.simulated import tap
from fextask.results.session_table import session_frame
from fextask.sessions.courses import give_to_all
from fextask.store.people.consents import consent_history
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol, save_protocol
from tests.support.pdf import pages
from tests.support.playing import Scripted, VirtualStage, enrolled, play
from tests.support.studying import locked_study, on_disk
from tests.support.therapist import at_the_console, chromium

pytestmark = pytest.mark.linux("Debian's Chromium")
IDLE_S = 600
STOP = [Press(100, "ctrl+q")]
SHORT = {"greet": False, "purpose": "assessment", "block": [{"trials": 4, "teach": "none"}]}


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def game(monkeypatch, fextask):
    """`game.player` plays whatever the console starts."""
    game = SimpleNamespace(player=Scripted())

    def run(database, arguments):
        fextask(f"--db={database}", *arguments)
        return SimpleNamespace(running=False, failure=lambda: None)

    monkeypatch.setattr("fextask.console.state.Job", run)
    monkeypatch.setattr(
        "fextask.stages.window.stage.open_stage", lambda language, _: VirtualStage(game.player).open(language)
    )
    return game


@pytest.fixture
def state(db, tmp_path):
    return Console(db.path, tmp_path / "example.db", IDLE_S)


@pytest.fixture
def she(browser, state):
    with at_the_console(browser, create_app(state)) as she:
        yield she


@pytest.fixture
def anna(db):
    return enrolled(db, "C01", "Anna O'Neill", date(2020, 3, 14))


def unlock(she):
    she.type("PIN", "4711")
    she.go("button", "Unlock")


def start(she, child, protocol):
    she.page.goto(f"/children/{child.uuid}/")
    she.page.get_by_label("Protocol", exact=True).select_option(protocol)
    she.go("button", "Start the session")
    unlock(she)


def test_a_note_is_stored_once_survives_the_lock_and_is_corrected_and_removed(she, state, db, anna):
    she.page.goto(f"/children/{anna.uuid}/notes")
    she.type("New note", "Ben's father has mvoed out")
    she.type("What was measured", "brief-p")
    she.type("Value", "71")
    she.go("button", "Add the outcome")
    expect(she.page.get_by_label("New note")).to_have_value("Ben's father has mvoed out")

    state.unlocked_until = 0
    expect(she.page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=15_000)
    assert "mvoed" not in she.page.content()
    unlock(she)
    expect(she.page.get_by_label("New note")).to_have_value("Ben's father has mvoed out")

    she.page.evaluate(
        "form => fetch('', {method: 'POST', body: new URLSearchParams([...new FormData(form), ['form', 'note']])})",
        she.page.locator("main form").first.element_handle(),
    )
    she.go("button", "Add the note")  # the second half of a double click
    assert len(notes_on(db, anna)) == 1
    expect(she.page.get_by_label("New note")).to_have_value("")

    she.go("link", "Edit or remove")
    she.page.get_by_role("textbox").fill("Ben's father has moved out")
    she.go("button", "Save the note")
    she.reads("The note is changed.", "has moved out")
    she.go("link", "Edit or remove")
    she.go("button", "Remove the note")
    she.misses("father")
    assert b"father" not in on_disk(db.path)

    she.go("link", "brief-p")
    she.type("Name", "BRIEF-P")
    she.choose("Which way is better", "Lower is better")
    she.go("button", "Save")
    she.reads("BRIEF-P lower is better")


def test_consent_says_what_was_stored_and_its_date_and_version_can_be_corrected(she, db):
    ben = add_child(db, "C02", "Ben", date(2020, 3, 14))
    she.page.goto("/")
    she.go("link", "Consent missing")
    she.go("button", "Record consent")
    she.reads("No box was ticked")
    for box in ("The tasks", "Bluffing", "Research"):
        she.tick(box)
    she.type("Date on the form", "2016-01-05")
    she.go("button", "Record consent")
    expect(she.page.get_by_role("alert")).to_contain_text('before "C02" was born')
    she.misses("Consent is recorded")
    assert not consent_history(db, ben.uuid)
    she.type("Date on the form", "2026-01-05")
    she.go("button", "Record consent")
    she.reads("Consent is recorded for")
    expect(she.page.get_by_role("alert")).to_have_count(0)

    she.go("link", "Consent")
    she.type("Date on the form", "2026-01-04")
    she.go("button", "Record consent")
    she.reads("is corrected to 2026-01-04")
    she.go("link", "Consent")
    she.go("link", "Correct")
    she.type("Version of the form", "1b")
    she.go("button", "Save the correction")
    assert {(each.day, each.form_version) for each in granted(db, ben).values()} == {("2026-01-04", "1b")}

    she.type("Version of the form", "2")
    she.tick("Research")
    she.go("button", "Record consent")
    she.reads("Consent is withdrawn for")
    assert {scope: each.form_version for scope, each in granted(db, ben).items()} == {"tasks": "2", "bluffing": "2"}
    she.go("link", "Consent")
    she.tick("Bluffing")
    she.go("button", "Record consent")
    she.reads("Consent is withdrawn for")
    she.misses("Consent is recorded")


def test_a_protocol_is_opened_changed_tried_out_and_retired(she, db, game, anna):
    she.go("link", "Protocols")
    she.type("Name", "hats")
    she.type("Trials", "120")
    she.go("button", "Save the protocol")
    she.go("link", "hats")
    she.reads("120 trials")
    she.type("Trials", "2")
    she.go("button", "Save the change")
    assert load_protocol("hats").blocks[0].trials == 2
    she.go("button", "Try it out")
    unlock(she)
    she.reads("Nothing from it is kept", "Protocol hats")
    assert game.player.scenes("move") and session_frame(db, Selection()).empty

    she.go("button", "Retire it")
    assert "hats" not in she.page.request.get(f"/children/{anna.uuid}/").text()
    she.go("button", "Bring back hats")
    assert "hats" in she.page.request.get(f"/children/{anna.uuid}/").text()


def test_a_protocol_made_in_the_example_is_not_kept(she, monkeypatch):
    monkeypatch.setattr(
        "fextask.console.children.example.fill_example", lambda db: add_child(db, "sim-001", simulated=True)
    )
    she.go("button", "See a simulated example")
    she.go("link", "Protocols")
    she.type("Name", "hats")
    she.go("button", "Save the protocol")
    she.reads("Leave the simulated example first")
    she.go("button", "Leave the example")
    she.go("link", "Protocols")
    expect(she.page.get_by_role("link", name="hats")).to_have_count(0)


def test_a_refusal_a_stop_and_a_resume_are_each_reported_as_what_they_were(she, db, game, anna):
    for name in ("first", "second"):
        save_protocol(name, SHORT)
    game.player = Scripted({"assent": lambda scene: [tap(scene, "home", 900)]})
    start(she, anna, "first")
    she.reads("The child said no")
    she.misses("finished")

    game.player = Scripted({("move", 3): STOP})
    start(she, anna, "first")
    she.reads("You stopped the session")
    game.player = Scripted()
    start(she, anna, "second")
    she.go("link", "Caseload")
    she.reads("Unfinished session")
    she.go("link", "C01")
    she.go("button", "Resume it")
    unlock(she)
    she.reads("The session is finished and saved")
    expect(she.page.get_by_role("heading", level=2).first).to_contain_text("first,")

    she.choose("How did the child take part?", "Tired or unwell")
    she.type("Remark", "a cold")
    she.go("button", "Save")
    she.go("link", "Overview")
    expect(she.page.get_by_role("row", name=re.compile("first .*complete Tired or unwell: a cold"))).to_be_visible()
    she.misses("is unfinished")


def test_resume_is_not_offered_after_a_withdrawal_even_in_a_tab_left_open(she, db, game, anna):
    save_protocol("first", SHORT)
    _, session = play(db, load_protocol("first"), Scripted({("move", 3): STOP}), [anna])
    stale = she.page.context.new_page()
    stale.goto(f"/children/{anna.uuid}/")
    she.page.goto(f"/children/{anna.uuid}/consent")
    she.tick("The tasks")
    she.go("button", "Record consent")
    she.misses("Resume")
    she.page.goto(f"/children/{anna.uuid}/sessions/{session}")
    she.misses("Resume")
    stale.get_by_role("button", name="Resume it").click()
    expect(stale.get_by_role("main")).to_contain_text("no consent")
    assert not game.player.seen


def test_a_crash_is_not_blamed_on_the_last_thing_printed(she, state, monkeypatch, anna):
    crash = "import sys; print('No sound device', file=sys.stderr); sys.exit(3)"
    monkeypatch.setattr("fextask.console.jobs.command", lambda *_: [sys.executable, "-c", crash])
    she.page.goto(f"/children/{anna.uuid}/")
    she.page.get_by_role("button", name="Start the session").click()
    expect(she.page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=15_000)
    assert isinstance(state.launch.job, Job)
    unlock(she)
    she.reads("The game closed unexpectedly")
    she.misses("sound")


def test_a_double_click_runs_the_rig_check_once(she, monkeypatch):
    runs = []
    answer = {"name": "answer", "status": "pass", "finding": "Yes.", "remedy": ""}
    monkeypatch.setattr("fextask.console.sessions.rig._run_check", lambda: runs.append(1) or [answer, answer])
    she.go("link", "Check this computer")
    form = she.page.locator("main form").first
    she.page.evaluate(
        "form => fetch('', {method: 'POST', body: new URLSearchParams(new FormData(form))})", form.element_handle()
    )
    form.get_by_role("button").click()
    she.reads("Yes.")
    assert runs == [1]


def test_a_lookalike_id_is_queried_and_a_curly_apostrophe_finds_the_child(she, anna):
    she.page.goto("/children/new")
    she.type("ID", "c01")
    she.go("button", "Add and go to consent")
    she.reads('"C01"')
    she.go("link", "Details")
    she.type("ID", "C02")
    she.go("button", "Save")
    she.misses('"C01"')
    she.go("link", "Caseload")
    she.type("Name or ID", "o\N{RIGHT SINGLE QUOTATION MARK}neill")
    she.go("button", "Search")
    she.reads("Anna O'Neill")
    she.misses("C02")


def test_a_goal_is_set_rated_wrongly_and_put_right_and_reaches_the_parents(she, anna):
    she.page.goto(f"/children/{anna.uuid}/goals")
    she.type("Goal", "Getting dressed")
    for box, reminders in zip(she.page.get_by_label("expected").all(), range(5, 0, -1), strict=True):
        box.fill(f"with {reminders} reminders")
    she.go("button", "Add the goal")
    for level in ("with 1 reminders (+2, much more than expected)", "with 3 reminders (0, as expected)"):
        she.choose("What the child does now", level)
        she.go("button", "Save the rating")
    she.go("link", "Goals")
    she.go("link", "Overview")
    report = she.download("For parents, in German, PDF")
    assert report.suggested_filename == f"C01-report-parents-de-{date.today()}.pdf"
    [page] = pages(report.path().read_bytes())
    assert "with 3 reminders (wie erwartet)" in page and "with 1" not in page and "Maschinelle Übersetzung" in page


def test_the_ethics_forms_carry_the_institution_and_have_somewhere_to_sign(she):
    she.go("link", "Data and ethics")
    she.go("link", "Open the forms")
    for typed in ("St Anne's Clinc", "St Anne's *Clinic* <b>#1"):
        she.type("Institution", typed)
        she.type("Contact", "Ana Ruiz")
        she.type("Records are kept for", "ten years")
        she.go("button", "Save the details")
    [page] = pages(she.download("Consent form, PDF").path().read_bytes())
    assert typed in page and "name signature date" in page and "**" not in page and "|" not in page
    with she.download("Information for parents and guardians, draft Word").path().open("rb") as file:
        assert typed in [each.text for each in docx.Document(file).paragraphs]


def test_a_table_game_starts_from_the_console_and_is_resumed(she, db, game, anna):
    game.player = Scripted({("dice", 2): STOP})
    she.go("link", "Table games")
    she.type("Children's IDs", "C1")
    she.tick("Show the rules first")
    she.tick("Green die")
    she.go("button", "Start the game")
    she.reads('Unknown child "C1"')
    she.type("Children's IDs", "C01")
    she.go("button", "Start the game")
    unlock(she)
    she.reads("You stopped the session")
    game.player = Scripted({("dice", 2): STOP})
    she.type("Children's IDs", "C01")
    she.go("button", "Resume their last game")
    unlock(she)
    played = session_frame(db, Selection([anna.uuid]))
    assert played[["protocol", "runs"]].to_numpy().tolist() == [["witch-play", 2]]


def test_the_caseload_and_the_study_say_who_is_due_and_when(she, db, anna):
    locked_study(db, [enrolled(db, "C02")], began=-3)
    give_to_all(db, [anna], "weekly", date.today())
    she.page.goto("/")
    she.look()
    opens = date.today() + timedelta(3)
    expect(she.page.get_by_role("row", name="C01")).to_contain_text(re.compile(r"Visit 1 of 14.*Start", re.S))
    expect(she.page.get_by_role("row", name="C02")).to_contain_text(f"Study visit pre, from {opens}")
    she.go("link", "Study")
    expect(she.page.get_by_role("row", name="C02")).to_contain_text(str(opens))


def test_a_covariate_is_corrected_and_the_wrong_file_is_not_taken_for_norms(she, anna, tmp_path):
    she.page.goto(f"/children/{anna.uuid}/")
    she.go("link", "Details")
    she.go("link", "Covariates for a study")
    for value, said in (("", "The value is empty"), ("m", "Added: sex is m."), ("f", "Changed: sex is f.")):
        she.type("What", "sex")
        she.type("Value", value)
        she.go("button", "Save")
        she.reads(said)
    she.go("button", "Remove")
    she.misses("To correct one")

    she.go("link", "Data and ethics")
    she.go("link", "Open the norms")
    (tmp_path / "class.json").write_text("{}")
    she.page.get_by_label("File of norms").set_input_files(tmp_path / "class.json")
    she.go("button", "Load the norms")
    she.reads("class.json is not a file of norms")
