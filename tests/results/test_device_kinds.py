"""Times and norms stay apart by kind of device, and play without an adult is flagged without being doubted."""

import html
import re
import shutil
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from sqlalchemy import insert, select

import fextask as package
from fextask import FextaskError, scoring
from fextask.children.details import find_child
from fextask.play.records import Lapse
from fextask.reports.progress import as_html, child_progress
from fextask.results.loading import load_results, load_sessions
from fextask.sessions.simulated.cohort import simulate
from fextask.store import schema
from fextask.store.database import Database, new_uuid
from fextask.store.played.selection import Selection
from fextask.studies.writing.methods import methods_text
from fextask.tasks.protocols import load_protocol
from tests.support import ROOT
from tests.support.analysis_scripts import script
from tests.support.devices import move_to
from tests.support.playing import enrolled, play, protocol
from tests.support.soup_sessions import people, soup
from tests.support.studying import PLAN, give, locked_study

SIDES = ["--protocol", "sides-assess"]
TIME = "sides_same_rt_ms"


@pytest.fixture(scope="module")
def cohort_file(tmp_path_factory):
    """Twenty children play Sides twice, the first ten of them on iPads."""
    path = tmp_path_factory.mktemp("cohort") / "cohort.db"
    with Database(path, write=True) as db:
        list(simulate(db, load_protocol("sides-assess"), 20, 2, seed=1))
        move_to(db, load_sessions(db, Selection()).query("child <= 'sim-010'")["session"].tolist())
    return path


@pytest.fixture
def cohort(cohort_file, tmp_path):
    return Path(shutil.copy(cohort_file, tmp_path / "test.db"))


@pytest.fixture(scope="module")
def tables(cohort_file):
    return package.load(cohort_file)


def report(db, child, audience="clinician"):
    progress = child_progress(db, child, load_results(db, Selection([child.uuid])), date.today())
    return html.unescape(as_html(progress, audience))


def test_a_change_of_kind_is_a_change_of_setup_and_another_tablet_of_one_kind_is_not(db):
    anna = enrolled(db, "anna")
    played = [play(db, protocol({"trials": 1}), who=[anna])[1] for _ in range(4)]
    move_to(db, played[1:2], "ipad", device_id="aaaaaa")
    move_to(db, played[2:3], "ipad", device_id="bbbbbb", supervised=False)
    move_to(db, played[3:], "android-tablet")
    sessions = load_sessions(db, Selection())
    assert sessions["device_kind"].tolist() == ["laptop", "ipad", "ipad", "android-tablet"]
    assert sessions["setup_changed"].tolist() == [0, 1, 0, 1]
    assert sessions["unsupervised"].tolist() == [0, 0, 1, 0]


def test_one_run_without_the_pin_flags_the_session_in_every_task(db):
    for name in ("witch-demo", "sides-assess", "span-assess"):
        list(simulate(db, load_protocol(name), 1, 1, seed=1))
    play(db, soup(), people(1))
    played = load_sessions(db, Selection())["session"].tolist()
    move_to(db, played)
    assert not load_results(db, Selection()).scores["flag"].str.contains("unsupervised").any()
    with db.writing() as connection:
        for run in connection.execute(select(schema.runs)).mappings().all():
            again = {"run": run["run"] + 1, "details": run["details"] | {"supervised": False}}
            connection.execute(insert(schema.runs), dict(run) | again)
    results = load_results(db, Selection())
    assert results.sessions["game"].nunique() == 4 and results.scores["flag"].str.contains("unsupervised").all()


def test_reports_count_play_alone_and_keep_their_verdict(db, browser):
    anna, plan = enrolled(db, "anna"), protocol({"trials": 12}, purpose="assessment")
    played = [play(db, plan, who=[anna], seed=seed)[1] for seed in range(4)]
    move_to(db, played)
    supervised = report(db, anna, "parents")
    assert "On a tablet: 4, of which none without" in report(db, anna)
    move_to(db, played[1:], supervised=False)
    assert report(db, anna, "parents").replace(" That includes playing alone on a tablet 3 times.", "", 1) == supervised
    assert "alone on a tablet 3 times" in report(db, anna, "parents")
    assert "On a tablet: 4, of which 3 without" in report(db, anna) and "Take care" not in report(db, anna)
    page = browser.get(f"/children/{anna.uuid}/sessions/{played[-1]}").text
    assert "on an iPad" in page and '<p class="hint">It was played on a tablet without' in page


def test_a_tablets_pauses_are_put_in_words(db, browser, fextask):
    anna = enrolled(db, "anna")
    _, session = play(db, protocol({"trials": 1}), who=[anna])
    with db.writing() as connection:
        event = connection.execute(select(schema.events)).mappings().first()
        for lapse in (Lapse.LEFT, Lapse.TURNED):
            connection.execute(insert(schema.events), dict(event) | {"uuid": new_uuid(), "kind": lapse})
    for said in (browser.get(f"/children/{anna.uuid}/sessions/{session}").text, fextask("analyze")):
        assert "the screen was locked and when the screen was turned" in " ".join(said.split())


def test_a_study_can_exclude_play_alone_and_its_methods_count_it(db):
    anna, ben = enrolled(db, "anna"), enrolled(db, "ben")
    study = locked_study(db, [anna, ben], text=PLAN + '\n[analysis]\nexclude = ["unsupervised"]\n')
    alone, _ = give(db, anna, "pre"), give(db, ben, "pre")
    assert "web browser" not in methods_text(db, study, date.today())
    move_to(db, [alone], supervised=False)
    reasons = load_sessions(db, Selection()).set_index("child")["excluded_reason"].dropna()
    assert reasons.to_dict() == {"anna": "study rule: unsupervised"}
    assert "1 ran in a web browser (1 on an iPad), 1 of them without" in methods_text(db, study, date.today())


def test_an_export_from_before_tablets_is_a_laptops(tmp_path):
    folder = shutil.copytree(ROOT / "data" / "example", tmp_path / "old")
    now = package.load(folder)["sessions"]
    older = pd.read_csv(folder / "sessions.csv", dtype=str).drop(columns=["device_kind", "unsupervised"])
    older.to_csv(folder / "sessions.csv", index=False)
    pd.testing.assert_frame_equal(package.load(folder)["sessions"], now)
    assert set(now["device_kind"]) == {"laptop"}


def test_a_cohorts_times_are_given_by_kind_and_its_accuracy_is_pooled(cohort, tables, fextask):
    pooled, *by_kind = fextask("analyze").split("Times on ")
    assert re.search(r"Right in the same block .* 40 ", pooled) and "Time in the" not in pooled
    times = tables["sessions"].merge(tables["scores"].query("measure == @TIME")).groupby("device_kind")["value"]
    for said, (_, own) in zip(by_kind, times, strict=True):
        assert re.search(rf"Time in the same block +{own.median():.0f} ms .* {own.count()} ", said)


def test_a_report_never_sets_two_kinds_times_side_by_side(cohort, tables, db):
    child = find_child(db, "sim-015")
    assert "Times on" not in report(db, child) and "change of device" not in report(db, child)
    move_to(db, tables["sessions"].query("child == 'sim-015'")["session"].tolist()[1:])
    pooled, on_laptop, on_ipad = report(db, child).split("Times on ")
    assert "played on an iPad and a laptop" in pooled and "Time in the" not in pooled
    for said in (on_laptop, on_ipad):
        assert re.search(r"Time in the same block.*?</tr>", said, re.S)[0].count(" ms") == 1


def test_a_reference_sample_counts_only_on_its_own_kind(cohort, fextask, tmp_path):
    sample = tmp_path / "sample.csv"
    sample.write_text("sides_control\n" + "".join(f"{n}\n" for n in range(6)))
    assert "Against your reference" in fextask("analyze", "--child", "sim-015", "--reference", sample)
    assert "nobody in it played on an iPad" in fextask("analyze", "--child", "sim-001", "--reference", sample)
    rows = [f"{n % 5},{'iPad' if n < 7 else 'laptop'}\n" for n in range(12)]
    sample.write_text("sides_control,device_kind\n" + "".join(rows))
    for child, controls in (("sim-001", 7), ("sim-015", 5)):
        compared = fextask("analyze", "--child", child, "--reference", sample).split("Against your reference")[1]
        assert re.search(rf"Stopping and switching +{controls} ", compared)
    sample.write_text("sides_control,device_kind\n1,slate\n")
    assert "android-tablet" in fextask("analyze", "--child", "sim-001", "--reference", sample, refused=True)


def test_an_effect_on_times_needs_one_kind(tables):
    children = sorted(set(tables["sessions"]["child"]))
    arms = pd.DataFrame({"group": ["training", "control"] * 10}, children)
    with pytest.raises(FextaskError, match="--device-kind with one of: ipad, laptop"):
        scoring.allocated_children(tables, arms, TIME)
    on_ipads = scoring.allocated_children(tables, arms, TIME, device_kind="ipad", tell=len)
    assert on_ipads["outcome"].dropna().index.tolist() == children[:10]
    told = []
    assert scoring.allocated_children(tables, arms, "sides_control", tell=told.append)["outcome"].count() == 20
    assert "played on an iPad and a laptop" in told[0]
    with pytest.raises(FextaskError, match='No session was played on "iphone"'):
        scoring.session_series(tables, "sides-assess", device_kind="iphone")


def test_a_studys_effect_on_times_needs_one_kind_at_the_two_visits(db):
    anna = enrolled(db, "anna")
    locked_study(db, [anna], began=21, text=PLAN.replace("probe.toml", "witch-demo"))
    before, after = give(db, anna, "pre", ago=21), give(db, anna, "post")
    move_to(db, [after])
    arguments = {"measure": "median_move_rt_ms", "protocol": "witch-demo", "tell": len}
    with pytest.raises(FextaskError, match="rests on times"):
        scoring.study_children(package.load(db.path), **arguments)
    move_to(db, [before])
    assert scoring.study_children(package.load(db.path), **arguments)["outcome"].count() == 1


def test_the_scripts_leave_out_or_refuse_mixed_times(cohort, tmp_path):
    assert TIME not in set(script("reliability", tmp_path, cohort, *SIDES)["measure"])
    on_ipads = script("reliability", tmp_path, cohort, *SIDES, "--device-kind", "ipad")
    assert on_ipads.query("measure == @TIME and ages == 'all'")["n"].tolist() == [10]
    for name in ("sample_size", "convergent_validity"):
        with pytest.raises(SystemExit, match="rests on times"):
            script(name, tmp_path, cohort, *SIDES, "--measure", TIME)


def test_the_reliability_of_times_is_empty_across_kinds():
    witch = package.simulate("witch-brief", children=12, sessions=2)
    sessions = witch["sessions"]
    retested_elsewhere = sessions.assign(device_kind=sessions["device_kind"].mask(sessions["sequence"] == 2, "ipad"))
    one, two = (
        scoring.reliability(each, witch["witch_trials"], permutations=2).query("ages == 'all'")
        for each in (sessions, retested_elsewhere)
    )
    mixed = two["measure"].map(scoring.rests_on_times) & (two["method"] == "retest")
    assert set(two.loc[mixed, "flag"]) == {"mixed_device_kinds"} and two.loc[mixed, "value"].isna().all()
    assert one.loc[mixed, "value"].notna().any()
    pd.testing.assert_frame_equal(one[~mixed], two[~mixed])
