"""A small training study with simulated children, from the plan to the group analysis."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import fextask as package
from benchmarks.support.rehearsal import ASSESSORS, NAME, Case, act_out
from tests.support.analysis_scripts import script
from tests.support.studying import sql


@pytest.mark.slow
def test_three_schools_on_four_laptops_reach_the_group_analysis(fextask, tmp_path):
    laptops = act_out(tmp_path, Case(children=24, training_visits=2, gain=2.5, no_post_test=0.1))
    assert {name for (name,) in sql(laptops[ASSESSORS], "SELECT name FROM protocols")} == {
        "witch-assess",
        "witch-probe",
        "sides-assess",
        "span-assess",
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
    sessions = sessions[(sessions["protocol"] == "witch-assess") | (sessions["purpose"] == "training")]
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

    check_other_end_points(fextask, tmp_path, tables)

    (tmp_path / "moved.csv").write_text(f"child,group\n{children.index[children['group'] == 'control'][0]},training")
    fextask(*lead, "study", "allocate", "--from", tmp_path / "moved.csv", "--reallocate")
    again = script("training_effect", tmp_path, tmp_path / "lead.db", "--protocol", "witch-assess")
    assert again["effect"].tolist() == pytest.approx(result["effect"].tolist(), abs=1e-4)


def ancova(children, before, after, *more):
    """The arm's coefficient, among those who have an outcome."""
    known = children.assign(before=before, after=after).dropna(subset="after")
    covariates = [known["group"] == "training", known["before"].fillna(known["before"].mean()), known["age_months"]]
    design = np.column_stack([*covariates, *(each[known.index] for each in more), pd.get_dummies(known["site"])])
    return np.linalg.lstsq(design.astype(float), known["after"], rcond=None)[0][0]


def check_other_end_points(fextask, folder, tables):
    """An untrained task, an outside outcome with a covariate, and the correlations between them."""
    lead, rng = folder / "lead.db", np.random.default_rng(1)
    children = tables["visits"].drop_duplicates("child").set_index("child")
    span = tables["sessions"].merge(tables["scores"].query("measure == 'span_capacity'"))
    span = span.pivot(index="child", columns="visit", values="value")
    found = script("training_effect", folder, folder / "export", "--protocol", "", "--measure", "span_capacity")
    assert found["effect"][1] == pytest.approx(ancova(children, span["pre"], span["post"]), abs=1e-4)

    opens = tables["visits"].groupby("visit")["opens"].first()
    ratings = pd.DataFrame({visit: rng.normal(size=len(children)) for visit in ("pre", "training-1", "post")})
    ratings = ratings.set_axis(children.index).round(3)
    long = ratings.rename(columns=opens).rename_axis(columns="date").stack().rename("Teacher $")
    long.to_csv(folder / "ratings.csv")
    fextask("--db", lead, "outcome", "import", folder / "ratings.csv", "--decimal", "point")
    girl = pd.Series(rng.random(len(children)) < 0.5, children.index)
    girl.map({True: "f", False: "m"}).rename("sex").to_csv(folder / "sex.csv")
    fextask("--db", lead, "covariate", "import", folder / "sex.csv")
    fextask("--db", lead, "export", "--study", NAME, "--all", "--covariates", "-o", folder / "more")
    found = script("training_effect", folder, folder / "more", "--measure", "teacher $", "--covariate", "Sex")
    assert found["effect"][1] == pytest.approx(ancova(children, ratings["pre"], ratings["post"], girl))

    found = script("convergent_validity", folder, folder / "more").set_index(["one", "other", "age"])
    assert len(found) == 12
    both = children.assign(span=span["pre"], rating=ratings["pre"]).dropna(subset="span")
    plain = stats.pearsonr(both["span"], both["rating"])
    row = found.loc["span_capacity", "Teacher $", "left in"]
    assert row[["r", "ci_low", "ci_high"]].tolist() == pytest.approx([plain.statistic, *plain.confidence_interval()])
    inverse = np.linalg.inv(np.corrcoef([both["span"], both["rating"], both["age_months"], both["age_months"] ** 2]))
    partial = -inverse[0, 1] / np.sqrt(inverse[0, 0] * inverse[1, 1])
    assert found.loc[("span_capacity", "Teacher $", "taken out"), "r"] == pytest.approx(partial)


def test_the_validation_plan_is_ready_to_add(fextask, tmp_path):
    fextask("study", "new", tmp_path / "ours.toml", "--from", "validation")
    assert '"ours"' in fextask("study", "add", tmp_path / "ours.toml")
    fextask("study", "lock", "-o", tmp_path / "locked.md")
    assert (tmp_path / "locked.md").read_text("utf-8").count("span-assess") >= 3
