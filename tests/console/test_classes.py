"""The pages for several children at once."""

import html
import io
import re
import zipfile
from datetime import date

import pytest

from fextask.children.consent import granted, record_consent, standing
from fextask.children.details import add_child, save_settings
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.play.records import Scope, Settings
from fextask.store.audit import latest_log
from fextask.store.people import erasure
from fextask.store.people.consents import consent_history
from fextask.studies.blinding import set_assessor_mode
from tests.support.console import NAME, hidden_fields
from tests.support.pdf import pages
from tests.support.therapist import at_the_console, chromium


@pytest.fixture
def three(db):
    return [add_child(db, "C01", NAME, date(2019, 4, 3)), add_child(db, "C02", "Bo"), add_child(db, "C03", "Cy")]


def address(page, children):
    return f"/class/{page}?" + "&".join(f"child={child.uuid}" for child in children)


def seen_on(page):
    return re.search(r'name="seen" value="([^"]*)"', page)[1]


def save(browser, children, seen=None, **fields):
    """The ticks are given as lists of children."""
    where = address("consent", children)
    ticks = {scope: [child.uuid for child in fields.pop(scope, [])] for scope in Scope}
    usual = {"day": "2025-09-01", "version": "3", "seen": seen or seen_on(browser.get(where).text)}
    return html.unescape(browser.post(where, **usual | ticks | fields).text)


def signed(db, child):
    return {scope.value: (each.day, each.form_version) for scope, each in granted(db, child).items()}


def test_a_pile_of_forms_is_recorded_with_each_rows_own_date(browser, db, three):
    ada, bo, cy = three
    said = save(browser, three, tasks=[ada, bo], tablet=[bo], **{f"day-{bo.uuid}": "2025-09-04"})
    assert "Consent is recorded for 2 children" in said
    assert signed(db, ada) == {"tasks": ("2025-09-01", "3")}
    assert signed(db, bo) == {"tasks": ("2025-09-04", "3"), "tablet": ("2025-09-04", "3")}
    assert signed(db, cy) == {}
    assert " checked" not in browser.get(address("consent", three)).text
    assert "already stood like this for C01." in save(browser, three, tasks=[ada])
    assert len(consent_history(db, ada.uuid)) == 1


def test_faults_are_shown_beside_their_rows_and_nothing_is_recorded(browser, db, three):
    ada, bo, cy = three
    days = {f"day-{ada.uuid}": "2018-01-01", f"day-{cy.uuid}": "2025-09-02"}
    said = save(browser, three, tasks=[ada, bo], **days)
    assert 'C01: The date 2018-01-01 is before "C01" was born' in said
    assert "C03: This row has a date and no tick" in said
    assert said.count(" checked") == 2 and 'value="2018-01-01"' in said
    for fields in ({"day": "2999-01-01"}, {"day": "soon"}, {"day": ""}, {"version": " "}):
        assert "Nothing was recorded for anybody" in save(browser, three, tasks=[bo], **fields)
    assert "No box was ticked" in save(browser, three)
    assert [signed(db, child) for child in three] == [{}, {}, {}]


def test_a_box_that_is_left_empty_withdraws_nothing_and_she_is_told(browser, db, three):
    ada = three[0]
    record_consent(db, ada, [Scope.TASKS, Scope.RESEARCH], [], date(2024, 9, 1), "1")
    assert "still stands for C01." in save(browser, three, tasks=[ada])
    assert signed(db, ada) == {"tasks": ("2025-09-01", "3"), "research": ("2024-09-01", "1")}


def test_a_stale_page_records_nothing_and_never_undoes_a_withdrawal(browser, db, three):
    ada, bo, _ = three
    opened = seen_on(browser.get(address("consent", three)).text)
    record_consent(db, bo, [], [Scope.TASKS], None, None)
    said = save(browser, three, opened, tasks=[ada, bo], day=str(date.today()))
    assert "C02: This child's consent was changed after the page was opened" in said
    assert f'name="tasks" value="{bo.uuid}"' not in said
    said = save(browser, three, seen_on(said), tasks=[ada, bo], day=str(date.today()))
    assert "C02: Consent for tasks was withdrawn" in said
    assert signed(db, ada) == {} and not standing(db, bo)[Scope.TASKS].granted


def test_a_tick_for_a_child_who_has_since_been_erased_is_not_dropped_in_silence(browser, db, three):
    opened = seen_on(browser.get(address("consent", three)).text)
    erasure.erase(db, three[2].uuid)
    said = save(browser, three, opened, tasks=three)
    assert "has since been erased or linked" in said and "C03" not in said
    assert signed(db, three[0]) == {}


@pytest.mark.slow
@pytest.mark.linux("Debian's Chromium")
def test_ticking_a_column_passes_over_earlier_consent_and_survives_a_change_for_another_child(db, three, tmp_path):
    ada, bo, cy = three
    record_consent(db, bo, [Scope.TASKS], [], date(2024, 9, 1), "1")
    app = create_app(Console(db.path, tmp_path / "example.db", idle_s=600))
    with chromium() as launched, at_the_console(launched, app) as she:
        she.page.goto(address("consent", three))
        she.page.get_by_role("button", name="All: the tasks").click()
        she.type("C03: date on the form", "2025-09-04")
        she.page.evaluate("sending")
        record_consent(db, ada, [], [Scope.RESEARCH], None, None)
        she.page.reload()
        she.look()
        she.go("button", "Save")
        she.reads("Consent is recorded for 2 children")
    days = [signed(db, child)["tasks"][0] for child in (ada, bo, cy)]
    assert days == [str(date.today()), "2024-09-01", "2025-09-04"]


def test_printed_on_both_sides_no_sheet_holds_two_children(browser, db, three):
    save_settings(db, three[1], Settings(language="de"))
    save_settings(db, three[2], Settings(language="cy"))
    assert 'English, since there is no page in "cy"' in html.unescape(browser.get(address("reports", three)).text)
    printed = pages(browser.post(address("reports", three[::-1]), audience="parents", ending="pdf", language="es").data)
    sheets = [front + back for front, back in zip(printed[::2], printed[1::2], strict=True)]
    assert [set(re.findall(r"C0\d", sheet)) for sheet in sheets] == [{"C01"}, {"C02"}, {"C03"}]
    assert ["Seite 1" in sheet for sheet in sheets] == [False, True, False]
    assert NAME in sheets[0]
    logged = [(each.child, each.detail) for each in latest_log(db, 20) if each.action == "report"]
    assert sorted(logged) == sorted((child.uuid, "parents") for child in three)


def test_the_zip_has_a_file_for_each_child_even_if_their_ids_look_alike(browser, db):
    children = [add_child(db, "../a/1", "Ada"), add_child(db, "A 1", "Bodo")]
    sent = browser.post(address("reports", children), audience="clinician", ending="zip", language="es")
    with zipfile.ZipFile(io.BytesIO(sent.data)) as archive:
        texts = {name.casefold(): " ".join(pages(archive.read(name))) for name in archive.namelist()}
    assert all(re.fullmatch(r"a-1-\w{8}-report-clinician-[\d-]+\.pdf", name) for name in texts)
    assert [("Ada" in text, "Bodo" in text) for text in texts.values()] == [(True, False), (False, True)]


@pytest.mark.parametrize("page", ["consent", "reports"])
def test_the_pages_ignore_unknown_children_and_are_hidden_from_assessors(browser, db, three, page):
    assert "No child is chosen" in browser.get(f"/class/{page}?child=nobody").text
    set_assessor_mode(db, True)
    assert browser.get(address(page, three), follow_redirects=False).location == "/study/"


def test_the_teachers_pages_come_in_the_language_that_she_chooses(browser, db, three):
    printed = pages(browser.post(address("reports", three), audience="teacher", ending="pdf", language="de").data)
    assert ["Für die Lehrkraft" in page for page in printed] == [True, False] * 3


def test_an_import_leads_to_its_class_and_the_class_shows_on_the_childs_pages_and_under_tablets(browser, db):
    ada = add_child(db, "C01", "Ada", class_name="1 <a>")
    preview = browser.post("/import/preview", table=(io.BytesIO(b"ID\nC02\nC03\n"), "list.csv"), class_name="2b").text
    after = browser.post("/import/confirm", **hidden_fields(preview), class_name="2b", form="confirm")
    assert (after.request.path, after.request.args["class_name"]) == ("/", "2b")
    tablets = browser.get("/tablets/?class_name=2+B").text
    assert set(re.findall(r">(C0\d)<", tablets)) == {"C02", "C03"}
    assert "class 1 &lt;a&gt;" in browser.get(f"/children/{ada.uuid}/").text
    assert "ID C01 · class 2b" in browser.post(f"/children/{ada.uuid}/edit", code="C01", class_name="2 B").text
