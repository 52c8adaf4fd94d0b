"""The console's guards and forms, through Flask's test client."""

import html
import io
import re
import zipfile
from datetime import date

import pytest

from fextask.children.details import find_child, save_settings, usual_settings
from fextask.console.web import guard
from fextask.errors import FextaskError
from fextask.play.records import Accommodations, Input, Settings
from fextask.store.people.children import select_children
from fextask.store.played.sessions import session_lock
from fextask.tasks.protocols import load_protocol
from tests.support import ROOT
from tests.support.console import HOME, NAME, every_route, hidden_fields, import_table
from tests.support.playing import enrolled, play, protocol


@pytest.fixture
def zoe(db):
    return enrolled(db, "007", NAME)


def console_sources():
    paths = [path for ending in ("py", "html") for path in (ROOT / "fextask/console").rglob(f"*.{ending}")]
    return [path.read_text("utf-8") for path in paths]


def test_every_template_that_is_named_exists_and_every_one_is_named(stranger):
    named = {name for source in console_sources() for name in re.findall(r'"(\w[\w/]*\.html)"', source)}
    assert named == set(stranger.app.jinja_env.list_templates())


def test_every_endpoint_that_is_linked_to_or_let_through_exists(stranger):
    linked = {name for source in console_sources() for name in re.findall(r"""url_for\(["'](\w+\.\w+)""", source)}
    assert linked.union(guard._FOR_ASSESSORS, guard._WHILE_LOCKED) <= stranger.app.view_functions.keys()


def test_without_the_secret_every_page_is_refused(stranger, zoe):
    for path in (*every_route(stranger, zoe), "/?key=wrong", "/?key=é"):
        assert stranger.get(path).status_code == 403, path
    assert "Choose a PIN" in stranger.get(f"/?key={stranger.state.secret}").text


def test_another_host_or_origin_and_a_forged_form_are_refused(browser, db):
    assert browser.get("/", headers={"Host": "rebound.example:8123"}).status_code == 400
    for origin in ("http://elsewhere.example", "http://127.0.0.1:9999", "null"):
        assert browser.post("/children/new", headers={"Origin": origin}, code="a").status_code == 403
    for token in ("", "forged"):
        assert browser.post("/children/new", code="a", csrf_token=token).status_code == 400
    assert select_children(db) == []
    assert browser.post("/children/new", headers={"Origin": HOME}, code="a").status_code == 200
    assert len(select_children(db)) == 1


def test_it_locks_when_idle_and_neither_polling_nor_the_link_unlocks_it(browser, zoe):
    browser.now += 599
    assert browser.get("/status").json["locked"] is False
    assert browser.get("/mode").json == {"blind": False}
    browser.now += 2
    for path in every_route(browser, zoe) - {"/status", "/static/lock.js"} | {f"/?key={browser.state.secret}"}:
        assert "The console is locked" in browser.get(path).text, path
    assert "not the PIN" in browser.post("/unlock", pin="0000").text
    assert "007" in browser.post("/unlock", pin="4711").text


def test_guessing_the_pin_is_slowed(browser):
    browser.post("/lock")
    for _ in range(5):
        browser.post("/unlock", pin="0000")
    assert "Too many" in browser.post("/unlock", pin="4711").text
    browser.now += 31
    assert "Caseload" in browser.post("/unlock", pin="4711").text


def test_it_locks_while_a_child_plays_and_stays_locked_afterwards(browser, db):
    token = re.search(r'name="csrf_token" value="([^"]+)"', browser.get("/").text)[1]
    with session_lock(db, "any"):
        assert "A child is playing" in browser.get("/").text
        tried = browser.client.post("/unlock", base_url=HOME, data={"csrf_token": token, "pin": "4711"})
        assert "A child is playing" in tried.text
    assert "The console is locked" in browser.get("/").text


def test_a_name_and_a_note_are_text_on_every_page(browser, db, zoe):
    _, session = play(db, protocol({"trials": 2}, name=NAME), who=[zoe])
    base = f"/children/{zoe.uuid}"
    browser.post(f"{base}/notes", form="note", note=NAME)
    browser.post(f"{base}/notes", form="outcome", outcome=NAME, value="-1,5", on="2026-01-05")
    browser.post(f"{base}/sessions/{session}", form="exclude", reason=NAME)
    tabs = ["", "consent", "notes", "edit", "erase", "accommodations", f"sessions/{session}"]
    reports = ["report-parents.html", "report-clinician.html"]
    for path in ["/"] + [f"{base}/{page}" for page in tabs + reports]:
        text = browser.get(path).text
        assert NAME in html.unescape(text) and "<b>#" not in text, path
    assert (
        html.unescape(browser.get(f"{base}/notes").text).count(NAME) == 4
    )  # heading, note, outcome and its Remove button


@pytest.mark.parametrize(
    ("fields", "field", "message"),
    [
        ({"code": "007"}, "code", "already a child"),
        ({"code": "b", "born": "14/03/2020"}, "born", "year-month-day"),
        ({"code": "b", "born": "2999-01-01"}, "born", "in the future"),
    ],
)
def test_a_bad_entry_is_explained_beside_its_field_and_what_was_typed_is_kept(browser, db, zoe, fields, field, message):
    text = browser.post("/children/new", name="Kept <i>", **fields).text
    assert message in re.search(rf'<div id="{field}-about">(.*?)</div>', text, re.S)[1]
    assert 'value="Kept &lt;i&gt;"' in text and f'value="{fields[field]}"' in text
    assert len(select_children(db)) == 1


def test_search_paging_and_archiving(browser, db, zoe):
    for n in range(30):
        enrolled(db, f"c{n:02}")
    assert ">c29<" not in browser.get("/").text and ">c29<" in browser.post("/", page="1").text
    finding_zoe = [text for text in ("ZOE", "00", "%", "ben") if ">007<" in browser.post("/", search=text).text]
    assert finding_zoe == ["ZOE", "00"]
    browser.post(f"/children/{zoe.uuid}/edit", code="008", name=NAME, born="", archived="on")
    assert ">008<" not in browser.get("/").text and ">008<" in browser.post("/", archived="on").text


def test_unticking_a_scope_withdraws_it_and_no_session_starts(browser, zoe):
    browser.post(f"/children/{zoe.uuid}/consent", tasks="on", day=str(date.today()), version="1")
    assert "no consent for bluffing" in browser.post(f"/children/{zoe.uuid}/", protocol="soup-assess").text
    assert "Choose one from the list" in browser.post(f"/children/{zoe.uuid}/", protocol="/etc/passwd").text
    assert browser.state.launch is None and "1 child is left out" in browser.get("/data").text


@pytest.mark.linux("a computer with no display")
def test_a_session_that_cannot_open_its_window_says_why(browser, zoe):
    browser.post(f"/children/{zoe.uuid}/", protocol="witch-demo")
    browser.state.launch.job.process.wait(60)
    assert "There is no display" in browser.post("/unlock", pin="4711").text
    page = browser.post("/rig").text
    assert "There is no display" in page and "No, not yet" in page


def test_the_chosen_screen_is_kept_and_used(browser, zoe):
    assert "Choose one of the screens" in browser.post("/rig/screen", form="screen", screen="-1").text
    assert '<option selected value="1">' in browser.post("/rig/screen", form="screen", screen="1").text
    browser.post(f"/children/{zoe.uuid}/", protocol="witch-demo")
    browser.state.launch.job.process.wait(60)
    assert "--screen=1" in browser.state.launch.job.process.args


def test_an_excluded_session_leaves_the_analysis_and_keeps_its_trials(browser, db, zoe, fextask, exported):
    page = f"/children/{zoe.uuid}/sessions/{play(db, protocol({'trials': 2}), who=[zoe])[1]}"
    assert "Give a reason" in browser.post(page, form="exclude", reason=" ").text
    browser.post(page, form="exclude", reason="fire alarm")
    tables = exported()
    assert (tables["sessions"][0]["excluded_reason"], len(tables["witch_trials"])) == ("fire alarm", 2)
    assert "Accuracy" not in fextask("analyze")
    browser.post(page, form="include")
    assert "Accuracy" in fextask("analyze")


def test_accommodations_are_saved_for_the_child(browser, db, zoe):
    fields = {"language": "de", "input": "touch", "confirm": "on", "repeat_filter_ms": "800", "deadline_factor": "1,5"}
    browser.post(f"/children/{zoe.uuid}/accommodations", **fields)
    saved = usual_settings(find_child(db, "007"))
    assert (saved.language, saved.input) == ("de", "touch")
    assert saved.accommodations == Accommodations(confirm=True, repeat_filter_ms=800, deadline_factor=1.5)


def test_a_language_that_this_computer_lacks_stays_chosen(browser, db, zoe):
    save_settings(db, zoe, Settings("fr"))
    page = browser.get(f"/children/{zoe.uuid}/accommodations").text
    assert '<option selected value="fr">fr (not on this computer' in page


def test_a_protocol_is_made_from_the_form(browser):
    fields = {
        "purpose": "assessment",
        "figures": "both",
        "blue": "on",
        "cover": "on",
        "response": "cauldron",
        "trials": "8",
    }
    fields |= {"dice_ms": "1,5", "delay_ms": "0", "move_deadline_ms": "20"}
    assert "plain letters" in browser.post("/protocols", name="../x", **fields).text
    browser.post("/protocols", name="Fex-Hats", **fields)
    block = load_protocol("fex-hats").blocks[0]
    assert (block.mixed, block.dice.blue, block.dice.green, block.dice_ms, block.trials) == (
        True,
        "rolled",
        "out",
        1500,
        8,
    )
    assert "already a protocol" in browser.post("/protocols", name="fex-hats", **fields).text


@pytest.mark.parametrize(
    ("fields", "options"),
    [
        (
            {"game": "witch", "way": "quick", "figures": "fex", "blue": "on", "beat_that": "on", "swap_rule": "on"},
            ["--way=quick", "--figures=fex", "--dice=purple,blue", "--beat-that"],
        ),
        ({"game": "soup", "way": "quick", "beat_that": "on", "swap_rule": "on"}, ["--swap-rule"]),
    ],
)
def test_a_board_game_gets_its_own_rules_and_no_others(browser, monkeypatch, fields, options):
    started = []
    monkeypatch.setattr("fextask.console.state.Console.start", lambda _, arguments: started.append(arguments))
    browser.post("/games", players="2", children="", language="", input="", **fields)
    assert started == [["play", fields["game"], "--players=2", "--no-teach", *options]]


def test_protocols_that_are_not_for_children_are_not_offered(browser, zoe):
    page = browser.get(f"/children/{zoe.uuid}/").text
    assert "witch-demo" in page and "witch-timing" not in page and "example-memory" not in page


def test_downloads_hold_the_export_and_the_family_record(browser, db, zoe):
    play(db, protocol({"trials": 2}), who=[zoe])
    study, family = (
        zipfile.ZipFile(io.BytesIO(browser.post(path, form="export", style="csv").data))
        for path in ("/data", f"/children/{zoe.uuid}/record")
    )
    assert study.read("witch_trials.csv").count(b'\n"007",') == 2 and "record.json" not in study.namelist()
    assert "Neil" in family.read("record.json").decode()


def test_the_example_is_labelled_and_kept_apart(browser, db):
    assert "See a simulated example" in browser.get("/").text
    listed = browser.post("/example", form="enter").text
    page = browser.get(re.search(r'href="(/children/[^"]+/)">sim-001', listed)[1]).text
    assert "Simulated example" in page and "See the evidence, and decide" in page
    assert "only the simulated example" in browser.post("/data", form="backup").text
    assert "cannot be added" in browser.post("/children/new", code="real").text
    assert select_children(db) == [] and "No children yet" in browser.post("/example").text


def test_a_roster_is_uploaded_and_a_backup_downloaded_and_restored(browser, db):
    def upload(**choices):
        return import_table(browser, b"ID;DOB\n007;03/04/2020\n", "../x.csv", **choices)

    assert 'the choice "Dates"' in upload()
    assert "Added 1 child" in upload(dates="day-first")
    backup = browser.post("/data", form="backup", unsealed="on").data
    enrolled(db, "newer")
    checked = browser.post("/restore/check", backup=(io.BytesIO(backup), "b.db")).text
    assert "Restored." in browser.post("/restore/confirm", token=hidden_fields(checked)["token"]).text
    assert [(each.code, str(each.born)) for each in select_children(db)] == [("007", "2020-04-03")]


def test_withdrawing_one_scope_leaves_the_others_on_the_form_that_was_signed(browser, zoe, fextask):
    page = f"/children/{zoe.uuid}/consent"
    browser.post(page, tasks="on", bluffing="on", research="on", tablet="on", day="2026-03-01", version="2")
    browser.post(page, tasks="on", bluffing="on", tablet="on", day="2026-06-01", version="1")
    printed = fextask("consent", "007")
    assert "tasks: granted on 2026-03-01 (form 2)" in printed and "research: withdrawn on 2026-06-01" in printed


def test_a_corrected_birth_date_reaches_earlier_sessions(browser, db, zoe, exported):
    play(db, protocol({"trials": 1}), who=[zoe])
    browser.post(
        f"/children/{zoe.uuid}/edit", code="007", name="", born=date.today().replace(year=date.today().year - 6, day=1)
    )
    assert exported()["sessions"][0]["age_months"] == "72"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("witch-demo", ("de", "touch", Accommodations(confirm=True))),
        ("witch-demo --language en --large-targets", ("en", "touch", Accommodations(large_targets=True, confirm=True))),
        ("soup-dyad --guest", ("de", "touch", Accommodations(confirm=True))),
    ],
)
def test_a_session_starts_from_the_saved_settings_and_takes_only_what_was_typed(
    db, zoe, fextask, monkeypatch, options, expected
):
    save_settings(db, zoe, Settings("de", Input.TOUCH, accommodations=Accommodations(confirm=True)))
    booked = []

    def conduct(db, booking, stage):
        booked.append(booking.session.settings)
        raise FextaskError("far enough")

    monkeypatch.setattr("fextask.sessions.conducting.conduct", conduct)
    fextask("run", *options.split(), "--child", "007", refused=True)
    assert (booked[0].language, booked[0].input, booked[0].accommodations) == expected
