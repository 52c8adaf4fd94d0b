"""What holds for every form of the console, tried with real keys in Chromium. The tests find the forms themselves."""

import html
import mimetypes
import re
from datetime import date, timedelta

import pytest
import wtforms
from flask import Flask, render_template_string
from jinja2 import FunctionLoader
from playwright.sync_api import expect

from fextask.children import goals, notes, outcomes
from fextask.children.courses.files import copy_course, own_path
from fextask.children.details import find_child, usual_settings
from fextask.console.courses.course_form import VisitForm
from fextask.console.server import create_app
from fextask.console.sessions.board_game_rules import RulesForm
from fextask.console.sessions.witch_protocol_form import WitchProtocolForm
from fextask.console.state import Console
from fextask.console.web import forms
from fextask.store.people import erasure
from fextask.store.people.identity import settle_children
from fextask.studies.blinding import set_assessor_mode
from fextask.tasks.protocols import save_protocol
from tests.support import ROOT
from tests.support.courses import on_course
from tests.support.playing import enrolled, play, protocol
from tests.support.studying import locked_study, sql
from tests.support.therapist import at_the_console, chromium

pytestmark = pytest.mark.linux("Debian's Chromium")
TEMPLATES = ROOT / "fextask" / "console" / "templates"
FIELDS = ":is(textarea, select, input:not([type=hidden], [type=password], [type=file]))"
CAN_BE_FILLED = re.compile(r'f\.(?!token|table)\w+\(|{% include|<select|<textarea|<input(?! type="hidden")')
LATER_FORM = """{% extends "base.html" %}{% import "fields.html" as f with context %}{% block content %}
<form method="post">{{ f.token() }}{{ f.field(form.weight) }}<input type="password" name="word" aria-label="Word">
<label><input type="radio" name="hand" value="left" checked>Left</label>
<label><input type="radio" name="hand" value="right">Right</label><button>Save</button></form>{% endblock %}"""


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def state(db, tmp_path):
    return Console(db.path, tmp_path / "example.db", idle_s=600)


@pytest.fixture
def app(state):
    """Each form that it shows says where in the templates it is written."""
    app = create_app(state)
    app.jinja_env.loader = FunctionLoader(marked)
    return app


@pytest.fixture
def she(browser, app):
    with at_the_console(browser, app) as she:
        yield she


@pytest.fixture
def anna(db):
    return enrolled(db, "C01", "Anna O'Neill", date(2020, 3, 14))


@pytest.fixture
def caseload(db, anna):
    """One of everything that a form depends on."""
    play(db, protocol({"trials": 1}), who=[anna])
    notes.add_note(db, anna, "Likes the frog")
    goals.save_goal(db, anna, "Dressing", dict.fromkeys(goals.LEVELS, "with help"))
    outcomes.add_outcome(db, anna, "brief-p", 71, date.today())
    locked_study(db, [anna])
    copy_course("weekly", own_path("mine"))
    on_course(db, enrolled(db, "C04"), "A")
    for code in ("C02", "C03"):
        sql(
            db.path, "UPDATE child_edits SET value = 'twin' WHERE field = 'code' AND child = ?", enrolled(db, code).uuid
        )
    with db.writing() as connection:
        settle_children(connection)  # as a merge does, when two laptops have given the same ID
    with Flask(__name__).test_request_context():
        save_protocol("hats", WitchProtocolForm(purpose="training", figures="fex", response="cauldron").settings())


def marked(name):
    source = (TEMPLATES / name).read_text("utf-8")
    return re.sub("<form", lambda found: f'<form data-source="{place_of(name, found)}"', source)


def place_of(name, found):
    line = found.string.count("\n", 0, found.start()) + 1
    return f"{name}:{line}"


def forms_in_the_templates():
    """Those with more than a button."""
    return {
        place_of(path.relative_to(TEMPLATES).as_posix(), found)
        for path in TEMPLATES.rglob("*.html")
        for found in re.finditer("<form.*?</form>", path.read_text("utf-8"), re.DOTALL)
        if CAN_BE_FILLED.search(found[0])
    }


def pages_with_forms(she):
    """Follow every link, and return enough pages to show each form that was met."""
    wanted, paths, met, chosen = forms_in_the_templates(), ["/"], set(), []
    child = re.search(r'/children/([\w-]{36})/">C04', she.page.request.get("/").text())[1]
    # Buttons lead to these, and no link.
    paths += [f"/class/{page}?child={child}" for page in ("consent", "course", "reports", "term")]
    for path in paths:  # it grows as it is read
        text = she.page.request.get(path).text()
        shown = set(re.findall('data-source="([^"]+)"', text)) & wanted
        if shown - met:
            chosen.append(path)
            met |= shown
        for link in re.findall(r'<a [^>]*href="(/[^".#]*)["#]', text):  # one with a dot is a download
            if html.unescape(link) not in paths:
                paths.append(html.unescape(link))
    return chosen


def preview_an_import(she, tmp_path):
    (tmp_path / "class.csv").write_text("ID,Name\nC77,Cleo Marsh\n")
    she.page.goto("/data")
    she.page.locator("[action^='/import'] [type=file]").set_input_files(tmp_path / "class.csv")
    with she.page.expect_navigation():
        she.page.get_by_role("button", name="Preview").click()


def lock(she, state):
    """The open page is made to ask at once, and not in three seconds."""
    state.unlocked_until = 0
    with she.page.expect_navigation(url=re.compile("/unlock"), timeout=60_000):
        she.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")


def unlock(she):
    she.type("PIN", "4711")
    with she.page.expect_navigation():
        she.page.keyboard.press("Enter")


def type_over(field, text):
    field.select_text()
    field.press_sequentially(text)


def change_every_field(page):
    page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
    for number, field in enumerate(page.locator(f"main form {FIELDS}").all()):
        kind = field.evaluate("field => field.type")
        if kind in ("checkbox", "radio"):
            field.press("Space")
        elif kind == "select-one":
            field.press("ArrowDown" if field.evaluate("list => list.selectedIndex == 0") else "ArrowUp")
        else:
            type_over(field, f"zq~{number}")


def what_is_filled_in(page):
    read = "fields => fields.map(field => [field.name, field.value, field.checked])"
    return page.locator(f"main form {FIELDS}").evaluate_all(read)


def sources_shown(page):
    return set(page.locator("form").evaluate_all("forms => forms.map(form => form.dataset.source)"))


def held_in_memory(state):
    return repr((state.unsaved.drafts, state.unsaved.held_pages))


@pytest.mark.slow
def test_every_form_keeps_its_typing_through_the_lock(she, state, caseload, tmp_path):
    page, reached = she.page, set()

    def try_this_page():
        change_every_field(page)
        typed, address = what_is_filled_in(page), page.url
        reached.update(sources_shown(page))
        lock(she, state)
        reached.update(sources_shown(page))
        assert "zq~" not in page.content() + page.request.get(address).text()
        unlock(she)
        assert (page.url, what_is_filled_in(page)) == (address, typed)

    for path in pages_with_forms(she):
        page.goto(path)
        try_this_page()
    preview_an_import(she, tmp_path)
    try_this_page()

    assert len(forms_in_the_templates()) > 20
    assert forms_in_the_templates() - reached == set(), "Add what these forms need to the fixture `caseload`."
    assert page.evaluate("localStorage.length + sessionStorage.length") == 0
    assert "zq~" not in str(page.context.cookies())
    assert not [path for path in tmp_path.rglob("*") if path.is_file() and b"zq~" in path.read_bytes()]


def test_a_form_that_is_added_later_is_covered_without_asking(browser, state):
    class LaterForm(forms.Form):
        weight = wtforms.IntegerField("Weight")

    app = create_app(state)
    app.add_url_rule("/later", "later", lambda: render_template_string(LATER_FORM, form=LaterForm()))
    with at_the_console(browser, app) as she:
        she.page.goto("/later")
        for label in ("Weight", "Word"):
            type_over(she.page.get_by_label(label), f"3,5 {label}")
        she.tick("Right")
        lock(she, state)
        unlock(she)
        expect(she.page.get_by_label("Weight")).to_have_value("3,5 Weight")
        expect(she.page.get_by_label("Right")).to_be_checked()
        assert "3,5 Word" not in held_in_memory(state)


def test_typing_shows_for_no_other_child_nor_an_assessor_and_goes_with_an_erasure(she, state, db, anna, tmp_path):
    ben, page = enrolled(db, "C02", "Ben"), she.page
    for path, label, text in (
        (f"/children/{anna.uuid}/consent", "Version of the form", "zq~anna"),
        (f"/children/{ben.uuid}/notes", "New note", "zq~ben"),
        ("/", "Name or ID", "O'Nei"),
        (f"/children/{ben.uuid}/", "The other child's ID", "C01"),
    ):
        page.goto(path)
        page.evaluate("document.querySelectorAll('details').forEach(fold => fold.open = true)")
        type_over(page.get_by_label(label), text)
        page.evaluate("sending")
    preview_an_import(she, tmp_path)
    assert all(text in held_in_memory(state) for text in ("zq~anna", "zq~ben", "O'Nei", "C01", "Cleo"))

    assert "zq~" not in page.request.get(f"/children/{ben.uuid}/consent").text()
    set_assessor_mode(db, True)
    assert "zq~" not in page.request.get(f"/children/{anna.uuid}/consent").text()
    set_assessor_mode(db, False)

    erasure.erase(db, anna.uuid)  # as a merge or a command would, without telling the console
    page.goto(f"/children/{ben.uuid}/notes")
    expect(page.get_by_label("New note")).to_have_value("zq~ben")
    assert not [text for text in ("zq~anna", "O'Nei", "C01", "Cleo") if text in held_in_memory(state)]


def test_typing_for_one_study_comes_back_to_that_study_and_no_other(she, state, db, anna):
    locked_study(db, [anna])
    she.page.goto("/ethics?study=")
    she.type("Institution", "zq~clinic")
    lock(she, state)
    unlock(she)
    expect(she.page.get_by_role("link", name="Children in no study")).to_have_attribute("aria-current", "page")
    expect(she.page.get_by_label("Institution", exact=True)).to_have_value("zq~clinic")
    she.go("link", "The study trial")
    expect(she.page.get_by_label("Institution", exact=True)).to_have_value("")


def test_a_password_inside_a_servers_address_is_not_kept(she, state):
    she.page.goto("/study/laptops")
    type_over(she.page.get_by_label("Address"), "postgresql://jo:sesame@localhost/pool")
    she.page.evaluate("sending")
    assert "postgres" not in held_in_memory(state)


def test_a_preview_is_confirmed_after_the_lock(she, state, db, tmp_path):
    preview_an_import(she, tmp_path)
    lock(she, state)
    unlock(she)
    she.go("button", "Confirm the import")
    assert find_child(db, "C77").name == "Cleo Marsh" and "Cleo" not in held_in_memory(state)


def test_a_draft_goes_when_it_is_saved_or_discarded_and_stays_when_it_is_refused(she, state):
    she.page.goto("/protocols")
    she.tick("Cover the dice")
    she.type("Name", "no good!")
    she.go("button", "Save the protocol")
    lock(she, state)
    unlock(she)
    she.reads("It is not saved yet")
    she.look()
    expect(she.page.get_by_label("Cover the dice")).not_to_be_checked()
    she.type("Name", "open-dice")
    she.go("button", "Save the protocol")
    she.reads('"open-dice" is saved')
    she.misses("It is not saved yet")

    she.tick("Green die")
    she.page.evaluate("sending")
    she.page.reload()
    she.page.get_by_role("link", name="Discard it").click()
    expect(she.page.get_by_label("Green die")).not_to_be_checked()
    she.page.evaluate("sending")
    she.page.reload()
    she.misses("It is not saved yet")


def test_a_form_that_the_lock_turns_away_keeps_its_typing(she, state, anna):
    she.page.route("**/status", lambda route: route.fulfill(json={"locked": False}))  # it has not asked yet
    she.page.goto(f"/children/{anna.uuid}/notes")
    she.type("New note", "Likes the frog")
    state.unlocked_until = 0
    she.go("button", "Add the note")
    unlock(she)
    expect(she.page.get_by_label("New note")).to_have_value("Likes the frog")


def declared_number_fields():
    numbers = (wtforms.IntegerField, wtforms.FloatField, wtforms.DecimalField)
    return {
        name
        for form in [*forms.Form.__subclasses__(), *RulesForm.__subclasses__(), VisitForm]
        if form.__module__.startswith("fextask.")
        for name, field in vars(form).items()
        if issubclass(getattr(field, "field_class", object), numbers)
    } - {"page"}  # the caseload's buttons send that one


@pytest.mark.slow
def test_no_number_box_reads_a_comma_or_a_slash_as_other_digits(she, caseload, monkeypatch):
    page, read, tried, validate = she.page, {}, set(), forms.Form.validate

    def validate_and_save_nothing(form):
        validate(form)
        read.update({field.name: field.process_errors or field.data for field in form})
        return False

    monkeypatch.setattr(forms.Form, "validate", validate_and_save_nothing)
    for path in pages_with_forms(she):
        page.goto(path)
        for box in page.locator("main :is([type=number], [inputmode])").all():
            name, whole = box.get_attribute("name"), box.get_attribute("inputmode") == "numeric"
            tried.add(name.rpartition("-")[2])  # in a list of rows, it begins with its row
            for keys in ("3,5", "4/5", "1,250"):
                type_over(box, keys)
                with page.expect_navigation():
                    box.press("Enter")
                if keys == "3,5" and not whole:
                    assert read[name] == 3.5, (path, name)
                else:
                    expect(box).to_have_value(keys)
                    expect(box).to_have_accessible_description(re.compile("Write .* such as"))
    assert tried == declared_number_fields()
    assert not [path.name for path in TEMPLATES.rglob("*.html") if re.search("type=.?number", path.read_text("utf-8"))]


def test_a_number_with_a_comma_is_stored_and_shown_as_it_was_meant(she, db, anna):
    she.page.goto(f"/children/{anna.uuid}/accommodations")
    type_over(she.page.get_by_label("Multiply deadlines by"), "1,5")
    she.go("button", "Save")
    assert usual_settings(find_child(db, "C01")).accommodations.deadline_factor == 1.5
    she.page.goto(f"/children/{anna.uuid}/notes")
    she.type("What was measured", "steps")
    type_over(she.page.get_by_label("Value"), "123456,75")
    she.go("button", "Add the outcome")
    she.reads("123456.75")


def test_the_phase_that_she_chooses_brings_its_own_first_day(she, db, anna):
    play(db, protocol({"trials": 1}, purpose="assessment"), who=[anna])
    she.page.goto(f"/children/{anna.uuid}/notes")
    for phase, day in (("baseline", date.today()), ("treatment", date.today() + timedelta(1))):
        she.choose("Phase", phase)
        expect(she.page.get_by_label("From")).to_have_value(str(day))
    she.look()
    she.type("From", "2026-01-05")
    she.choose("Phase", "baseline")
    expect(she.page.get_by_label("From")).to_have_value("2026-01-05")


@pytest.fixture
def registry_calls_everything_plain_text(monkeypatch):
    mimetypes.init()
    for ending in (".js", ".css"):
        monkeypatch.setitem(mimetypes.types_map, ending, "text/plain")


def test_the_page_locks_whatever_windows_calls_a_script(registry_calls_everything_plain_text, she, state, anna):
    assert mimetypes.guess_type("lock.js")[0] == "text/plain"
    assert she.page.request.get("/static/console.css").headers["content-type"].startswith("text/css")
    she.page.goto("/")
    state.unlocked_until = 0
    expect(she.page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=30_000)


def test_without_its_script_a_page_hides_itself_and_says_why(she, anna):
    name, notice = she.page.get_by_text("Anna O'Neill"), she.page.get_by_text("allow JavaScript")
    let_time_pass = "document.getAnimations().forEach(animation => animation.finish())"
    she.page.goto("/")
    she.page.evaluate(let_time_pass)
    expect(name).to_be_visible()
    expect(notice).to_be_hidden()

    she.page.route("**/lock.js", lambda route: route.abort())
    she.page.reload()
    she.page.evaluate(let_time_pass)
    expect(name).to_be_hidden()
    expect(notice).to_be_visible()
    she.look()
