"""From tickets in the console, through three days on a tablet with no network, to the children's reports."""

import json
from datetime import date, datetime, timedelta

import pytest
import time_machine
from bs4 import BeautifulSoup
from pyrage.x25519 import Identity

from fextask.console.server import create_app
from fextask.console.state import Console
from fextask.sessions.tickets.issuing import current_tickets
from fextask.store.people.tickets import select_tickets
from player.building.site import LISTING, PACKED
from tests.support.chromium_tablet import tablet_in, unsealed
from tests.support.player import FOLDER
from tests.support.playing import enrolled
from tests.support.tablet_class import add_practice_protocol, give_short_captions
from tests.support.therapist import at_the_console
from tests.support.young_child import PATIENCE_S, Child

pytestmark = pytest.mark.linux("Chromium and Node.js")
CHILDREN = [("KG-7301", "Wilhelmina Quist", date(2019, 4, 17)), ("KG-7302", "Bartholomew Okoro", date(2018, 11, 23))]
CACHED = """async () => {
  const cached = [];
  for (const name of await caches.keys()) cached.push(...(await (await caches.open(name)).keys()));
  return cached.map((request) => request.url);
}"""


def make_tickets(she, address):
    she.page.get_by_role("link", name="Tablets", exact=True).click()
    she.type("The player's address", address)
    she.page.get_by_role("button", name="Save the address").click()
    she.reads("The address is saved")
    for code, *_ in CHILDREN:
        she.page.get_by_label(code, exact=True).check()
    she.page.get_by_label("(witch-coach)").uncheck()
    she.page.get_by_label("practice", exact=True).check()
    she.page.get_by_role("button", name="Make the tickets").click()
    return she.download("Download the file for the tablets").path()


def play_three_days(tablet, first, second, set_day):
    set_day(0)
    tablet.tap(first.picture)
    first.tap_code(first.code[::-1])
    tablet.shows("That was not it")
    first.tap_code(first.code)
    first.agree()
    first.finish()
    tablet.leave_goodbye()
    second.play()
    tablet.leave_goodbye()
    first.sign_in()
    tablet.shows("That is all for today")
    tablet.leave_goodbye()

    set_day(1)
    first.start()
    first.play_some()
    tablet.reload()
    first.play()
    tablet.leave_goodbye()

    set_day(2)
    for child in (second, first):
        child.play()
        tablet.leave_goodbye()


def collect_and_read_reports(she, path):
    she.page.get_by_role("link", name="Tablets", exact=True).click()
    she.page.get_by_label("Files of results").set_input_files(path)
    she.page.get_by_role("button", name="Collect the results").click()
    she.reads("KG-7301", "KG-7302")
    she.misses("Not taken in")
    reports = []
    for code, *_ in CHILDREN:
        she.page.get_by_role("link", name="Caseload", exact=True).click()
        she.page.get_by_role("link", name=code).first.click()
        report = she.download("For the file, HTML").path().read_text("utf-8")
        reports.append(" ".join(BeautifulSoup(report, "html.parser").get_text(" ").split()))
    return reports


def check_that_nothing_was_sent(tablet, requests, built_player):
    """Only the player's own files were asked for, or cached. So no address had a ticket in it."""
    files = ["", *(built_player / FOLDER / LISTING).read_text("utf-8").split()]
    own = {tablet.host.address + path for name in files for path in (name, name.removesuffix(PACKED))}
    sent = [each for each in requests if not each.url.startswith("blob:")]
    assert {(each.method, each.post_data) for each in sent} == {("GET", None)}
    assert {each.url for each in sent} | set(tablet.evaluate(CACHED)) <= own
    assert set(tablet.host.asked) <= {("GET", f"/{FOLDER}/{name}") for name in files}
    assert any(each.service_worker for each in sent), "the service worker was not overheard"
    assert any(each.url.endswith("pyodide.asm.wasm") for each in sent), "the worker was not overheard"


def check_that_nobody_is_named(tablet, file_name, parts, children):
    assert tablet.evaluate("[localStorage.length, sessionStorage.length, document.cookie]") == [0, 0, ""]
    kept = json.dumps(tablet.stored()) + file_name + "".join(part.model_dump_json() for part in parts)
    for child, (code, name, born) in zip(children, CHILDREN, strict=True):
        assert [each for each in (child.uuid, code, *name.split(), str(born)) if each in kept] == []


def check_that_the_level_was_carried_on(journals):
    states = [[entry.state for entry in each.entries if entry.kind == "wrote" and entry.state] for each in journals]
    starts = [each.heading.start for each in journals]
    for start, written, next_start in zip(starts, states, starts[1:], strict=False):
        assert next_start == (written[-1] if written else start)  # a busy machine may spoil every trial


def test_two_children_share_a_tablet_for_three_days(chrome, host, built_player, db, tmp_path, exported):
    children = [enrolled(db, *details) for details in CHILDREN]
    add_practice_protocol()
    for child in children:
        give_short_captions(db, child)
    console = create_app(Console(db.path, tmp_path / "example.db", idle_s=10**6, port=0))
    # At noon from tomorrow on, so that no midnight falls within the test.
    noon = datetime.now().astimezone().replace(hour=12) + timedelta(days=1)
    with at_the_console(chrome, console) as she, tablet_in(chrome, host) as tablet:
        she.page.set_default_timeout(PATIENCE_S * 1000)
        tickets_file = make_tickets(she, host.address)
        requests = []
        tablet.context.on("request", lambda request: requests.append(request))
        tablet.open()
        host.stop()
        tablet.tap("Add a ticket")
        tablet.page.locator("input[type=file]").set_input_files(tickets_file)
        tablet.shows("Tickets added: 2")

        def set_day(number):
            tablet.put_clock_ahead(noon + timedelta(days=number) - datetime.now().astimezone())

        first, second = (Child(tablet, each.ticket.sign_in) for each in current_tickets(db, children))
        play_three_days(tablet, first, second, set_day)
        download = tablet.send_results()
        results = tmp_path / download.suggested_filename
        download.save_as(results)

        parts = unsealed(results.read_bytes(), [Identity.from_str(each.secret) for each in select_tickets(db)])
        check_that_nothing_was_sent(tablet, requests, built_player)
        check_that_nobody_is_named(tablet, results.name, parts, children)
        for part in parts:
            check_that_the_level_was_carried_on(part.journals)
        with time_machine.travel(noon + timedelta(days=3)):
            reports = collect_and_read_reports(she, results)
            tables = exported()

    for report, (_, name, _), count in zip(reports, CHILDREN, (3, 2), strict=True):
        assert name in report and f"On a tablet: {count}, of which {count} without an adult's PIN" in report
    sessions = sorted(tables["sessions"], key=lambda each: (each["child"], each["started"]))
    assert [each["runs"] for each in sessions] == ["1", "2", "1", "1", "1"]
    assert {(each["status"], each["unsupervised"]) for each in sessions} == {("complete", "1")}
    trials = [[each for each in tables["witch_trials"] if each["session"] == one["session"]] for one in sessions]
    assert [[each["trial"] for each in own] for own in trials] == [["1", "2", "3"]] * 5
    assert int(trials[2][0]["level"]) > int(trials[0][0]["level"]) == 1
    assert {each["input"] for own in trials for each in own if each["outcome"] == "answered"} == {"touch"}
