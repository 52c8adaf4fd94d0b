"""`fit_norms` against distributions whose percentiles are known, and a reference sample's allowance for age."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from fextask import FextaskError
from fextask.scoring import fit_norms
from fextask.stats.reference import allowing_for_age


def evenly(n):
    """Ages from 5 to 10, and shares of a distribution that cover it evenly at every age."""
    return np.linspace(5, 10, n), (np.arange(n) * (np.sqrt(5) - 1) / 2 + 0.5) % 1


@pytest.mark.parametrize(
    "at_age",
    [
        lambda age: stats.norm(10 * np.log(age), 2),
        lambda age: stats.norm(age, 0.3 * age - 1),
        lambda age: stats.lognorm(0.4, scale=3000 / age),
        lambda age: stats.norm(2 * np.tanh(0.7 * (age - 7.5)), 1),
    ],
    ids=["curved", "widening", "skewed", "with a spurt"],
)
def test_percentiles_are_those_of_the_distribution_in_any_unit_of_age(at_age):
    ages, shares = evenly(1000)
    values = at_age(ages).ppf(shares)
    in_years, in_months = fit_norms(ages, values), fit_norms(list(12 * ages), pd.Series(values))
    for age in (5.2, 7.5, 9.8):
        scores = at_age(age).ppf([0.1, 0.5, 0.9])
        assert in_years.percentile([age] * 3, scores) == pytest.approx([10, 50, 90], abs=3)
        assert in_months.percentile(12 * age, scores) == pytest.approx(in_years.percentile(age, scores), abs=0.1)
        assert in_years.score_at(age, in_years.percentile(age, scores)) == pytest.approx(scores)


def test_there_is_no_percentile_outside_the_ages_or_for_a_missing_value():
    ages, shares = evenly(100)
    norms = fit_norms([*ages, 20, None], [*stats.norm.ppf(shares), None, 1])
    found = norms.percentile([4.99, 5, 10, 10.01, None, 7, 7, 7], [0, 0, 0, 0, 0, None, -1e300, 1e300])
    assert np.isnan(found).tolist() == [True, False, False, True, True, True, False, False]
    assert found[-2:].tolist() == [0, 100] and norms.n == 100 and isinstance(norms.percentile(7, 0), float)


def test_children_of_one_age_give_norms_for_that_age_alone():
    norms = fit_norms([84] * 100, stats.norm.ppf(evenly(100)[1]))
    assert norms.percentile([83, 84], [0, 1]) == pytest.approx([np.nan, 84], abs=1.5, nan_ok=True)


def test_the_interval_adds_the_samples_error_to_the_childs():
    ages, shares = evenly(400)
    norms = fit_norms(ages, ages + stats.norm.ppf(shares))
    for own_error in (0, 0.5):
        half = 1.96 * np.hypot(own_error, 1 / np.sqrt(400))
        found = norms.interval(7.5, 7.5, 7.5 - 1.96 * own_error, 7.5 + 1.96 * own_error)
        assert found == pytest.approx(100 * stats.norm.cdf([-half, half]), abs=0.5)
    assert np.ptp(norms.interval(5, 5, 5, 5)) == pytest.approx(2 * np.ptp(norms.interval(7.5, 7.5, 7.5, 7.5)), rel=0.05)


@pytest.mark.parametrize(
    ("ages", "values", "cause"),
    [
        (range(59), range(59), "at least 60 children"),
        (range(80), range(79), "80 ages and 79 values"),
        (range(80), [1, 2] * 40, "fewer than 5 values"),
        (range(80), ["1"] * 80, "not stored as a number"),
    ],
)
def test_a_sample_that_cannot_give_norms_is_refused(ages, values, cause):
    with pytest.raises(FextaskError, match=cause):
        fit_norms(list(ages), list(values))


def test_a_reference_sample_is_adjusted_for_age_as_a_regression_with_a_dummy_for_the_case():
    ages, values = np.arange(60.0, 72), np.array([0.1, 0.6, 0.2, 0.9, 0.5, 1.2, 0.7, 1.4, 1.3, 1.0, 1.9, 1.6])
    design = np.column_stack([np.ones(13), [*ages, 60], [0] * 12 + [1]])
    fitted, (residual,), *_ = np.linalg.lstsq(design, [*values, 0.3], rcond=None)
    t = fitted[2] / np.sqrt(residual / 10 * np.linalg.inv(design.T @ design)[2, 2])
    found = allowing_for_age(0.3, 60, values, ages)
    assert (found.t, found.percent_below) == pytest.approx((t, 100 * stats.t.cdf(t, 10)))
    assert found.ci_low < 50 < found.percent_below < found.ci_high


def ceilinged(seed, count=600):
    """Whole points up to 20. At 118 months, the underlying 3rd percentile is 19.6 - 1.88 x 3 = 14."""
    rng = np.random.default_rng(seed)
    ages = rng.uniform(60, 120, count)
    return ages, np.round(rng.normal(10 + (ages - 60) / 6.04, 3)).clip(0, 20)


@pytest.mark.parametrize("sign", [1, -1])
def test_scores_that_pile_up_at_a_ceiling_or_a_floor(sign):
    ages, scores = ceilinged(1, 2000)
    norms = fit_norms(ages, sign * scores)
    weak, strong = (3, 97)[::sign]
    assert sign * norms.score_at(118, [weak, strong]) == pytest.approx([14, 20], abs=1)
    drawn = sign * norms.score_at(np.repeat([61, 90, 119], 99), np.tile(np.arange(1, 100), 3))
    assert set(drawn) <= set(range(21))
    # 51% of that age have the top score, so they share the rank 49 + 51 / 2.
    assert norms.percentile(118, sign * 20) == pytest.approx(50 + sign * 24.5, abs=3)
    assert (100 if sign > 0 else 0) in norms.interval(118, sign * 20, sign * 20 - 1, sign * 20 + 1)


def test_a_given_ceiling_holds_though_nobody_reached_it():
    rng = np.random.default_rng(2)
    ages = rng.uniform(60, 120, 100)
    scores = np.minimum(rng.normal(ages / 40, 0.5), 3.83 - rng.uniform(0, 0.2, 100))
    assert fit_norms(ages, scores, ceiling=3.83).score_at(115, 99.9) == [3.83]
    with pytest.raises(FextaskError, match="above the ceiling"):
        fit_norms(ages, scores, ceiling=3)
