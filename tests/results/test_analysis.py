"""The analyze command, reliability, calibration and the study scripts, on one simulated study."""

import shutil
from datetime import date, timedelta
from importlib import import_module
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import fextask as package
from fextask import scoring
from fextask.sessions.simulated.cohort import Drift, simulate
from fextask.store.database import Database
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from fextask.tasks.witch.data.scores.reliability import on_shared_rungs
from tests.support import ROOT
from tests.support.analysis_scripts import script
from tests.support.playing import play
from tests.support.witch import HABITS, Misreading


@pytest.fixture(scope="module")
def study_file(tmp_path_factory):
    """sim-001 to sim-020 learn between their two sessions, and sim-021 to sim-040 do not."""
    path = tmp_path_factory.mktemp("study") / "study.db"
    with Database(path, write=True) as db:
        for seed, learning in ((1, 1.0), (2, 0.0)):
            list(simulate(db, load_protocol("witch-brief"), 20, 2, seed, Drift(learning=learning)))
    return path


@pytest.fixture
def study(study_file, tmp_path):
    return shutil.copy(study_file, tmp_path / "test.db")


def test_two_visits_are_compared_only_on_the_rungs_that_both_reached(db):
    for player in (Misreading(HABITS[2][1]), None):  # the first cannot pass the third rung
        play(db, load_protocol("witch-assess"), player)
    tables = package.load(db.path)
    pairs = on_shared_rungs(tables["sessions"][:1], tables["sessions"][1:], tables["witch_trials"], PROVISIONAL, "none")
    assert pairs["level_reached"].tolist() == [[2, 5]] and pairs["accuracy_dice_2"].tolist() == [[1, 1]]
    assert np.isnan(pairs["accuracy_dice_4"]).all()


def test_analyze_says_what_a_change_rests_on(fextask, study):
    def said():
        return " ".join(fextask("analyze", "--child", "sim-001").split())

    assert "(1 session in the earlier half)" in said() and "SIMULATED" in said()
    fextask("phase", "sim-001", "baseline", "--from", "2000-01-01")
    assert "Change cannot be judged yet" in said()
    fextask("phase", "sim-001", "treatment", "--from", date.today() - timedelta(days=1))
    assert "(1 session at baseline)" in said()
    fextask("phase", "sim-002", "baseline", "--from", "2000-01-01")
    assert fextask("phase", "sim-002", "none", "--from", "2000-01-01") == "No phases are marked.\n"


def test_analyze_filters_by_date_and_gives_a_cohorts_reliability(fextask, study):
    printed = fextask("analyze")
    assert "80 sessions, 40 children" in printed and "Retest ICC" in printed and "5 to 6" in printed
    assert "40 sessions, 40 children" in fextask("analyze", "--quick", "--since", date.today() - timedelta(days=1))
    assert 'Did you mean "mad3"?' in fextask("analyze", "--trimming", "mad", refused=True)


def test_reliability_agrees_with_the_general_statistics(study):
    tables = package.load(study)
    sessions, trials = tables["sessions"], tables["witch_trials"]
    table = (
        scoring.reliability(sessions, trials, permutations=60).query("ages == 'all'").set_index(["measure", "method"])
    )
    scored = trials[trials["practice"] == 0].assign(
        participant=lambda rows: rows["child"], condition=lambda rows: rows["block"]
    )
    firsts = scored[scored["session"].isin(sessions.drop_duplicates("child")["session"])]
    half = scoring.split_half(firsts, lambda rows: rows["correct"].mean(), permutations=60)
    assert table.loc[("accuracy", "split_half"), "value"] == pytest.approx(half.value, abs=0.04)
    abilities = tables["scores"].query("measure == 'ability'").groupby("child")["value"].apply(list)
    assert table.loc[("ability", "retest"), "value"] == pytest.approx(scoring.icc(abilities.tolist()).value)


def test_a_calibration_recovers_planted_weights(study):
    tables, rng = package.load(study), np.random.default_rng(0)
    copies = range(15)
    sessions = pd.concat(
        [tables["sessions"].assign(session=lambda rows, n=n: rows["session"] + str(n)) for n in copies]
    )
    trials = pd.concat(
        [tables["witch_trials"].assign(session=lambda rows, n=n: rows["session"] + str(n)) for n in copies]
    )
    ability = trials["session"].map(dict(zip(sessions["session"], rng.normal(0, 0.8, len(sessions)), strict=True)))
    logit = ability + 1 - 1.2 * (trials["look"] == "hat") - 0.3 * (trials["pips"] - 3)
    trials["cauldron_correct"] = (rng.random(len(trials)) < 0.1 + 0.9 / (1 + np.exp(-logit))).astype(int)
    fitted, table = scoring.fit_calibration(sessions.assign(child=sessions["session"]), trials, "planted")
    assert [*(fitted.weights[name] for name in ("hat", "pips", "fex")), fitted.prior_sd] == pytest.approx(
        [1.2, 0.3, 0, 0.8], abs=0.1
    )
    assert table.set_index("feature")["informed"][["hat", "delay"]].tolist() == [1, 0]


def test_a_saved_calibration_is_used_and_named_and_never_replaced(fextask, exported, study):
    assert "add --simulated" in fextask("calibrate", "mine", refused=True)
    fextask("calibrate", "mine", "--simulated")
    assert "taken" in fextask("calibrate", "mine", "--simulated", refused=True)
    before, after = (
        [row for row in exported("--all", *options)["scores"] if row["measure"] == "ability"]
        for options in ([], ["--calibration", "mine-simulated"])
    )
    assert (before[0]["calibration"], after[0]["calibration"]) == ("provisional-1", "mine-simulated")
    assert before[0]["value"] != after[0]["value"]
    assert 'Did you mean "mine-simulated"?' in fextask("analyze", "--calibration", "mine-simul", refused=True)


def test_a_reference_sample_counts_only_like_rows(fextask, study, tmp_path):
    tables = package.load(study)
    value = tables["scores"].query("child == 'sim-001' and measure == 'ability'")["value"].iloc[-1]
    age = tables["sessions"]["age_months"].iloc[0]
    rows = [f"{value + offset:.4f};{age}" for offset in (-2, -1, -0.5, 0.5, 1, 2)] + [f"9;{age + 40}"]
    (tmp_path / "sample.csv").write_text("\n".join(["Ability;age_months", *rows]).replace(".", ","))
    printed = fextask("analyze", "--child", "sim-001", "--reference", tmp_path / "sample.csv")
    assert printed.split("Against your reference sample")[1].splitlines()[2].split()[:3] == ["Ability", "6", "50%"]


def test_an_export_as_reference_gives_only_other_children_of_that_protocol_and_age(fextask, tmp_path):
    for name, children in (("witch-brief", 14), ("witch-demo", 6)):
        fextask("simulate", name, "--children", children, "--seed", 1)
    fextask("export", "--all", "-o", tmp_path / "out")
    ages = (
        pd.read_csv(tmp_path / "out" / "sessions.csv")
        .query("protocol == 'witch-brief'")
        .set_index("child")["age_months"]
    )
    child = (ages - ages.median()).abs().idxmin()
    peers = ((ages - ages[child]).abs() <= 12).sum() - 1
    table = fextask("analyze", "--child", child, "--reference", tmp_path / "out").split("Against your reference")[1]
    assert table.splitlines()[2].split()[:2] == ["Ability", str(peers)] and "slipped" not in table
    assert "whole folder" in fextask("analyze", "--reference", tmp_path / "out" / "scores.csv", refused=True)


def test_an_export_loads_as_its_database_does(fextask, study, tmp_path):
    fextask("outcome", "add", "sim-001", "=rating", "-1")
    fextask("export", "--all", "-o", tmp_path / "out")
    direct, through_files = package.load(study), package.load(tmp_path / "out")
    assert direct["outcomes"]["outcome"].tolist() == ["=rating"]
    for name, table in direct.items():
        pd.testing.assert_frame_equal(through_files[name], table, atol=1e-5)


def test_a_tiny_p_is_never_printed_as_zero_and_is_saved_whole(monkeypatch, capsys, tmp_path):
    monkeypatch.syspath_prepend(ROOT / "analysis")
    table = pd.DataFrame({"what": ["tiny", "usual", "none"], "p": [4e-7, 0.0456, np.nan]})
    options = SimpleNamespace(simulated=False, output=tmp_path)
    import_module("study").save("found", table, Figure().subplots(), "Found", options)
    rows = [line.split() for line in capsys.readouterr().out.splitlines()[2:5]]
    assert rows == [["tiny", "<0.001"], ["usual", "0.046"], ["none"]]
    assert pd.read_csv(tmp_path / "found.csv")["p"][0] == pytest.approx(4e-7)


def test_the_scoring_script_runs_on_an_export(fextask, study, tmp_path):
    fextask("export", "--all", "-o", tmp_path / "out")
    table = script("score_study", tmp_path, tmp_path / "out")
    assert len(table) == 80 and table["ability"].notna().all()


def test_the_reliability_script(study, tmp_path):
    table = script("reliability", tmp_path, study, "--permutations", 10).query("measure == 'ability' and ages == 'all'")
    assert table["value"].between(0.5, 0.95).tolist() == [True, True]


def test_the_calibration_script_writes_a_file_that_analyze_can_use(fextask, study, tmp_path):
    assert len(script("calibration", tmp_path, study)) == 19
    assert (tmp_path / "calibration_errors.png").exists()
    assert "study-1-simulated" in fextask("analyze", "--quick", "--calibration", tmp_path / "calibration.json")


def test_the_training_script_finds_a_planted_effect_and_counts_dropouts(study, tmp_path):
    arms = [f"sim-{n:03},{'training' if n <= 20 else 'control'},school {n % 2}" for n in range(1, 41)]
    (tmp_path / "arms.csv").write_text("\n".join(["child,group,site", *arms, "never came,training,school 1"]))
    table = script("training_effect", tmp_path, study, "--allocation", tmp_path / "arms.csv")
    assert (table["n"].tolist(), table["imputed"].tolist()) == ([41, 40], [1, 0])
    assert (table["ci_low"] > 0).all()

    tables = package.load(study)
    pairs = np.array(tables["scores"].query("measure == 'ability'").groupby("child")["value"].apply(list).tolist())
    ages = tables["sessions"].groupby("child")["age_months"].first()
    design = np.column_stack([np.arange(1, 41) <= 20, np.ones(40), pairs[:, 0], ages, np.arange(1, 41) % 2])
    assert table["effect"][1] == pytest.approx(np.linalg.solve(design.T @ design, design.T @ pairs[:, 1])[0])


def test_the_sample_size_script(study, tmp_path):
    power = script("sample_size", tmp_path, study).pivot_table("power", "children_per_arm", "trials")
    assert power.iloc[:, -1].is_monotonic_increasing and power.loc[60].is_monotonic_increasing
    assert script("sample_size", tmp_path, "--pool", 20, "--effect", 0)["power"].between(0.03, 0.07).all()


@pytest.mark.parametrize(
    ("name", "measure"),
    [("sides-assess", []), pytest.param("soup-assess", ["--measure", "dprime"], marks=pytest.mark.slow)],
)
def test_the_sample_size_of_any_task(tmp_path, name, measure):
    options = ["--protocol", name, *measure, "--pool", 12, "--cluster-size", 20, "--icc", 0.1, "--dropout", 0.1]
    table = script("sample_size", tmp_path, *options)
    assert table["power"].is_monotonic_increasing and table["children_per_arm"][0] == 20 * table["clusters_per_arm"][0]
