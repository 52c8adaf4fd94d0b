"""Statistics for one person: between two phases, between two occasions, and against a small sample."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import special

from fextask.errors import DataError
from fextask.stats.checking import number, numbers
from fextask.stats.grouped import Z95, Floats


@dataclass(frozen=True)
class Nap:
    """Non-overlap of all pairs, with its standard error and 95% interval."""

    value: float
    se: float
    ci_low: float
    ci_high: float


@dataclass(frozen=True)
class TauU:
    """Non-overlap less the trend of the baseline."""

    value: float


@dataclass(frozen=True)
class CrawfordHowell:
    """Where one score lies among controls."""

    t: float
    df: int
    p: float  # the lower tail
    z: float
    percent_below: float
    ci_low: float  # the 95% interval of percent_below
    ci_high: float


@dataclass(frozen=True)
class ReliableChange:
    """The reliable change index, and whether it is beyond 1.96 either way."""

    value: float
    reliable: bool


def nap(baseline: ArrayLike, treatment: ArrayLike) -> Nap:
    """Non-overlap of all pairs: the share of pairs in which treatment is above baseline, with ties counting half.

    Chance is 0.5. Where lower is better, negate both phases. The standard error is the unbiased one, kept above 0 when
    the phases do not overlap, and the 95% interval is Newcombe's score interval. Both assume independent observations.

    Missing values are dropped. NaN if a phase has fewer than two values. With all the values tied it is 0.5.
    """
    a, b = _observed(baseline, "baseline"), _observed(treatment, "treatment")
    if not _comparable(a, b):
        return Nap(math.nan, math.nan, math.nan, math.nan)
    m, n = len(a), len(b)
    wins = (np.sign(b - a[:, None]) + 1) / 2
    value = float(wins.mean())
    inside = min(max(value, 0.5 / (m * n)), 1 - 0.5 / (m * n))
    spread = n * wins.mean(axis=1).var() + m * wins.mean(axis=0).var() - 2 * wins.var()
    variance = (inside * (1 - inside) + spread) / ((m - 1) * (n - 1))

    def bound(rejected: float) -> float:
        """Bisect for the furthest true value that the score test accepts."""
        accepted = value
        for _ in range(50):
            x = (accepted + rejected) / 2
            expected = x * (1 - x) / (m * n) * (1 + ((m + n) / 2 - 1) * ((1 - x) / (2 - x) + x / (1 + x)))
            accepted, rejected = (x, rejected) if (value - x) ** 2 <= Z95**2 * expected else (accepted, x)
        return accepted

    return Nap(value, math.sqrt(max(variance, 0)), bound(0), bound(1))


def tau_u(baseline: ArrayLike, treatment: ArrayLike) -> TauU:
    """Tau-U corrected for baseline trend: (S between the phases - S within the baseline) / (m n).

    S is the number of pairs that rise minus the number that fall, and m and n are the lengths of the phases, each given
    in time order. With this denominator the value can pass -1 or 1; other variants divide by more pairs.

    Missing values are dropped. NaN if a phase has fewer than two values. With all the values tied it is 0.
    """
    a, b = _observed(baseline, "baseline"), _observed(treatment, "treatment")
    if not _comparable(a, b):
        return TauU(math.nan)
    between, trend = np.sign(b - a[:, None]).sum(), np.triu(np.sign(a - a[:, None])).sum()
    return TauU(float(between - trend) / (len(a) * len(b)))


def crawford_howell(case: float, controls: ArrayLike) -> CrawfordHowell:
    """Crawford and Howell's (1998) test of one score against a small sample of controls, assumed to be normal.

    z = (case - mean) / SD, with n - 1 in the SD, and t = z / sqrt((n + 1) / n) on n - 1 degrees of freedom. `p` is the
    lower tail, so it is small for a low score. `percent_below` estimates how much of the controls' population scores
    below the case, and its 95% interval is Crawford and Garthwaite's (2002), from the non-central t distribution.

    Missing controls are dropped. All but `df` are NaN if the case is missing or no two controls differ.
    """
    case, sample = number(case, "case"), _observed(controls, "controls")
    n = len(sample)
    if math.isnan(case) or n < 2 or np.ptp(sample) == 0:
        return CrawfordHowell(math.nan, max(n - 1, 0), math.nan, math.nan, math.nan, math.nan, math.nan)
    z = float((case - sample.mean()) / sample.std(ddof=1))
    t = z / math.sqrt((n + 1) / n)
    p = float(special.stdtr(n - 1, t))
    true_z = special.nctdtrinc(n - 1, [0.975, 0.025], z * math.sqrt(n)) / math.sqrt(n)
    low, high = map(float, 100 * special.ndtr(true_z))
    return CrawfordHowell(t, n - 1, p, z, 100 * p, low, high)


def reliable_change(
    before: float, after: float, *, se_difference: float, practice_effect: float = 0.0
) -> ReliableChange:
    """Jacobson and Truax's index, adjusted for practice: (after - before - practice_effect) / se_difference.

    `se_difference` is the standard error of a difference when nothing has changed. It can be SD * sqrt(2 * (1 - r))
    for a retest reliability r, the SD of untreated people's changes, or the root of the two scores' summed squared
    errors. `practice_effect` is the mean change without treatment.

    If an input is missing or `se_difference` is 0, the index is NaN and `reliable` is False.
    """
    change = number(after, "after") - number(before, "before") - number(practice_effect, "practice_effect")
    se = number(se_difference, "se_difference")
    if se < 0:
        raise DataError(f"se_difference is {se:g}. Give a standard error, which is above 0.")
    index = change / se if se > 0 else math.nan
    return ReliableChange(index, abs(index) > 1.96)


def _observed(values: ArrayLike, name: str) -> Floats:
    every = numbers(values, name)
    return every[~np.isnan(every)]


def _comparable(a: Floats, b: Floats) -> bool:
    return len(a) > 1 and len(b) > 1
