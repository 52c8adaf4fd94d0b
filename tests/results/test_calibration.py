"""Fitting the profile's loads, on simulated plain children. They slip at steady rates, so every true load is 0."""

import json
import re
import shutil
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import pytest

import fextask as package
from fextask import scoring
from fextask.errors import DataError, FextaskError
from fextask.reports.calibration import write_page
from fextask.results.calibration.finding import find_calibration
from fextask.results.calibration.fitting import calibrate
from fextask.results.calibration.queries import insert_calibration
from fextask.results.loading import load_results
from fextask.sessions.simulated.cohort import simulate
from fextask.stats.method import Method, Weights
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.studies.plan.stored import find_study
from fextask.tasks.catalogue import TASKS
from fextask.tasks.protocols import load_protocol
from fextask.tasks.task import Calibrating
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from fextask.tasks.witch.data.scores.children import score_children
from fextask.tasks.witch.data.scores.process.loads import ASSUMED
from tests.support.playing import BOTH, enrolled, protocol
from tests.support.studying import PLAN, locked_study

NAME = "ours-simulated"
AS_RELEASED = {"weights": PROVISIONAL.weights, "prior_sd": 1.25}


@pytest.fixture(scope="module")
def calibrated(tmp_path_factory):
    path = tmp_path_factory.mktemp("calibrated") / "study.db"
    with Database(path, write=True) as db:
        list(simulate(db, protocol(BOTH | {"trials": 96, "response": "cauldron"}, purpose="research"), 30, 1, 1))
        return path, calibrate(db, NAME, Selection(), simulated=True)


@pytest.fixture
def fitted(calibrated, tmp_path):
    shutil.copy(calibrated[0], tmp_path / "test.db")
    return calibrated[1]


@pytest.fixture(scope="module")
def tables(calibrated):
    return package.load(calibrated[0])


def test_the_fit_finds_the_true_loads_and_leaves_those_that_the_trials_cannot_show(fitted):
    rows = fitted.table.set_index("feature")
    for name in ("flexibility", "counting_pips"):
        assert rows["ci_low"][name] < 0 < rows["ci_high"][name] < ASSUMED[name]
    assert (fitted.calibration.loads["counting_aid"], rows["informed"]["counting_aid"]) == (-1, 0)


def test_the_errors_are_those_that_were_made_and_fitting_predicts_them_better(fitted, tables):
    errors, trials = fitted.errors.set_index("kind"), tables["witch_trials"].query("guided == 0")
    on_six = trials.loc[trials["pips"] == 6, "cauldron_correct"]
    assert errors.loc["6 pips", ["trials", "observed"]].tolist() == [len(on_six), pytest.approx(1 - on_six.mean())]
    # The assumed loads take long walks and switches for harder than they are for these children.
    for harder, easier in (("6 pips", "1 pip"), ("switch of figure", "same figure again")):
        assert errors["before"][harder] - errors["before"][easier] > errors["after"][harder] - errors["after"][easier]
    misfit = {when: ((errors[when] - errors["observed"]) ** 2).sum() for when in ("before", "after")}
    assert misfit["after"] < misfit["before"]


def test_the_page_draws_every_kind_of_trial_and_replaces_no_other_page(fitted):
    awkward = replace(fitted, calibration=replace(fitted.calibration, name="../<b>"))
    first, second = write_page(awkward), write_page(awkward)
    page = first.read_text("utf-8")
    assert first != second and first.parent.name == "calibrations" and "<b>" not in page and "SIMULATED" in page
    assert all(f">{kind}</text>" in page for kind in fitted.errors["kind"])


def test_the_command_shows_the_errors_and_says_where_they_are_drawn(fitted, fextask):
    printed = fextask("calibrate", "again", "--simulated")
    assert re.search("counting_pips .* lower than assumed", printed) and "Predicted before" in printed
    assert "<svg" in Path(printed.split("are drawn in ")[1].strip()).read_text("utf-8")


def test_a_profile_rests_on_the_chosen_calibration_and_names_it(fitted, tables, fextask, exported):
    usual, ours = tables["profiles"], exported("--all", "--calibration", NAME)["profiles"]
    assert (set(usual["calibration"]), {row["calibration"] for row in ours}) == ({"provisional-1"}, {NAME})
    # With a smaller load on a switch, the same slips there speak less well of the child.
    flexibility = [float(row["value"]) for row in ours if row["process"] == "flexibility"]
    assert (flexibility < usual.query("process == 'flexibility'")["value"]).all()
    for whose in ([], ["--child", "sim-001"]):
        printed = " ".join(fextask("analyze", "--quick", "--calibration", NAME, *whose).split())
        assert f"taken from the calibration {NAME}." in printed


def test_a_calibration_without_loads_gives_the_usual_profile(tables):
    found = score_children(tables["sessions"], tables["witch_trials"], scoring.Calibration("old", **AS_RELEASED))
    assert found["profiles"]["value"].tolist() == pytest.approx(tables["profiles"]["value"].tolist(), nan_ok=True)
    assert set(found["profiles"]["calibration"]) == {"provisional-1"}


@pytest.mark.parametrize("loads", [{"memory": 1}, {**ASSUMED, "memory": "1"}, {**ASSUMED, "counting": 1e9}])
def test_loads_that_are_not_the_models_are_refused(loads):
    with pytest.raises(DataError, match="loads need a number"):
        scoring.Calibration("ours", **AS_RELEASED, loads=loads)


def planned(db, name):
    locked_study(db, [enrolled(db, "anna")], text=PLAN.replace("[84]", f'[84]\n[analysis]\ncalibration = "{name}"'))
    return find_study(db, "trial").stored.content["calibration"]


def test_a_plan_with_a_calibration_without_loads_is_stored_as_it_always_was(db):
    insert_calibration(db, "old", AS_RELEASED)
    assert planned(db, "old") == {"name": "old", **AS_RELEASED}


def test_a_plan_keeps_the_loads_of_a_file(db, tmp_path):
    ours = replace(PROVISIONAL, name="ours", loads={**ASSUMED, "flexibility": 0.1})
    (tmp_path / "ours.json").write_text(json.dumps(asdict(ours)))
    assert find_calibration(db, str(tmp_path / "ours.json")) == ours
    assert planned(db, "ours.json")["loads"]["flexibility"] == 0.1


@dataclass(frozen=True)
class LanternWeights(Weights):
    def __post_init__(self):
        if set(self.weights) != {"lantern"}:
            raise DataError("Span needs a weight for a lantern.")


def test_a_second_task_can_have_weights_to_fit(db, monkeypatch):
    calibrating = Calibrating(
        provisional=LanternWeights("provisional-span", {"lantern": 1.0}, 1.0),
        model=LanternWeights,
        fit=lambda sessions, frames, name: (LanternWeights(name, {"lantern": len(sessions)}, 1.0), None),
        errors=lambda sessions, frames, fitted: None,
        chapters=lambda fitted: [],
    )
    span = TASKS["span"]
    monkeypatch.setitem(TASKS, "span", replace(span, scoring=replace(span.scoring, calibrating=calibrating)))
    for name, children in (("span-assess", 2), ("witch-brief", 1)):
        list(simulate(db, load_protocol(name), children, 1, seed=1))

    with pytest.raises(FextaskError, match="for one task, and these sessions are of Clumsy Witch and Span"):
        calibrate(db, "both", Selection(), simulated=True)
    calibrate(db, "lanterns", Selection(protocols=["span-assess"]), simulated=True)
    found = find_calibration(db, "lanterns-simulated")
    assert found == LanternWeights("lanterns-simulated", {"lantern": 2}, 1.0)
    scores = load_results(db, Selection(protocols=["witch-brief"]), Method(found)).scores
    assert scores.loc[scores["measure"] == "ability", "calibration"].tolist() == [PROVISIONAL.name]
