"""The page Tablets: from ticking children to their cards, and from a tablet's file to their sessions."""

import html
import io
import re
from datetime import date, datetime, timedelta

import pytest
from playwright.sync_api import expect

from fextask.children.consent import record_consent
from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.play.records import Scope
from fextask.reports import ticket_cards
from fextask.sessions.tickets.address import player_address
from fextask.sessions.tickets.in_words import picture_in_words
from fextask.sessions.tickets.issuing import TicketRequest, current_tickets, issue_tickets
from fextask.stages.browser.ticket import tickets_in
from fextask.store.people.children import edit_child
from fextask.studies.blinding import set_assessor_mode
from tests.support.console import HOME, NAME, hidden_fields, opened
from tests.support.pdf import pages
from tests.support.playing import enrolled, protocol
from tests.support.studying import locked_study, sql
from tests.support.therapist import at_the_console, chromium
from tests.support.tickets import Tablet, results_file

ADDRESS = "https://example.org/play/"


@pytest.fixture
def browser(db):
    return opened(db.path)


@pytest.fixture
def anna(db):
    return enrolled(db, "C01", NAME)


@pytest.fixture
def ben(db):
    return enrolled(db, "C02", "Ben")


def withdraw(db, child):
    record_consent(db, child, [], [Scope.TABLET], date.today(), "1")


def make(browser, *children, **changes):
    fields = {"children": [child.uuid for child in children], "protocols": "witch-coach", "days_a_week": 3, "weeks": 10}
    return html.unescape(browser.post("/tablets/", form="tickets", **fields | changes).text)


def count(db, table):
    return sql(db.path, f"SELECT count(*) FROM {table}")[0][0]


def played_file(db, child):
    """Of one short session."""
    (issued,) = issue_tickets(db, [child], TicketRequest(protocols=[protocol({"trials": 2}, purpose="training")]))
    tablet = Tablet()
    tablet.play(issued.ticket, datetime.now().astimezone())
    return results_file(tablet)


@pytest.mark.linux("Debian's Chromium")
def test_from_ticking_a_class_to_its_cards_and_its_results(db, anna, ben, tmp_path):
    withdraw(db, enrolled(db, "C03", "Cleo"))
    app = create_app(Console(db.path, tmp_path / "example.db", idle_s=600))
    with chromium() as launched, at_the_console(launched, app) as she:
        page = she.page
        page.goto(f"/children/{ben.uuid}/")
        she.go("link", "Let this child play on a tablet")
        expect(page.locator("[name=children]:checked")).to_have_value(ben.uuid)
        she.type("The player's address", ADDRESS)
        page.keyboard.press("Enter")
        she.reads("The address is saved")
        page.get_by_role("button", name="Tick all with consent").click()
        page.evaluate("sending")
        page.reload()
        expect(page.locator("[name=children]:checked")).to_have_count(2)
        for label, keys in (("Days a week", "4"), ("Weeks", "2"), ("Adult's PIN", "0815")):
            page.get_by_label(label, exact=True).select_text()
            page.keyboard.type(keys)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        she.look()
        she.reads("Made 2 tickets", "0815", NAME)
        assert page.evaluate("[...document.images].every(picture => picture.naturalWidth > 0)")

        first, second = pages(she.download("Download the cards").path().read_bytes())
        assert NAME in first and "Ben" in second and ADDRESS in first
        tickets = tickets_in(she.download("Download the file for the tablets").path().read_text("utf-8"))
        assert tickets == [each.ticket for each in current_tickets(db, [anna, ben])]
        assert (tickets[0].offers[0].days_a_week, tickets[0].expires) == (4, date.today() + timedelta(13))

        (tmp_path / "holiday.txt").write_text("Dear all")
        (tmp_path / "results.txt").write_bytes(played_file(db, anna))
        page.get_by_role("link", name="Back to Tablets").click()
        page.get_by_label("Files of results").set_input_files([tmp_path / "holiday.txt", tmp_path / "results.txt"])
        she.go("button", "Collect the results")
        refused, taken = page.locator("section .notice").all_inner_texts()
        assert "Nothing was collected" in refused and "Nothing was collected" not in taken and "C01" in taken
        assert count(db, "sessions") == 1


@pytest.mark.parametrize(
    ("changes", "beside", "message"),
    [
        ({"children": []}, "children-fault", "No child was chosen"),
        ({"protocols": []}, "protocols-fault", "No protocol was chosen"),
        ({"protocols": "protocols/witch-coach.toml"}, "protocols-fault", "not a valid choice"),
        ({"weeks": "99"}, "weeks-about", "not 99"),
        ({"pin": "12"}, "pin-about", "four digits"),
        ({"again": "yes"}, "children-fault", "who has a ticket"),
    ],
)
def test_a_refusal_is_beside_its_field(db, browser, anna, changes, beside, message):
    page = make(browser, anna, **changes)
    assert re.search(rf'id="{beside}">\s*(<p[^>]*>)?[^<]*{message}', page)
    assert current_tickets(db, [anna]) == []


def test_a_child_without_consent_is_marked_and_refused_and_the_ticks_are_kept(db, browser, anna, ben):
    withdraw(db, ben)
    page = make(browser, anna, ben)
    assert 'Child "C02" has no consent for tablet' in page
    assert f"/children/{ben.uuid}/consent" in page and f"/children/{anna.uuid}/consent" not in page
    assert f'value="{anna.uuid}" checked' in page and current_tickets(db, [anna, ben]) == []


def test_printing_again_makes_no_ticket_and_leaves_out_a_withdrawn_or_run_out_one(db, browser, anna, ben):
    cleo = enrolled(db, "C03")
    issue_tickets(db, [cleo], TicketRequest(weeks=1), datetime.now().astimezone() - timedelta(7))
    make(browser, anna, ben)
    withdraw(db, ben)
    page = make(browser, anna, ben, cleo, again="yes")
    assert "consent withdrawn" in page and "No card: ended" in page and count(db, "tickets") == 3
    everyone = {"child": [anna.uuid, ben.uuid, cleo.uuid]}
    (ticket,) = tickets_in(browser.get("/tablets/tickets.txt", query_string=everyone).text)
    assert ticket == current_tickets(db, [anna])[0].ticket
    assert tuple(re.findall(r'alt="(\w+)"', page)[:3]) == ticket.sign_in.code
    assert browser.get(f"/tablets/cards.pdf?child={ben.uuid}").status_code == 409


def test_she_is_told_what_a_card_will_lack(db, browser, anna, ben, monkeypatch):
    edit_child(db, ben.uuid, {"settings": '{"language": "de", "input": "mouse", "accommodations": {}}'})
    page = make(browser, anna, ben)
    assert "C02: Deutsch has no voice" in page and "set the player's address" in page and "Too long" not in page
    assert "for the address" in pages(browser.get(f"/tablets/cards.pdf?child={anna.uuid}").data)[0]
    monkeypatch.setattr(ticket_cards, "LONGEST_LINK", 100)
    assert "Too long for a square code: C01" in browser.get(f"/tablets/cards?child={anna.uuid}").text


def test_a_studys_ticket_carries_its_visits(db, browser, anna):
    locked_study(db, [anna])
    make(browser, anna, study="trial")
    assert current_tickets(db, [anna])[0].ticket.offers[0].visit == "pre"


def test_a_double_click_makes_one_ticket_and_gives_the_first_account(db, browser, anna):
    hidden = {"csrf_token": hidden_fields(browser.get("/").text)["csrf_token"]}  # each page has another
    for _ in range(2):
        assert "Made 1 ticket." in make(browser, anna, once="a", **hidden)
    assert count(db, "tickets") == 1

    def send(content, once):
        page = browser.post("/tablets/collected", files=(io.BytesIO(content), "results.txt"), once=once, **hidden).text
        return re.search("<section>.*?</section>", page, re.S)[0]

    content = played_file(db, anna)
    first = send(content, "b")
    assert send(content, "b") == first
    assert "Nothing was collected" in send(b"another file", "b")
    assert send(content, "c") != first
    assert "Choose at least one file" in browser.post("/tablets/collected").text


def test_neither_an_assessor_nor_the_example_issues_or_collects(db, browser, anna):
    content = played_file(db, anna)

    def attempts():
        yield make(browser, anna)
        yield browser.post("/tablets/", form="address", address=ADDRESS).text
        yield browser.post("/tablets/collected", files=(io.BytesIO(content), "results.txt")).text

    set_assessor_mode(db, True)
    assert all("Due today" in page and "/tablets" not in page for page in attempts())
    set_assessor_mode(db, False)

    browser.state.example = db.path  # so that only the console stands in the way, and not a simulated child
    with browser.client.session_transaction(base_url=HOME) as session:
        session["example"] = True
    assert all("Leave the simulated example first" in page for page in attempts())
    assert (count(db, "tickets"), count(db, "sessions"), player_address(db)) == (1, 0, "")


def test_erasing_says_which_picture_to_remove_from_the_tablet(db, browser, anna, ben):
    (issued,) = issue_tickets(db, [anna], TicketRequest())
    picture = picture_in_words(issued.ticket.sign_in)
    assert "cannot reach a tablet" not in browser.get(f"/children/{ben.uuid}/erase").text
    assert f"they are the {picture}" in browser.get(f"/children/{anna.uuid}/erase").text
    assert f"they are the {picture}" in browser.post(f"/children/{anna.uuid}/erase", confirm=anna.code).text
