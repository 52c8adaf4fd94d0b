"""A small training study with simulated children, from the plan to the group analysis."""

from importlib import import_module

import numpy as np
import pandas as pd
import pytest

import fextask as package
from benchmarks.rehearsal import ASSESSORS, NAME, Case, act_out
from tests.conftest import ROOT
from tests.studying import sql
from tests.test_analysis import script


def test_three_schools_on_four_laptops_reach_the_group_analysis(fextask, tmp_path):
    laptops = act_out(tmp_path, Case(children=24, training_visits=2, gain=2.5, no_post_test=0.1))
    assert {name for (name,) in sql(laptops[ASSESSORS], "SELECT name FROM protocols")} == {
        "witch-assess",
        "witch-probe",
    }
    fextask("consent", "sim-001", "--withdraw", "research", "--db", laptops["north"])
    fextask("child", "erase", "sim-002", "--yes", "--db", laptops["south"])
    lead = ("--db", tmp_path / "lead.db")
    fextask(*lead, "merge", *laptops.values(), tmp_path / "study-file.db")
    fextask(*lead, "export", "--study", NAME, "--all", "-o", tmp_path / "export")

    tables = package.load(tmp_path / "export")
    sessions, visits, flow = tables["sessions"], tables["visits"], tables["flow"].groupby("stage")["children"].agg(list)
    assert tables["deviations"].empty and visits["child"].nunique() == 22
    assert (flow["allocated"], sum(flow["erased"]), sum(flow["research_consent_withdrawn"])) == ([12, 12], 1, 1)
    played = sessions[sessions["purpose"] == "training"].groupby("group")["protocol"].agg(set).to_dict()
    assert played == {"training": {"witch-coach"}, "control": {"witch-coach-control"}}
    assert sessions.groupby("child")["form"].nunique().max() == 1 < sessions["form"].nunique()
    sessions = sessions[sessions["protocol"] != "witch-probe"]
    assert (visits["status"] == "done").sum() == len(sessions) and set(visits["status"]) == {"done", "missed"}

    result = script("training_effect", tmp_path, tmp_path / "export", "--protocol", "witch-assess")
    missed = (visits.query("visit == 'post'")["status"] == "missed").sum()
    assert missed and result[["n", "imputed"]].to_numpy().tolist() == [[22, missed], [22 - missed, 0]]
    assert result["ci_low"][1] > 0 and result["effect"][0] > 0 and result["simulated"].all()

    ability = sessions.merge(tables["scores"].query("measure == 'ability'")).pivot(
        index="child", columns="visit", values="value"
    )
    children = visits.drop_duplicates("child").set_index("child").join(ability).dropna(subset="post")
    covariates = [children["group"] == "training", children[["pre", "age_months"]], pd.get_dummies(children["site"])]
    design = np.column_stack(covariates).astype(float)
    assert result["effect"][1] == pytest.approx(np.linalg.solve(design.T @ design, design.T @ children["post"])[0])

    (tmp_path / "moved.csv").write_text(f"child,group\n{children.index[children['group'] == 'control'][0]},training")
    fextask(*lead, "study", "allocate", "--from", tmp_path / "moved.csv", "--reallocate")
    again = script("training_effect", tmp_path, tmp_path / "lead.db", "--protocol", "witch-assess")
    assert again["effect"].tolist() == pytest.approx(result["effect"].tolist(), abs=1e-4)


def test_a_site_with_no_outcomes_is_imputed_from_the_others(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "analysis")
    effect, rng = import_module("training_effect").effect, np.random.default_rng(1)
    children = pd.DataFrame({"site": list("abc") * 40, "baseline": rng.normal(size=120), "age": rng.normal(80, 9, 120)})
    trained = np.arange(120) % 2 == 0
    outcome = 50 + children["baseline"] + trained + rng.normal(0, 0.5, 120)
    found = effect(children.assign(outcome=outcome.mask(trained & (children["site"] == "c"))), trained, 100)
    assert 0.5 < found["ci_low"] < 1 < found["ci_high"] < 1.5
