"""Norms from stored sessions: fitting, the file, and who gets a percentile."""

import json
import re
import shutil
from datetime import date, timedelta
from pathlib import Path
from random import Random

import pytest

import fextask as package
from fextask.children.details import add_child
from fextask.files.languages import load_language
from fextask.results.loading import load_results, load_sessions
from fextask.results.norms import files
from fextask.results.norms.comparing import standing
from fextask.results.norms.fitting import fit_sample
from fextask.results.scoring import USUAL
from fextask.scoring import fit_norms
from fextask.sessions.simulated.cohort import run_simulated, simulate
from fextask.stages.virtual.population import Population
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.sides.play.simulated import SidesChild, SidesTraits
from tests.support.console import opened
from tests.support.devices import move_to
from tests.support.playing import Scripted, enrolled, play

SIDES, NAME = load_protocol("sides-assess"), "Zoë's <b>/schools"


@pytest.fixture(scope="module")
def sample_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("sample") / "sample.db"
    with Database(path, write=True) as db:
        list(simulate(db, SIDES, 64, 1, seed=1, population=Population.VARIED))
    return path


@pytest.fixture
def sample(sample_file, tmp_path):
    return Path(shutil.copy(sample_file, tmp_path / "test.db"))


def test_the_percentile_reaches_analyze_the_report_and_the_console_naming_the_sample(sample, fextask, tmp_path):
    printed = fextask("norms", "fit", NAME)
    assert "SIMULATED" in printed and "Held out of the fit" in printed and "Score at percentile" in printed
    assert "<polyline" in files.path_of(NAME).with_suffix(".html").read_text("utf-8")
    tables = package.load(sample)
    rows = tables["sessions"].merge(tables["scores"].query("measure == 'sides_control'")).dropna(subset="value")
    own = rows.set_index("child").loc["sim-003"]
    expected = f"{fit_norms(rows['age_months'], rows['value']).percentile(own['age_months'], own['value']):.0f}"

    analysed = fextask("analyze", "--child", "sim-003", "--norms", NAME)
    percentile, low, high = re.search(r"Stopping and switching +(\d+) +(\d+) to (\d+)", analysed).groups()
    assert percentile == expected and int(low) < int(percentile) < int(high) and NAME in analysed
    assert "ercentile" not in fextask("analyze", "--child", "sim-003")
    fextask("report", "sim-003", "--norms", NAME, "-o", tmp_path / "report.html")
    browser = opened(sample)
    child = re.search(r'href="(/children/[^/"]+/)"[^<]*>sim-003', browser.get("/").text)[1]
    pages = [browser.get(child + end).text for end in ("", f"sessions/{own['session']}", "report-clinician.html")]
    for page in (*pages, (tmp_path / "report.html").read_text("utf-8")):
        assert f">{percentile}</td>" in page and f"{low} to {high}" in page and "&lt;b&gt;/schools" in page


def test_another_clinic_loads_a_file_that_holds_no_child(sample, fextask, tmp_path, monkeypatch):
    fextask("norms", "fit", "ours")
    assert "--overwrite" in fextask("norms", "fit", "OURS", refused=True)
    sent = Path(shutil.copy(files.path_of("ours"), tmp_path / "sent.json"))
    text = sent.read_text("utf-8")
    assert "sim-0" not in text and len(re.findall(r"\d+\.\d+", text)) < 64

    monkeypatch.setenv("FEXTASK_HOME", str(tmp_path / "elsewhere"))
    assert "None are loaded" in fextask("analyze", "--norms", "ours", refused=True)
    direct = fextask("analyze", "--child", "sim-003", "--norms", sent)
    sent.write_text(text, encoding="utf-16")
    for _ in range(2):
        fextask("norms", "add", sent)
    assert fextask("analyze", "--child", "sim-003", "--norms", "ours") == direct
    for damaged in (text[:200], text.replace('"scale": ', '"scale": -'), text.replace("sides_control", "iq")):
        sent.write_text(damaged, encoding="utf-8")
        assert "not a file of norms" in fextask("norms", "add", sent, refused=True)
    fextask("norms", "remove", "ours")
    assert "No norms" in fextask("norms", "list")


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"protocol_hash": "edited"}, "version of this protocol"),
        ({"input": "touch"}, "another way"),
        ({"accommodations": "confirm"}, "accommodations"),
        ({"age_months": 59}, "the child was 4 y 11 m"),
        ({"age_months": None}, "age is not known"),
        ({"status": "stopped"}, "not finished"),
        ({"simulated": 0}, "never compared"),
        ({"calibration": "mine"}, "another calibration"),
    ],
)
def test_only_a_like_session_gets_a_percentile(sample, fextask, change, why):
    fextask("norms", "fit", "ours")
    with Database(sample, write=False) as db:
        results = load_results(db, Selection())
    session, norms = results.sessions.iloc[2].to_dict(), files.find_norms("ours")
    assert standing(norms, session, results.scores).percentiles
    found = standing(norms, session | change, results.scores.assign(calibration=change.get("calibration", "")))
    assert why in found.why_not and not found.percentiles


def test_the_sample_is_each_consenting_childs_first_untrained_session(sample, fextask):
    fextask("norms", "fit", "before")
    with Database(sample, write=True) as db:
        born = date.today() - timedelta(2500)
        twice, trained, withdrawn = (add_child(db, code, born=born, simulated=True) for code in "abc")
        language = load_language("en")
        control = load_protocol("witch-coach-control")
        run_simulated(db, control, [trained], Scripted(), 1, language)
        for child in (twice, twice, trained, withdrawn):
            run_simulated(db, SIDES, [child], SidesChild(SidesTraits(), Random(1)), 1, language)
    fextask("consent", "c", "--grant", "research")
    fextask("consent", "c", "--withdraw", "research")
    assert "1 first session, as it came after training" in fextask("norms", "fit", "after")
    before, after = (files.find_norms(name).curves[0].norms.n for name in ("before", "after"))
    assert after == before + 1


def test_too_small_a_sample_is_refused_and_real_children_never_join_simulated_ones(sample, fextask):
    with Database(sample, write=True) as db:
        play(db, SIDES, SidesChild(SidesTraits(), Random(1)), [enrolled(db, "anna", "", date(2020, 1, 2))])
    refusal = fextask("norms", "fit", "ours", refused=True)
    assert "at least 60 children" in refusal and "only 1 child" in refusal and files.installed() == []
    fextask("norms", "fit", "ours", "--simulated")
    assert "never compared" in fextask("analyze", "--child", "anna", "--norms", "ours")


def test_norms_hold_only_for_their_kind(sample, db, tmp_path):
    played = load_sessions(db, Selection())["session"].tolist()
    on_laptop, _ = fit_sample(db, "laptop", Selection(), USUAL, simulated=True)
    stored = json.loads(on_laptop.as_bytes())
    del stored["curves"][0]["device_kind"]  # as the releases before tablets wrote it
    (tmp_path / "old.json").write_text(json.dumps(stored))
    assert files.read_norms(tmp_path / "old.json") == on_laptop and on_laptop.format == "fextask norms 2"

    move_to(db, played[1:])
    on_ipad, remarks = fit_sample(db, "ipad", Selection(), USUAL, simulated=True)
    assert [each.device_kind for each in on_ipad.curves] == ["ipad"] and on_ipad.format == "fextask norms 3"
    assert "there are only 1 child" in remarks[-1]
    results = load_results(db, Selection(sessions=played[:2]))
    laptops, ipads = results.sessions.to_dict("records")
    assert standing(on_ipad, ipads, results.scores).percentiles
    assert standing(on_ipad, laptops, results.scores).why_not == "the sample did not play on a laptop"
    assert standing(on_laptop, ipads, results.scores).why_not == "the sample did not play on an iPad"
