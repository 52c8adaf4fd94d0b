"""The statistics against other people's published results, each within its stated tolerance."""

import json

import numpy as np
import pandas as pd
import pytest

from fextask.stats.agreement import icc, split_half
from fextask.stats.grouped import Groups
from fextask.stats.single_case import crawford_howell, nap, reliable_change, tau_u
from fextask.stats.trial_scores import dprime, post_error_slowing, rt_cost, speed_accuracy
from fextask.stats.trimming import criterion, kept, trim

STROOP = ("incongruent", "congruent")


@pytest.fixture
def worked(shared):
    return json.loads((shared / "reference" / "worked_examples.json").read_text("utf-8"))


@pytest.fixture
def example(worked):
    """The input of a worked example, and its expected values to compare with."""

    def find(name):
        (found,) = (each for each in worked["examples"] if each["name"] == name)
        return found["input"], {key: within(value, found) for key, value in found["expected"].items()}

    return find


@pytest.fixture
def study(shared):
    """The trials of a data set, and its published results by name."""

    def load(name):
        folder = shared / "reference" / name
        checks = json.loads((folder / "expected.json").read_text("utf-8"))["checks"]
        return pd.read_csv(folder / "data.csv"), {check["name"]: check for check in checks}

    return load


def within(expected, check):
    return pytest.approx(expected, rel=0, abs=check["abs_tolerance"], nan_ok=True)


def assert_published(found, check):
    expected = check["expected"]
    if isinstance(expected, dict):
        by_name = {"/".join(map(str, key)) if isinstance(key, tuple) else key: value for key, value in found.items()}
        found = {key: by_name[key] for key in expected}
        expected = {key: np.nan if value is None else value for key, value in expected.items()}
    assert found == within(expected, check), check["name"]


def each(trials, score, by="participant"):
    keys, scores = zip(*((key, score(own)) for key, own in trials.groupby(by)), strict=True)
    return pd.Series(scores, pd.Index(list(keys)))


def grouped(trials, by):
    groups = trials.groupby(by)
    return Groups(groups.ngroup().to_numpy(), groups.ngroups), groups.size().index


def cell_means(trials):
    return trials.groupby(["participant", "condition"])["rt_ms"].mean()


def trimmed(trials, rule):
    return pd.concat(trim(own, rule) for _, own in trials.groupby("participant"))


def test_the_six_iccs(example):
    given, expected = example("icc_shrout_fleiss")
    assert {form: icc(given["targets_by_judges"], form).value for form in expected} == expected


@pytest.mark.parametrize("name", ["nap_tau_parker_1", "tau_u_tarlow"])
def test_non_overlap(example, name):
    given, expected = example(name)
    overlap = nap(given["A"], given["B"])
    found = {"nap": overlap.value, "tau": 2 * overlap.value - 1, "tau_u": tau_u(given["A"], given["B"]).value}
    found |= {"nap_se": overlap.se, "nap_ci_low": overlap.ci_low, "nap_ci_high": overlap.ci_high}
    assert {key: found[key] for key in expected} == expected


def test_reliable_change_counts(example):
    given, expected = example("rci_counts_claus")
    se = np.std(given["pre"], ddof=1) * np.sqrt(2 * (1 - given["reliability"]))
    changes = [reliable_change(*pair, se_difference=se) for pair in zip(given["pre"], given["post"], strict=True)]
    signs = [np.sign(change.value) * change.reliable for change in changes]
    assert {"improved": signs.count(-1), "unchanged": signs.count(0), "deteriorated": signs.count(1)} == expected


def test_crawford_howell(example):
    given, expected = example("crawford_howell")
    test = crawford_howell(**given)
    assert {"t": test.t, "df": test.df, "p": test.p, "z_cc": test.z, "percent_below": test.percent_below} == expected
    # Inverting R's non-central pt() gives these bounds. singcar's README has 0.95 to 12.47, or 0.96 to 12.44 by Bayes.
    assert (test.ci_low, test.ci_high) == pytest.approx((0.95577, 12.43803), abs=1e-4)


def test_crawford_howell_from_a_summary(example):
    given, expected = example("crawford_howell_summary")
    spread = np.arange(given["n"])
    controls = given["mean"] + given["sd"] * (spread - spread.mean()) / spread.std(ddof=1)
    assert crawford_howell(given["case"], controls).t == expected["t"]


def test_speed_and_accuracy_combined(example):
    given, expected = example("ies_rcs_lisas")
    found = speed_accuracy(pd.DataFrame({"rt_ms": 1000 * np.array(given["rt_s"]), "correct": given["correct"]}))
    in_seconds = (found.inverse_efficiency_ms / 1000, found.rate_correct_score, found.lisas_ms / 1000)
    assert in_seconds == (expected["ies"], expected["rcs"], expected["lisas"])


@pytest.mark.parametrize("name", ["dprime_loglinear_1", "dprime_loglinear_2"])
def test_dprime(example, name):
    given, expected = example(name)
    assert dprime(**given).value == expected["dprime"]


@pytest.mark.parametrize("rule", ["non-recursive", "modified-recursive"])
def test_the_anchor_points_give_the_whole_table_of_criteria(worked, rule):
    table = worked["van_selst_jolicoeur_criteria"]
    published = table[rule.replace("-", "_")]
    assert list(criterion(rule, [*table["n"], 5000])) == pytest.approx([*published, published[-1]], abs=1e-9)


def test_sro_stroop(study):
    trials, checks = study("sro_stroop")
    assert_published(each(trials, lambda own: rt_cost(own, *STROOP)), checks["stroop_rt"])
    assert_published(each(trials, post_error_slowing), checks["post_error_slowing"])

    people, names = grouped(trials, "participant")
    rt_ms, correct = trials["rt_ms"].to_numpy(float), (trials["correct"] == 1).to_numpy()
    answered, usable = np.isfinite(rt_ms), kept("none", rt_ms, correct, people)
    hard, easy = (people.proportion(correct, answered & (trials["condition"] == name).to_numpy()) for name in STROOP)
    for name, values in {
        "acc": people.proportion(correct, answered).value,
        "avg_rt": people.median(rt_ms, usable).value,
        "std_rt": people.mean_and_sd(rt_ms, usable)[1],
        "missed_percent": people.proportion(~answered, np.ones(len(trials), bool)).value,
        "stroop_acc": hard.value - easy.value,
    }.items():
        assert_published(pd.Series(values, names), checks[name])


def test_hedge_stroop(study):
    trials, checks = study("hedge_stroop")
    visit = ["participant", "session"]
    costs = each(trials, lambda own: rt_cost(trim(own, "mad3"), *STROOP, center="mean"), visit).unstack()
    assert_published(icc(costs).value, checks["icc_rt_cost"])

    errors_kept = trials.assign(correct=True)
    effects = each(errors_kept, lambda own: rt_cost(own, *STROOP, center="mean"), visit).unstack()
    assert_published(list(effects.mean()), checks["untrimmed_effect_mean_ms"])
    assert_published(list(effects.std()), checks["untrimmed_effect_sd_ms"])
    assert_published(list(effects.mean() / effects.sem()), checks["untrimmed_effect_t"])
    assert_published(effects[1].corr(effects[2]), checks["untrimmed_retest_pearson"])
    assert_published(icc(effects, "2,k").value, checks["untrimmed_icc_2k"])


def test_trimr(study):
    trials, checks = study("trimr_synthetic")
    recursive, once = (cell_means(trimmed(trials, rule)) for rule in ("modified-recursive", "non-recursive"))
    assert_published(recursive, checks["modified_recursive"])
    assert_published(once, checks["non_recursive"])
    assert_published((recursive + once) / 2, checks["hybrid"])
    assert_published(cell_means(trimmed(trials, "sd3")), checks["sd3_cell"])
    assert_published(cell_means(trimmed(trials, "none").query("150 < rt_ms < 2000")), checks["absolute_150_2000"])

    people, _ = grouped(trials, "participant")
    surviving = kept("sd3", trials["rt_ms"].to_numpy(float), (trials["correct"] == 1).to_numpy(), people)
    assert_published(cell_means(trials[surviving]), checks["sd3_participant"])


def test_ulrich_flanker(study):
    trials, checks = study("ulrich_flanker")
    usable = trimmed(trials, "anticipations").query("rt_ms < 1200")
    means = cell_means(usable)
    assert_published(means, checks["mean_rt"])
    assert_published(means.unstack().mean(), checks["group_mean_rt"])
    assert_published(means.unstack().std(), checks["group_sd_rt"])
    group = checks["group_mean_rt"]["expected"]
    cost = each(usable, lambda own: rt_cost(own, *STROOP, "mean")).mean()
    assert cost == within(group["incongruent"] - group["congruent"], checks["group_mean_rt"])

    cells, names = grouped(trials, ["participant", "condition"])
    errors = cells.proportion((trials["correct"] == 0).to_numpy(), np.ones(len(trials), bool))
    assert_published(pd.Series(100 * errors.value, names), checks["error_percent"])
    assert_published(pd.Series(100 * errors.value, names).unstack().mean(), checks["group_error_percent"])


def test_food_approach_split_half(study):
    trials, checks = study("food_aat_splithalf")
    trials = trials.assign(cell=2 * (trials["category"] == "food") + (trials["condition"] == "pull"))

    def double_difference(half):
        rt_ms, cell = half["rt_ms"].to_numpy(), half["cell"].to_numpy()
        push_object, pull_object, push_food, pull_food = (np.median(rt_ms[cell == which]) for which in range(4))
        return (pull_food - push_food) - (pull_object - push_object)

    found = split_half(trials, double_difference, within=("cell", "stimulus"), permutations=100)
    assert_published(found.value, checks["split_half_median_double_difference"])
    assert found.n == 36
    assert found.ci_low < found.value < found.ci_high
