"""Reliability over a group of people."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy import special

from fextask.errors import DataError
from fextask.stats.checking import column, number, numbers, whole_number
from fextask.stats.grouped import Z95, Mask

FEWEST_CHILDREN = 10  # for the reliability of a task's measures in a cohort
FORMS = ("1,1", "2,1", "3,1", "1,k", "2,k", "3,k")


@dataclass(frozen=True)
class Reliability:
    """A coefficient, its 95% interval, and the number of people behind it."""

    value: float
    ci_low: float
    ci_high: float
    n: int


def icc(people_by_sessions: pd.DataFrame | ArrayLike, form: str = "2,1") -> Reliability:
    """An intraclass correlation of Shrout and Fleiss (1979), with McGraw and Wong's (1996) 95% interval.

    Give a row for each person and a column for each session or rater. People with a missing value are dropped.

    `form` is "1,1" (one-way), "2,1" (two-way, absolute agreement, so a practice effect lowers it) or "3,1" (two-way,
    consistency) for a single session, or "1,k", "2,k" or "3,k" for the mean of all the sessions.

    NaN with fewer than two people or sessions, or if the people do not differ. Negative estimates are not clipped,
    and the interval of a "k" form may have no lower bound, which is given as minus infinity.
    """
    if not isinstance(form, str) or form not in FORMS:
        choices = ", ".join(f'"{each}"' for each in FORMS)
        raise DataError(f'Unknown ICC form "{form}". Choose from: {choices}.')
    scores = numbers(people_by_sessions, "people_by_sessions", ndim=2)
    scores = scores[~np.isnan(scores).any(axis=1)]
    n, k = scores.shape
    if n < 2 or k < 2 or (scores == scores[0]).all():
        return Reliability(math.nan, math.nan, math.nan, n)

    # The mean squares of the analysis of variance.
    scores = scores - scores.mean()
    within = scores - scores.mean(axis=1, keepdims=True)
    people = k * float(scores.mean(axis=1).var(ddof=1))
    sessions = n * float(scores.mean(axis=0).var(ddof=1))
    one_way, absolute_agreement = form.startswith("1"), form.startswith("2")
    residuals = within if one_way else within - within.mean(axis=0)
    df: float = n * (k - 1) if one_way else (n - 1) * (k - 1)
    error = float((residuals**2).sum()) / df
    shift = (sessions - error) / n if absolute_agreement else 0.0  # the variance between sessions

    def coefficient(between: float, averaged: int) -> float:
        total = between + (k / averaged - 1) * error + k / averaged * shift
        return (between - error) / total if total > 1e-12 * (between + error) else -math.inf

    averaged = k if form.endswith("k") else 1
    value = coefficient(people, averaged)
    if math.isinf(value):
        return Reliability(math.nan, math.nan, math.nan, n)
    if absolute_agreement:
        # Satterthwaite's degrees of freedom, with both weights multiplied by n (1 - ICC) to allow an ICC of 1.
        single = coefficient(people, 1)
        a, b = k * single * sessions, (n * (1 - single) + k * single * (n - 1)) * error
        df = (a + b) ** 2 / (a**2 / (k - 1) + b**2 / df) if a or b else df
    # Each published bound is the coefficient itself, with the people's mean square divided by a quantile of F.
    quantiles = (float(special.fdtri(n - 1, df, p)) for p in (0.975, 0.025))
    low, high = (coefficient(people / f, averaged) if f > 0 else math.nan for f in quantiles)
    # With next to no degrees of freedom the approximation fails, and both bounds fall on one side.
    if not low - 1e-9 <= value <= high + 1e-9:
        low = high = math.nan
    return Reliability(value, low, high, n)


def spearman_brown(r: float) -> float:
    """The reliability of a whole test from the correlation of its halves: 2r / (1 + r).

    A negative correlation goes through the same formula, so the result can be below -1. NaN if `r` is NaN or -1.
    """
    r = number(r, "r")
    if abs(r) > 1 + 1e-9:
        raise DataError(f"r is {r:g}. Give a correlation, from -1 to 1.")
    return min(2 * r / (1 + r), 1.0) if r > -1 else math.nan


def split_half(
    trials: pd.DataFrame,
    score: Callable[[pd.DataFrame], float],
    *,
    by: str = "participant",
    within: str | Sequence[str] = ("condition",),
    permutations: int = 1000,
    seed: int = 0,
) -> Reliability:
    """Permutation split-half reliability: the Fisher-z mean of the correlations, corrected by Spearman-Brown.

    Each permutation halves every person's trials at random, calls `score` on both halves, and takes Pearson's
    correlation over people. The column `by` names the person. The halves are balanced on the first column of `within`,
    on the second inside the first, and so on. A half keeps its order, but its rows were not neighbours, so mark
    anything that depends on the previous trial beforehand.

    A person whose score is NaN in either half is left out of that permutation, and `n` is the median number left in.
    The 95% interval is Fisher's for `n` people, corrected likewise: it describes the sampling of people, not the
    spread over permutations. NaN with fewer than three people (four for the interval) or if their scores are all equal.
    """
    if not callable(score):
        raise DataError(f"score is {score!r}. Give a function that takes one person's trials and returns a number.")
    permutations = whole_number(permutations, "permutations", least=1)
    random = np.random.default_rng(whole_number(seed, "seed"))
    keys = [column(trials, name) for name in (by, *([within] if isinstance(within, str) else within))]
    if keys[0].isna().any():
        raise DataError(f'The column "{by}" is empty in some rows. Fill it in or drop those rows.')
    people = [(rows, trials.iloc[rows]) for rows in _rows_of_each(keys[0])]

    correlations, counts = [], []
    for first in _halvings(keys, permutations, random):
        pairs = [
            [score(own.iloc[np.flatnonzero(half)]) for half in (first[rows], ~first[rows])]
            for rows, own in people
            if len(rows) > 1
        ]
        scores = numbers([each for pair in pairs for each in pair], "The result of score").reshape(-1, 2)
        scores = scores[~np.isnan(scores).any(axis=1)]
        counts.append(len(scores))
        if len(scores) >= 3 and (np.ptp(scores, axis=0) > 1e-12 * np.abs(scores).max()).all():
            correlations.append(np.corrcoef(scores[:, 0], scores[:, 1])[0, 1])
    n = int(np.median(counts))
    if n < 3 or not correlations:
        return Reliability(math.nan, math.nan, math.nan, n)
    z = float(np.arctanh(np.clip(correlations, -1 + 1e-12, 1 - 1e-12)).mean())
    half_width = Z95 / math.sqrt(n - 3) if n > 3 else math.nan
    value, low, high = (spearman_brown(math.tanh(each)) for each in (z, z - half_width, z + half_width))
    return Reliability(value, low, high, n)


def _rows_of_each(person: pd.Series) -> list[np.ndarray]:
    code = pd.factorize(person)[0]
    return np.split(np.argsort(code, kind="stable"), np.cumsum(np.bincount(code))[:-1])


def _halvings(keys: Sequence[pd.Series], permutations: int, random: np.random.Generator) -> Iterator[Mask]:
    """Shuffle the cells at each depth and the rows inside them, then deal the rows alternately.

    Dealing on across cells shares out their odd rows, so that every enclosing cell is balanced too.
    """
    size = len(keys[0])
    depths = [np.zeros(size, np.intp)]
    for key in keys:
        depths.append(pd.factorize(depths[-1] * size + pd.factorize(key, use_na_sentinel=False)[0])[0])
    for _ in range(permutations):
        order = np.lexsort([random.random(size), *(random.random(size)[cell] for cell in depths[:0:-1])])
        first = np.zeros(size, bool)
        first[order[::2]] = True
        yield first ^ (random.random(size) < 0.5)[depths[1]]
