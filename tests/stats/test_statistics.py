"""The general statistics on small tables, on nothing, and on bad input."""

from dataclasses import astuple
from statistics import mean, stdev

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from fextask.errors import DataError
from fextask.stats.agreement import FORMS, icc, spearman_brown, split_half
from fextask.stats.grouped import Groups
from fextask.stats.single_case import crawford_howell, nap, reliable_change, tau_u
from fextask.stats.trial_scores import dprime, post_error_slowing, rt_cost, speed_accuracy
from fextask.stats.trimming import RULES, criterion, kept, trim

# Shrout and Fleiss (1979).
JUDGES = [[9, 2, 5, 8], [6, 1, 3, 2], [8, 4, 6, 8], [7, 1, 2, 6], [10, 5, 6, 9], [6, 2, 4, 7]]


def table(rt_ms, correct=1, condition="a"):
    return pd.DataFrame({"rt_ms": rt_ms, "correct": correct, "condition": condition})


def mixed():
    return table([500, 700, 400, 900, None, 1400, 520, 800], [1, 1, 0, 1, 0, 1, 1, 1], list("eh" * 4))


def all_nan(result):
    return np.isnan(astuple(result)).all()


def mean_rt(half):
    return half["rt_ms"].to_numpy().mean()


def test_rt_cost_uses_correct_answered_trials():
    assert rt_cost(mixed(), "h", "e") == 850 - 510
    assert rt_cost(mixed(), "h", "e", "mean") == 950 - 510
    assert rt_cost(mixed(), "h", "e", drop_post_error=True) == 750 - 520
    assert np.isnan(rt_cost(mixed(), "h", "absent"))


def test_only_the_trial_straight_after_an_error_is_dropped():
    trials = table([100, 200, 300, 400, 500], [0, 1, 1, 1, 1], list("hhhhe"))
    assert rt_cost(trials, "h", "e", "mean", True) == 350 - 500


@pytest.mark.parametrize(
    "change",
    [
        lambda t: t.astype({"correct": bool}),
        lambda t: t.astype({"correct": "boolean", "rt_ms": "Int64", "condition": "string"}),
        lambda t: t.astype({"correct": object, "rt_ms": object, "condition": "category"}),
        lambda t: t.assign(correct=t["correct"].astype("boolean").mask(t["rt_ms"].isna())),
        lambda t: t.assign(correct=t["correct"].mask(t["rt_ms"].isna()), extra="x"),
        lambda t: t.set_axis([3, 3, 2, 2, 1, 1, 0, 0]),
    ],
)
def test_types_and_index_make_no_difference(change):
    trials = change(mixed())
    assert rt_cost(trials, "h", "e", drop_post_error=True) == 230
    assert post_error_slowing(trials, 1) == 200
    assert speed_accuracy(trials) == speed_accuracy(mixed())
    assert list(trim(trials, "sd3")["rt_ms"]) == [500, 700, 900, 1400, 520, 800]
    pd.testing.assert_frame_equal(trials, change(mixed()))


def test_post_error_slowing_needs_enough_errors_between_correct_answers():
    trials = table([500, 400, 560, 300, 300, 900, 450, 1000, 400], [1, 0, 1, 0, 0, 1, 0, 1, 0])
    assert post_error_slowing(trials, 2) == (60 + 100) / 2
    assert np.isnan(post_error_slowing(trials, 3))


def test_without_errors_the_combined_scores_are_plain_speed():
    assert astuple(speed_accuracy(table([400, 600, None], [1, 1, 0]))) == (500, 2, 500)


@pytest.mark.parametrize(
    "trials",
    [pd.DataFrame(), table([]), table([500]), table([None] * 9), table([500] * 9, None), table([500] * 9, 0)],
    ids=["no columns", "no rows", "one trial", "timed out", "unscored", "all wrong"],
)
def test_too_few_trials_give_nan(trials):
    assert np.isnan(rt_cost(trials, "a", "b", "mean", True))
    assert np.isnan(post_error_slowing(trials, 0))
    assert all_nan(speed_accuracy(trials))
    assert {len(trim(trials, rule)) for rule in RULES} == {int(len(trials) == 1)}


def test_dprime_is_symmetric_and_needs_both_kinds_of_trial():
    wary, eager = dprime(5, 5, 1, 9), dprime(9, 1, 5, 5)
    assert wary.ci_low < wary.value == approx(eager.value)
    assert wary.ci_high - wary.value == approx(wary.value - wary.ci_low)
    assert 0 < wary.criterion == approx(-eager.criterion)
    assert all(all_nan(dprime(*counts)) for counts in [(0, 0, 0, 0), (3, 1, 0, 0), (0, 0, 2, 2), (None, 1, 1, 1)])


@pytest.mark.parametrize(("rule", "fastest"), [("none", 99), ("mad3", 100), ("sd3", 151), ("anticipations", 200)])
def test_the_floor_of_each_rule(rule, fastest):
    assert trim(table([99, 100, 150, 151, 199, 200]), rule)["rt_ms"].min() == fastest


@pytest.mark.parametrize("rule", RULES)
def test_trimming_spares_constant_and_tiny_cells(rule):
    assert len(trim(table([500.1] * 30 + [300, 9000], condition=["a"] * 30 + [None] * 2), rule)) == 32


@pytest.mark.parametrize("rule", RULES)
def test_cells_trimmed_together_match_cells_trimmed_alone(rule):
    random = np.random.default_rng(1)
    rt_ms, cell = random.lognormal(6, 1, 600).round(-1), random.integers(40, size=600)
    rows = random.random(600) < 0.8
    together = kept(rule, rt_ms, rows, Groups(cell, 42))
    for own in (cell == which for which in range(40)):
        assert (kept(rule, rt_ms[own], rows[own], Groups(np.zeros(own.sum(), int), 1)) == together[own]).all()


def test_modified_recursive_follows_its_definition_in_small_cells():
    def plainly(rts):
        while len(rest := [rt for rt in rts if rt != max(rts)]) > 1:
            reach = criterion("modified-recursive", len(rts)) * stdev(rest)
            outliers = {rt for rt in (min(rts), max(rts)) if abs(rt - mean(rest)) > reach}
            rts = [rt for rt in rts if rt not in outliers]
            if not outliers or len(rts) < 5:
                break
        return rts

    random = np.random.default_rng(2)
    trials = table(160 + random.lognormal(5, 2, 1500).round(-1), condition=random.integers(200, size=1500))
    found = trim(trials, "modified-recursive").groupby("condition")["rt_ms"].agg(list)
    assert dict(found) == {cell: plainly(list(rts)) for cell, rts in trials.groupby("condition")["rt_ms"]}
    assert found.map(len).sum() < 1400


@pytest.mark.parametrize(
    ("form", "expected"),
    # The value and bounds that pingouin's intraclass_corr gives, unrounded.
    [
        ("1,1", (0.165742, -0.132932, 0.722560)),
        ("2,1", (0.289764, 0.018787, 0.761084)),
        ("3,1", (0.714841, 0.342465, 0.945858)),
        ("1,k", (0.442797, -0.884442, 0.912415)),
        ("2,k", (0.620051, 0.071137, 0.927232)),
        ("3,k", (0.909316, 0.675675, 0.985892)),
    ],
)
def test_icc_intervals(form, expected):
    assert astuple(icc(JUDGES, form)) == approx((*expected, 6), abs=1e-6)


def test_icc_drops_incomplete_people_from_any_kind_of_table():
    gappy = [*JUDGES, [1, None, 2, 3]]
    for scores in (gappy, np.array(gappy, float), pd.DataFrame(gappy), pd.DataFrame(gappy, dtype="Int64")):
        assert astuple(icc(scores)) == approx(astuple(icc(JUDGES)))


def test_a_practice_effect_lowers_agreement_but_not_consistency():
    scores = [[1, 3], [2, 4], [3, 5]]
    assert icc(scores).value == approx(1 / 3)
    assert astuple(icc(scores, "3,1")) == approx((1, 1, 1, 3))


@pytest.mark.parametrize("form", FORMS)
def test_icc_at_the_extremes(form):
    assert astuple(icc([[0.1, 0.1], [0.2, 0.2], [0.7, 0.7]], form)) == approx((1, 1, 1, 3))
    for scores in ([], [[]], [[1, 2]], [[1], [2]], [[0.1, 0.1]] * 3, [[1, 2]] * 3, [[None, None]] * 3, pd.DataFrame()):
        assert np.isnan(astuple(icc(scores, form))[:3]).all()
    for scores in np.random.default_rng(3).integers(3, size=(200, 3, 2)):
        found = icc(scores, form)
        assert not (found.ci_low > found.value + 1e-9 or found.ci_high < found.value - 1e-9 or found.ci_high > 1 + 1e-9)


def test_spearman_brown():
    assert [spearman_brown(r) for r in (0, 0.6, 1, -1, None)] == approx([0, 0.75, 1, np.nan, np.nan], nan_ok=True)


def test_split_half_recovers_a_known_reliability_and_repeats_with_its_seed():
    random = np.random.default_rng(4)
    person = np.repeat(np.arange(200), 16)
    trials = table(900 + random.normal(0, 50, 200)[person] + random.normal(0, 100, 3200)).assign(participant=person)
    found, again, other = (split_half(trials, mean_rt, permutations=4, seed=seed) for seed in (0, 0, 1))
    assert found.ci_low < 50**2 / (50**2 + 100**2 / 16) < found.ci_high < found.ci_low + 0.15
    assert found == again != other


def test_halves_are_balanced_at_every_depth_and_stay_in_order():
    trials = table(range(12), condition=list("ab") * 6).assign(child="x", item=[0, 0] * 2 + list(range(1, 9)))
    halves = []
    split_half(trials, lambda half: halves.append(half), by="child", within=("condition", "item"), permutations=20)
    for first, second in zip(halves[::2], halves[1::2], strict=True):
        assert sorted([*first.index, *second.index]) == list(range(12))
        assert first.index.is_monotonic_increasing
        assert sorted(first["condition"]) == list("aaabbb")
        assert sorted(first.loc[first["item"] == 0, "condition"]) == ["a", "b"]
    assert len({tuple(half.index) for half in halves}) > 20


@pytest.mark.parametrize("rt_ms", [[], [500], [1, 2, 3, 4], [500.1] * 20, [np.nan] * 20])
def test_split_half_of_too_little_is_nan(rt_ms):
    trials = table(rt_ms).assign(participant=np.arange(len(rt_ms)) // 2)
    assert np.isnan(astuple(split_half(trials, mean_rt, permutations=2))[:3]).all()


def test_phases_that_do_not_overlap_are_still_uncertain():
    up, down = nap([1, 2, None, 3], pd.Series([4, 5, 6])), nap([4, 5, 6], [1, 2, 3])
    assert 0 < up.ci_low < up.value == up.ci_high == 1
    assert up.se > 0
    assert astuple(down) == approx((0, up.se, 0, 1 - up.ci_low))


def test_tau_u_takes_off_the_trend_of_the_baseline():
    assert [tau_u(baseline, [4, 5]).value for baseline in ([1, 2, 3], [2, 2, 2], [3, 2, 1])] == [0.5, 1, 1.5]


def test_phases_that_are_all_tied_overlap_wholly():
    tied = nap([0.1] * 3, [0.1] * 4)
    assert (tied.value, tau_u([0.1] * 3, [0.1] * 4).value) == (0.5, 0)
    assert tied.ci_low < 0.5 < tied.ci_high


@pytest.mark.parametrize("values", [[], [0.1], [None] * 3])
def test_too_short_a_phase_gives_nan(values):
    assert all_nan(nap(values, [0.1, 0.1]))
    assert all_nan(tau_u([0.1, 0.1], values))


@pytest.mark.parametrize("values", [[], [0.1], [0.1] * 3, [None] * 3])
def test_controls_that_do_not_differ_give_nan(values):
    test = crawford_howell(1, values)
    assert np.isnan([test.t, test.p, test.z, test.percent_below, test.ci_low, test.ci_high]).all()


@pytest.mark.parametrize("case", [-1000, -9, 3, 12, 1000])
def test_the_percentage_below_lies_in_its_interval(case):
    test = crawford_howell(case, [1, 2, 3, 4, 5, None])
    assert -0.001 < test.ci_low - 1e-6 <= test.percent_below <= test.ci_high + 1e-6 < 100.001
    assert test.df == 4


def test_reliable_change_allows_for_practice():
    assert astuple(reliable_change(10, 15, se_difference=2)) == (2.5, True)
    assert astuple(reliable_change(10, 15, se_difference=2, practice_effect=2)) == (1.5, False)
    for unknown in (reliable_change(None, 1, se_difference=1), reliable_change(1, 2, se_difference=0)):
        assert np.isnan(unknown.value)
        assert unknown.reliable is False


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: rt_cost(mixed().rename(columns={"rt_ms": "RT_ms"}), "h", "e"), 'no column "rt_ms".*"RT_ms"'),
        (lambda: rt_cost(mixed().drop(columns="condition"), "h", "e"), 'no column "condition". Add it'),
        (lambda: rt_cost(mixed(), "h", "e", "medain"), 'Did you mean "median"'),
        (lambda: rt_cost([1, 2], "h", "e"), "Pass a pandas DataFrame"),
        (lambda: speed_accuracy(table(["500", "slow"])), 'rt_ms holds "500".*Convert'),
        (lambda: speed_accuracy(table(pd.to_timedelta([1, 2], "s"))), "not stored as a number"),
        (lambda: speed_accuracy(table([500, -1])), "rt_ms holds -1. Leave it empty"),
        (lambda: speed_accuracy(table([500, np.inf])), "infinite"),
        (lambda: speed_accuracy(table([500], 2)), "correct holds 2"),
        (lambda: post_error_slowing(mixed(), -1), "min_errors is -1"),
        (lambda: trim(mixed(), "mad"), 'Did you mean "mad3"'),
        (lambda: dprime(1, -1, 1, 1), "misses is -1"),
        (lambda: dprime(0.8, 0.2, 0.1, 0.9), "hits is 0.8. Give a count"),
        (lambda: icc(JUDGES, "2"), 'Choose from: "1,1"'),
        (lambda: icc([[1, 2], [3]]), "equally long"),
        (lambda: icc(pd.DataFrame({"child": ["a", "b"], "first": [1, 2]})), 'holds "a"'),
        (lambda: spearman_brown(2), "from -1 to 1"),
        (lambda: split_half(mixed(), mean_rt), 'no column "participant"'),
        (lambda: split_half(mixed(), mean_rt, by="rt_ms"), "empty in some rows"),
        (lambda: split_half(mixed(), mean_rt, permutations=0), "1 or more"),
        (lambda: split_half(mixed(), "rt_ms"), "Give a function"),
        (lambda: tau_u(JUDGES, [1, 2]), "baseline has the wrong shape"),
        (lambda: crawford_howell([1, 2], [1, 2]), "Give one number"),
        (lambda: reliable_change(1, 2, se_difference=-1), "se_difference is -1"),
    ],
)
def test_malformed_input_is_explained(call, message):
    with pytest.raises(DataError, match=message):
        call()
