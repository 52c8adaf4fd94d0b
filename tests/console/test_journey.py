"""A therapist's whole journey in Chromium, by keyboard alone, with a session that really runs under Xvfb."""

import re
import subprocess
import time
from pathlib import Path

import pytest
from playwright.sync_api import expect

from fextask.store.database import Database
from fextask.studies.study_file import pack_study
from tests.support.console import NAME
from tests.support.playing import enrolled
from tests.support.studying import PLAN, give, locked_study, sql
from tests.support.therapist import Therapist, chromium
from tests.support.window import give_assent

pytestmark = pytest.mark.window
SHORT = """
greet = false
patch = true
purpose = "assessment"
block = [{ trials = 3, teach = "none", response = "cauldron", dice_ms = 400, delay_ms = 0, gap_ms = 1500 }]
"""


@pytest.fixture
def therapist(launch):
    server = launch("console", "--no-browser")
    link = re.search(r"http://127\.0\.0\.1:\d+/\S+", server.stdout.readline())[0]
    with chromium() as browser:
        page = browser.new_context(viewport={"width": 1200, "height": 760}).new_page()
        asked = []
        page.on("request", lambda request: asked.append(request.url))
        page.goto(link)
        yield Therapist(page)
    assert all(url.startswith(link.partition("?")[0]) for url in asked)


@pytest.mark.slow
def test_from_a_new_child_to_a_report_and_erasure(therapist, xvfb, tmp_path):
    page, folder = therapist.page, Path(xvfb.env["FEXTASK_HOME"], "protocols")
    folder.mkdir(parents=True)
    (folder / "zz-short.toml").write_text(SHORT)
    therapist.look()
    therapist.type("PIN", "4711")
    therapist.go("button", "Open the console")
    therapist.go("button", "See a simulated example")
    therapist.go("link", "sim-001")
    therapist.go("button", "Leave the example")
    for tool in ("Protocols", "Check this computer", "Data and ethics", "Caseload"):
        therapist.go("link", tool)

    therapist.go("link", "Add a child")
    for label, text in (("ID", "007"), ("Name", NAME), ("Date of birth", "14 March")):
        therapist.type(label, text)
    therapist.go("button", "Add and go to consent")
    expect(page.get_by_label("Date of birth")).to_have_accessible_description(re.compile("not a date"))
    therapist.type("Date of birth", "2020-03-14")
    therapist.go("button", "Add and go to consent")
    expect(page.get_by_role("heading", level=1)).to_have_text(NAME)
    therapist.tick("The tasks")
    therapist.go("button", "Record consent")
    for tab in ("Notes, phases and outcomes", "Accommodations", "Details", "Overview"):
        therapist.go("link", tab)

    therapist.reach(page.get_by_label("Protocol", exact=True))
    page.keyboard.press("End")
    therapist.go("button", "Start the session")
    expect(page.get_by_role("heading", level=1)).to_have_text("A child is playing")
    for trials, last_key in ((1, ("Control_L", "q")), (2, ())):
        give_assent(xvfb)
        for _ in range(trials):
            xvfb.wait_for_patch(white=True)
            xvfb.wait_for_patch(white=False)
            time.sleep(0.6)
            xvfb.hands.key("3")
        xvfb.hands.key(*last_key)
        expect(page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=60_000)
        therapist.type("PIN", "4711")
        therapist.go("button", "Unlock")
        if last_key:
            therapist.go("button", "Resume this session")
    expect(page.get_by_role("row", name=re.compile(r"^Accuracy .* 3$"))).to_be_visible()

    therapist.go("link", "Overview")
    therapist.reach(page.get_by_role("link", name="For the file, PDF"))
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    text = subprocess.run(["pdftotext", download.value.path(), "-"], capture_output=True, text=True, check=True).stdout
    assert NAME in text and "zz-short" in text

    therapist.go("link", "Export or erase")
    therapist.type("Type the child's ID to confirm", "007")
    therapist.go("button", "Erase for good")
    expect(page.get_by_text("No children yet")).to_be_visible()
    assert not any(b"Neil" in path.read_bytes() for path in Path(xvfb.env["FEXTASK_DB"]).parent.iterdir())

    page.evaluate("fetch('/lock', {method: 'POST', body: new FormData(document.querySelector('header form'))})")
    expect(page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=15_000)


@pytest.mark.slow
def test_an_assessor_joins_a_study_and_gives_a_visit_without_seeing_a_score(therapist, xvfb, tmp_path):
    page = therapist.page
    (tmp_path / "probe.toml").write_text(SHORT)
    with Database(tmp_path / "lead.db", write=True) as lead:
        children = [enrolled(lead, f"C0{n}", name) for n, name in enumerate((NAME, "Ben Okafor", "Mia Lindqvist"), 1)]
        study = locked_study(lead, children, began=21, text=f'input = "keyboard"{PLAN}')
        for child, visit, ago in (
            (0, "pre", 21),
            (1, "pre", 21),
            (0, "play-1", 14),
            (0, "play-2", 7),
            (1, "play-2", 7),
        ):
            give(lead, children[child], visit, ago)
        pack_study(lead, study, tmp_path / "study.db", names=True)
    therapist.type("PIN", "4711")
    therapist.go("button", "Open the console")
    therapist.go("link", "Study")
    page.get_by_label("A study file or a backup").set_input_files(tmp_path / "study.db")
    therapist.go("button", "Merge")
    therapist.go("link", "C01")
    therapist.go("link", "Go to the study's list")
    for tab in ("Progress", "Other laptops", "Assessor's mode"):
        therapist.go("link", tab)
    other_tab = page.context.new_page()
    other_tab.goto(page.url.replace("assessor", "progress"))
    expect(other_tab.get_by_role("cell", name="control")).to_have_count(1)
    therapist.type("Passphrase", "open sesame")
    therapist.type("The same again", "open sesame")
    therapist.go("button", "Begin assessor's mode")
    expect(other_tab.get_by_role("cell", name="control")).to_have_count(0, timeout=30_000)
    other_tab.close()
    therapist.type("Your initials", "JK")
    therapist.go("button", "Start C01")
    give_assent(xvfb)
    for _ in range(3):
        xvfb.wait_for_patch(white=True)
        xvfb.wait_for_patch(white=False)
        time.sleep(0.6)
        xvfb.hands.key("3")
    xvfb.hands.key()
    expect(page.get_by_role("heading", level=1)).to_have_text("The console is locked", timeout=60_000)
    therapist.type("PIN", "4711")
    therapist.go("button", "Unlock")
    expect(page.get_by_role("button", name=re.compile("^Start"))).to_have_count(2)
    expect(page.get_by_text(re.compile("C01|Accuracy"))).to_have_count(0)
    stored = "SELECT visit, status, blind, settings ->> 'operator', settings ->> 'input' FROM seats "
    stored += "JOIN sessions ON uuid = seats.session NATURAL JOIN (SELECT session, blind FROM runs) WHERE NOT merged_in"
    assert sql(xvfb.env["FEXTASK_DB"], stored) == [("post", "complete", 1, "JK", "keyboard")]
