"""The effect of an arm: against published refits, under relabelling, and where it cannot be estimated."""

from datetime import date

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats

from fextask import FextaskError, scoring
from fextask.files.tables.choices import Choices, Spelling, named_columns
from fextask.imports.studies.allocation_table import read_allocation

RESULT = ["effect", "se", "df", "p", "n", "imputed"]


def quietly(children, control="control"):
    return scoring.arm_effect(children, control, tell=len)


def study(seed=0, size=72, classes=0, effect=0.0):
    """With drop-outs, missing baselines and covariates, and a rare diagnosis whose children all dropped out."""
    rng, number = np.random.default_rng(seed), np.arange(size)
    unit = number % classes if classes else number
    baseline = rng.normal(size=size)
    children = pd.DataFrame(
        {
            "group": np.where(unit % 2, "training", "control"),
            "site": np.where(unit % 4 < 2, "north", "south"),
            "cluster": [f"class {each}" for each in unit] if classes else None,
            "baseline": np.where(rng.random(size) < 0.1, np.nan, baseline),
            "age": np.where(rng.random(size) < 0.1, np.nan, rng.normal(80, 9, size)),
            "diagnosis": rng.choice(np.array(["none", "none", "adhd", "dyslexia", None]), size),
            "outcome": 50 + baseline + effect * (unit % 2) + rng.normal(size=size) + rng.normal(0, 0.4, size)[unit],
        }
    )
    children.loc[[1, 3], "diagnosis"] = "rare"
    children.loc[(children["diagnosis"] == "rare") | (rng.random(size) < 0.15), "outcome"] = np.nan
    return children


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([0, 12]), st.randoms())
def test_labels_and_the_order_of_rows_and_columns_change_nothing(seed, classes, random):
    children = study(seed, classes=classes)
    other = children.sample(frac=1, random_state=seed)[random.sample(list(children), children.shape[1])]
    for name in ("site", "cluster", "diagnosis"):
        labels = other[name].dropna().unique()
        other[name] = other[name].map(
            dict(zip(labels, random.sample(["(missing)", *"abcdefghijklm"], len(labels)), strict=True))
        )
    other["group"] = other["group"].map({"control": "z", "training": "a"})
    assert quietly(other, "z")[RESULT].to_numpy() == pytest.approx(quietly(children)[RESULT].to_numpy(), abs=1e-5)


@settings(max_examples=12)
@given(st.integers(0, 10**6), st.sampled_from([0, 12]))
def test_calling_the_other_arm_the_control_changes_only_the_sign(seed, classes):
    children = study(seed, classes=classes)
    one, other = quietly(children), quietly(children, "training")
    mirrored = other.assign(effect=-other["effect"], ci_low=-other["ci_high"], ci_high=-other["ci_low"])
    columns = [*RESULT, "ci_low", "ci_high"]
    assert mirrored[columns].to_numpy() == pytest.approx(one[columns].to_numpy(), abs=1e-5)


# Without classes: statsmodels' OLS. With a random intercept: `lme` of R's nlme 3.1-162, by REML.
MAJIC = {
    "pvAvg": (163, (0.0797, 0.0373, 0.034), (0.06869, 0.04818, 0.1711)),
    "gonogo": (163, (-0.0241, 0.0151, 0.112), (-0.02214, 0.01725, 0.2155)),
    "swm": (160, (0.3030, 0.2147, 0.160), (0.30487, 0.21710, 0.1773)),
}


@pytest.mark.parametrize("measure", MAJIC)
def test_a_real_school_trial(shared, measure):
    rows = pd.read_csv(shared / "reference" / "majic" / "data.csv")
    wide = rows.pivot(index=["subid", "class_num", "grade", "group"], columns="year", values=measure).reset_index()
    children = wide.drop(columns="subid").rename(columns={2015: "baseline", 2016: "outcome"})
    n, plain, mixed = MAJIC[measure]
    found = quietly(children.drop(columns="class_num"), "CNTL").iloc[1]
    assert found["n"] == n and found[["effect", "se", "p"]].tolist() == pytest.approx(plain, abs=5e-4)
    for role in ("cluster", "site"):
        found = quietly(children.rename(columns={"class_num": role}), "CNTL").iloc[1]
        assert found["df"] == 18 and found[["effect", "se", "p"]].tolist() == pytest.approx(mixed, abs=1e-4)


def test_equal_classes_give_the_t_test_of_their_means():
    rng, unit = np.random.default_rng(3), np.repeat(np.arange(8), 10)
    outcome = rng.normal(size=80) + rng.normal(size=8)[unit]
    children = pd.DataFrame({"group": np.where(unit < 4, "control", "training"), "cluster": unit, "outcome": outcome})
    means = outcome.reshape(8, 10).mean(axis=1)
    found = quietly(children).iloc[0]
    assert (found["df"], found["p"]) == (6, pytest.approx(stats.ttest_ind(means[4:], means[:4]).pvalue, abs=1e-5))


def test_drop_outs_count_with_the_outcome_that_their_baseline_predicts():
    """The effect equals the baseline, whose mean is 0. The weaker half of the trained arm drops out."""
    rng, baseline = np.random.default_rng(0), np.tile(np.linspace(-2, 2, 200), 2)
    trained = np.arange(400) < 200
    outcome = np.where(trained & (baseline < 0), np.nan, baseline * (1 + trained) + rng.normal(0, 0.1, 400))
    children = pd.DataFrame({"group": np.where(trained, "t", "control"), "baseline": baseline, "outcome": outcome})
    by_intention, complete = quietly(children).to_dict("records")
    assert (by_intention["n"], by_intention["imputed"]) == (400, 100)
    assert by_intention["effect"] == pytest.approx(0, abs=0.06) and complete["effect"] > 0.5


def test_a_site_whose_trained_children_all_dropped_out_does_no_harm():
    children = study(size=240, effect=1.0).assign(site=list("abc") * 80)
    lost = (children["group"] == "training") & (children["site"] == "c")
    found = quietly(children.assign(outcome=children["outcome"].mask(lost))).iloc[0]
    assert 0.3 < found["ci_low"] < 1 < found["ci_high"] < 1.7


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda c: c.assign(site=c["group"]), "come from one class or site"),
        (lambda c: c.assign(teacher=c["group"].map({"control": "A", "training": "B"})), 'told from "teacher"'),
        (lambda c: c.assign(outcome=c["outcome"].where(c["group"] == "control")), 'in the arm "training" have an'),
        (lambda c: c.assign(outcome=5.0), "does not vary"),
        (lambda c: c.assign(cluster=["a", None] * 36), "36 of 72 children have no cluster"),
        (lambda c: c[:9], "the model has|can be told from"),
        (lambda c: c.assign(group=c["group"].str.upper()), 'Did you mean "CONTROL"'),
    ],
)
def test_a_design_that_cannot_be_estimated_is_refused_with_its_cause(change, cause):
    with pytest.raises(FextaskError, match=cause):
        quietly(change(study()))


def outside_results(rows):
    outcomes = pd.DataFrame(rows, columns=["child", "date", "value"]).assign(outcome="reading", simulated=0)
    empty = pd.DataFrame(columns=["child", "session", "seat", "measure", "age_months", "purpose", "protocol"])
    tables = {"outcomes": outcomes, "scores": empty[["session", "seat", "measure"]], "sessions": empty}
    return tables, pd.DataFrame({"group": "control"}, sorted(set(outcomes["child"])))


def test_a_childs_only_value_is_a_baseline_or_an_outcome_by_its_date():
    both = [(child, day, value) for child in "abc" for day, value in (("2026-03-02", 1), ("2026-06-01", 2))]
    others = [
        ("early", "2026-03-09", 3),
        ("late", "2026-05-28", 4),
        ("again", "2026-03-02", 5),
        ("again", "2026-03-04", 6),
    ]
    tables, allocation = outside_results(
        both + [(child, day, value) for child in "de" for _, day, value in both[:2]] + others
    )
    found = scoring.allocated_children(tables, allocation, "reading", tell=len)[["baseline", "outcome"]].fillna(0)
    assert found.loc[["a", "early", "late", "again"]].to_numpy().tolist() == [[1, 2], [3, 0], [0, 4], [5, 0]]


def test_with_one_value_for_every_child_it_asks_for_the_day():
    tables, allocation = outside_results([("a", "2026-06-01", 1), ("b", "2026-06-02", 2)])
    with pytest.raises(FextaskError, match="--outcomes-from"):
        scoring.allocated_children(tables, allocation, "reading", tell=len)
    found = scoring.allocated_children(tables, allocation, "reading", outcomes_from=date(2026, 5, 1), tell=len)
    assert found["outcome"].tolist() == [1, 2]


def test_missing_consent_is_named_as_a_cause():
    tables, allocation = outside_results([("a", "2026-06-01", 1)])
    with pytest.raises(FextaskError, match="research consent"):
        scoring.allocated_children(tables | {"outcomes": tables["outcomes"][:0]}, allocation, "reading")


@pytest.mark.parametrize(("effect", "per_arm", "published"), [(0.5, 64, 0.80), (0.8, 26, 0.81), (0.2, 393, 0.80)])
def test_power_agrees_with_the_t_tests(effect, per_arm, published):
    """Cohen's sample sizes for small, medium and large effects."""
    assert scoring.power(effect, per_arm) == pytest.approx(published, abs=0.012)


def test_power_falls_by_the_design_effect_and_with_drop_outs():
    alone = scoring.power(0.2, 400)
    assert scoring.power(0.2, 500, dropout=0.2) == pytest.approx(alone, abs=0.005)
    assert scoring.power(0.2, 1160, cluster_size=20, icc=0.1) == pytest.approx(alone, abs=0.01)  # 1 + 19 x 0.1 = 2.9


def test_no_value_from_after_training_began_is_a_baseline_and_unused_ones_are_named():
    windows = {"pre": (1, "01-01", "01-07"), "play": (2, "01-08", "02-28"), "post": (3, "03-01", "03-07")}
    rows = [
        (child, arm, visit, number, f"2026-{opens}", f"2026-{closes}", arm if visit == "play" else "test")
        for child, arm in (("a", "training"), ("b", "control"))
        for visit, (number, opens, closes) in windows.items()
    ]
    visits = pd.DataFrame(rows, columns=["child", "group", "visit", "visit_number", "opens", "closes", "protocols"])
    visits = visits.assign(study="s", first_group=visits["group"], date=visits["opens"], status="done", simulated=0)
    dated = [("a", "2026-01-20", 1), ("a", "2026-03-02", 2), ("b", "2026-01-03", 3), ("b", "2026-01-20", 4)]
    tables, said = outside_results(dated)[0], []
    tables |= {"visits": visits.assign(age_months=80)}
    found = scoring.study_children(tables, "reading", tell=said.append)
    assert found[["baseline", "outcome"]].fillna(0).to_numpy().tolist() == [[0, 2], [3, 0]]
    assert "2 values are not used" in said[0] and "a and b." in said[0] and "1 of those children" in said[1]


def test_the_outcomes_of_each_arm_are_counted():
    children, said = study(classes=12), []
    children.loc[children["cluster"] == "class 0", "outcome"] = np.nan
    scoring.arm_effect(children, tell=said.append)
    seen = children.query("group == 'control'")["outcome"].count()
    assert f"control: {seen} of 36 children have an outcome, in 5 of 6 clusters." in said[0]


def test_classes_under_any_heading_are_asked_about(tmp_path):
    rows = [f"c{n},{'ab'[n % 2]},room {n % 6}\n" for n in range(24)]
    (path := tmp_path / "arms.csv").write_text("child,group,class_num\n" + "".join(rows))
    with pytest.raises(FextaskError, match="--column cluster=class_num"):
        read_allocation(path, ["c1"], Choices(), len)
    for answer, clusters in (("cluster=class_num", 6), ("ignore=class_num", 1)):
        found = read_allocation(path, ["c1"], Choices(Spelling(), named_columns([answer])), len)
        assert found["cluster"].nunique() == clusters
