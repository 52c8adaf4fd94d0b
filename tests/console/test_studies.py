"""A study's pages, through Flask's test client."""

import io
import re
from datetime import date

import pytest

from fextask.children.details import find_child
from fextask.console.state import Console
from fextask.play.records import Press
from fextask.store.database import Database
from fextask.store.merge.files import merge_files
from fextask.store.people.children import edit_child, select_children
from fextask.store.people.consents import consent_history
from tests.support.console import NAME, every_route, opened
from tests.support.playing import Scripted, enrolled
from tests.support.postgres import PASSWORD
from tests.support.studying import PLAN, give, locked_study, on_disk


@pytest.fixture
def browser(db):
    return opened(db.path)


@pytest.fixture
def started(monkeypatch):
    calls = []
    monkeypatch.setattr(Console, "start", lambda self, arguments: calls.append(arguments[1:]))
    return calls


def test_the_list_starts_the_visit_that_is_due_and_no_other(db, browser, started):
    locked_study(db, [anna := enrolled(db, "--anna", NAME), ben := enrolled(db, "ben")], began=7)
    page = browser.get("/study/").text
    assert page.count(">Start</button>") == 2 and "<b>" not in page
    assert "Nobody is due" in browser.post("/study/", site="south").text
    browser.post("/study/", start=f"{anna.uuid} play-1", operator="JK")
    give(db, anna, "next", who=Scripted({("move", 1): [Press(100, "ctrl+q")]}))
    browser.post("/study/", start=f"{anna.uuid} play-1")
    assert started == [
        ["--child=--anna", "--study=trial", "--visit=play-1", "--operator=JK"],
        ["--child=--anna", "--study=trial", "--visit=play-1", "--operator=", "--resume"],
    ]
    assert "no longer due" in browser.post("/study/", start=f"{ben.uuid} post").text
    assert "Left on" in browser.post(f"/study/children/{ben.uuid}/leave", reason="moved").text
    assert "no longer due" in browser.post("/study/", start=f"{ben.uuid} play-1").text
    assert len(started) == 2 and "Left: moved" in browser.get("/study/progress").text


def test_resuming_a_visit_from_its_own_page_keeps_the_typed_initials(db, browser, monkeypatch):
    calls = []
    monkeypatch.setattr(Console, "start", lambda self, arguments, child: calls.append(arguments))
    locked_study(db, [anna := enrolled(db, "anna")], began=7)
    stopped = give(db, anna, "next", who=Scripted({("move", 1): [Press(100, "ctrl+q")]}))
    browser.post("/study/", operator="JK")
    browser.post(f"/children/{anna.uuid}/sessions/{stopped}", form="resume")
    assert "--operator=JK" in calls[0]


def test_an_assessor_sees_no_arm_training_or_score_on_any_page_even_after_a_restart(db, browser, started):
    text = PLAN.replace("training", "arm-one").replace("control", "arm-two")
    study = locked_study(db, children := [enrolled(db, "anna"), enrolled(db, "ben")], began=21, text=text)
    edit_child(db, children[0].uuid, {"note": "Loves the hard game"})
    for child in children:
        give(db, child, "pre", ago=21)
    for _ in range(2):
        give(db, children[0], "play-1", ago=14, plan=study.protocol("hard"))
    telling = re.compile(r"arm-one|arm-two|\bhard\b|\beasy\b|play-\d|Ability|Accuracy")
    routes = every_route(browser, children[0]) - {"/static/lock.js"}
    assert sum(bool(telling.search(browser.get(path).get_data().decode("latin-1"))) for path in routes) >= 5

    assert "not the same" in browser.post("/study/assessor", form="on", passphrase="open sesame", again="x").text
    browser.post("/study/assessor", form="on", passphrase="open sesame", again="open sesame")
    restarted = opened(db.path)
    for path in routes:
        page = restarted.get(path)
        assert not telling.search(page.text) and not page.headers.get("Content-Disposition"), path
    for form in ("export", "backup"):
        assert "Due today" in restarted.post("/data", form=form, style="csv").text
    rows = re.findall(r"<tr>\s*<td>.*?</tr>", restarted.get("/study/").text, re.S)
    alike = {row.replace(child.uuid, "").replace(child.code, "") for row, child in zip(rows, children, strict=True)}
    assert len(alike) == 1
    restarted.post("/study/", start=f"{children[0].uuid} play-2")
    assert started == []

    for form in ("on", "off"):
        restarted.post("/study/assessor", form=form, passphrase="a guess", again="a guess")
    assert "arm-one" not in restarted.get("/study/progress").text and b"sesame" not in on_disk(db.path)
    restarted.post("/study/assessor", form="off", passphrase="open sesame")
    assert "arm-one" in restarted.get("/study/progress").text


def test_a_study_file_is_downloaded_on_one_laptop_and_merged_on_another(db, browser, tmp_path):
    locked_study(db, [anna := enrolled(db, "anna", NAME, date(2020, 1, 2))])
    content = browser.post("/study/laptops", form="pack", names="on", unsealed="on").data
    with Database(tmp_path / "other.db", write=True) as other:
        there = opened(other.path)
        assert "There is no study on this computer" in there.get("/study/").text
        assert "cut short" in there.post("/study/laptops", form="merge", file=(io.BytesIO(content[:9000]), "x.db")).text
        page = there.post("/study/laptops", form="merge", file=(io.BytesIO(content), "x.db")).text
        assert "Merged 1 new child" in page and "Start anna" in page
        assert find_child(other, "anna") == anna


def test_saving_the_consent_page_unchanged_grants_nothing_anew(db, browser):
    anna = enrolled(db, "anna")
    browser.post(
        f"/children/{anna.uuid}/consent",
        day=date.today(),
        version="1",
        tasks="on",
        bluffing="on",
        research="on",
        tablet="on",
    )
    assert len(consent_history(db, anna.uuid)) == 4


def test_two_records_under_one_id_are_flagged_until_they_are_linked(db, browser, tmp_path):
    with Database(tmp_path / "other.db", write=True) as other:
        ours, theirs = enrolled(db, "C01", "Anna"), enrolled(other, "C01", "Anna B.")
    merge_files(db, [other.path])
    assert "share an ID" in browser.get("/").text and "Anna B." in browser.get(f"/children/{ours.uuid}/edit").text
    assert "Nothing was linked" in browser.post(f"/children/{ours.uuid}/link", other=theirs.uuid).text
    browser.post(f"/children/{ours.uuid}/link", other=theirs.uuid, sure="on")
    assert [each.code for each in select_children(db)] == ["C01"] and "share an ID" not in browser.get("/").text


def test_a_sync_remembers_the_address_and_never_the_password(db, browser, postgres):
    locked_study(db, [enrolled(db, "anna")])
    url = postgres.url(postgres.new_database(), password="Tr0ub4dor")
    refused = browser.post("/study/laptops", form="sync", address=url).text
    assert "did not accept" in refused and "Tr0ub4dor" not in refused
    address = re.search(r'name="address" type="text" value="([^"]+)"', browser.get("/study/laptops").text)[1]
    assert "Sent 1 new child" in browser.post("/study/laptops", form="sync", address=address, password=PASSWORD).text
    assert b"Tr0ub4dor" not in on_disk(db.path)
