"""Centile curves over age: a sinh-arcsinh distribution whose four parameters are polynomials of age."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial.legendre import legvander
from numpy.typing import ArrayLike
from scipy import special

from fextask.errors import DataError
from fextask.stats.checking import numbers
from fextask.stats.grouped import Z95, Floats

FEWEST_CHILDREN, FEWEST_VALUES = 60, 5
# The number of terms for location, log spread, skew and log tail weight. With none for the last two, it is normal.
Terms = tuple[int, ...]
_SIMPLEST, _LEAST, _MOST = (2, 1, 0, 0), (1, 1, 0, 0), (6, 4, 3, 2)
_PRIOR_SDS = (10.0, 2.0, 0.7, 0.4)  # of each coefficient, for scores of SD 1: enough to steady a small sample
PENALTY = 5.0  # what a term must take off the deviance: less makes the ends unsteady, and more misses real shapes
_STEP = 1e-6  # for numerical derivatives
_WIDEST = 20  # where the hyperbolic functions are cut off, long after the percentile has reached its end


@dataclass(frozen=True)
class Norms:
    """Fitted curves. They hold no child's data."""

    n: int
    youngest: float
    oldest: float
    centre: float  # the scores' mean...
    scale: float  # ...and SD
    terms: Terms
    coefficients: tuple[float, ...]
    covariance: tuple[tuple[float, ...], ...]

    def percentile(self, age: ArrayLike, value: ArrayLike) -> Any:
        """The per cent of children of that age who score lower. NaN outside the sample's ages, or for a missing input.

        Each argument is a number or a sequence. The result is an array, or a number if both are.
        """
        ages, values = _paired(age, value)
        found = 100 * special.ndtr(self._z(np.array(self.coefficients), ages, values))
        return found if np.ndim(age) or np.ndim(value) else float(found[0])

    def score_at(self, age: ArrayLike, percentile: ArrayLike) -> Floats:
        """The centile curves: the reverse of `percentile`."""
        ages, percentiles = _paired(age, percentile)
        location, spread, skew, tail = _shape(np.array(self.coefficients), self.terms, self._basis(ages))
        standard = np.sinh((np.arcsinh(special.ndtri(percentiles / 100)) + skew) / np.exp(tail))
        return np.asarray(self.centre + self.scale * (location + np.exp(spread + tail) * standard))

    def interval(self, age: float, value: float, low: float, high: float) -> tuple[float, float]:
        """The percentile's 95% interval, from the score's own and the curves' error, added as normal deviates."""
        best, ages = np.array(self.coefficients), np.full(1, float(age))
        z, z_low, z_high = self._z(best, ages, np.array([value, low, high]))
        steps = _STEP * np.eye(len(best))
        slopes = np.array([self._z(best + step, ages, np.array([value]))[0] - z for step in steps]) / _STEP
        of_sample = Z95 * np.sqrt(abs(slopes @ np.array(self.covariance) @ slopes))
        ends = z - np.hypot(z - z_low, of_sample), z + np.hypot(z_high - z, of_sample)
        return 100 * float(special.ndtr(ends[0])), 100 * float(special.ndtr(ends[1]))

    def _basis(self, ages: Floats) -> Floats:
        return _basis(
            np.where((ages >= self.youngest) & (ages <= self.oldest), ages, np.nan), self.youngest, self.oldest
        )

    def _z(self, coefficients: Floats, ages: Floats, values: Floats) -> Floats:
        location, spread, skew, tail = _shape(coefficients, self.terms, self._basis(ages))
        standard = ((values - self.centre) / self.scale - location) / np.exp(spread + tail)
        return np.asarray(np.sinh(np.clip(np.exp(tail) * np.arcsinh(standard) - skew, -_WIDEST, _WIDEST)))


def fit_norms(age: ArrayLike, value: ArrayLike) -> Norms:
    """Age norms from a sample with one score for each child. Age may be in any one unit.

    Location, spread, skew and tail weight are each a polynomial of age, in a sinh-arcsinh distribution.
    A term is kept if it lowers the deviance by 5. Children who lack an age or a value are dropped, and 60 must remain.
    The result has `percentile(age, value)` and `score_at(age, percentile)`.
    """
    ages, values = numbers(age, "age"), numbers(value, "value")
    if len(ages) != len(values):
        raise DataError(f"There are {len(ages)} ages and {len(values)} values. Give one of each for every child.")
    known = ~np.isnan(ages + values)
    if known.sum() < FEWEST_CHILDREN:
        raise DataError(
            f"Norms need at least {FEWEST_CHILDREN} children with an age and a score, and there are {known.sum()}. "
            "Test more children: 200 or more give steadier curves."
        )
    if len(np.unique(values[known])) < FEWEST_VALUES:
        raise DataError(f"The scores take fewer than {FEWEST_VALUES} values, so no curve fits. Use a finer measure.")
    return fitted(ages[known], values[known])


def fitted(ages: Floats, values: Floats) -> Norms:
    """With no check of the sample. Terms are added or dropped one parameter at a time, for as long as that helps."""
    from scipy import optimize  # slow to load, and only fitting needs it

    youngest, oldest, centre, scale = map(float, (ages.min(), ages.max(), values.mean(), values.std() or 1))
    basis, scores = _basis(ages, youngest, oldest), (values - centre) / scale
    most = tuple(min(each, len(np.unique(ages))) for each in _MOST)
    fits: dict[Terms, Any] = {}

    def cost(terms: Terms) -> float:
        if terms not in fits:
            start = np.zeros(sum(terms))
            start[: terms[0]] = np.linalg.lstsq(basis[:, : terms[0]], scores, rcond=None)[0]
            start[terms[0]] = np.log(np.std(scores - basis[:, : terms[0]] @ start[: terms[0]]) + 0.01)
            bounds = [(-20, 20)] * terms[0] + [(-5, 5)] * sum(terms[1:3]) + [(-1.5, 1.5)] * terms[3]
            fits[terms] = optimize.minimize(_misfit, start, (terms, basis, scores), "L-BFGS-B", True, bounds=bounds)
        return float(2 * fits[terms].fun + PENALTY * sum(terms))

    terms: Terms = tuple(map(min, _SIMPLEST, most))
    while (better := min([terms, *_neighbours(terms, most)], key=cost)) != terms:
        terms = better
    best = fits[terms].x
    slopes = np.array([_misfit(best + step, terms, basis, scores)[1] for step in _STEP * np.eye(len(best))])
    curvature = (slopes - _misfit(best, terms, basis, scores)[1]) / _STEP
    covariance = np.linalg.pinv((curvature + curvature.T) / 2)
    coefficients = tuple(best.tolist())
    return Norms(
        len(ages), youngest, oldest, centre, scale, terms, coefficients, tuple(map(tuple, covariance.tolist()))
    )


def _neighbours(terms: Terms, most: Terms) -> Iterator[Terms]:
    for n, count in enumerate(terms):
        for other in (count - 1, count + 1, count + 2):
            if _LEAST[n] <= other <= most[n]:
                yield (*terms[:n], other, *terms[n + 1 :])


def _paired(age: Any, value: Any) -> tuple[Floats, Floats]:
    ages, values = (numbers(each if np.ndim(each) else [each], name) for each, name in ((age, "age"), (value, "value")))
    if len(ages) != len(values) and np.ndim(age) and np.ndim(value):
        raise DataError(f"There are {len(ages)} ages and {len(values)} values. Give one of each for every child.")
    return ages, values


def _basis(ages: Floats, youngest: float, oldest: float) -> Floats:
    """NaN in every column where the age is."""
    return np.asarray(legvander((2 * ages - youngest - oldest) / (oldest - youngest or 1), max(_MOST) - 1), float)


def _shape(coefficients: Floats, terms: Terms, basis: Floats) -> list[Floats]:
    return [basis[:, : len(own)] @ own for own in np.split(coefficients, np.cumsum(terms)[:-1])]


def _misfit(coefficients: Floats, terms: Terms, basis: Floats, scores: Floats) -> tuple[float, Floats]:
    """Minus the log of the likelihood and the prior, and its gradient."""
    location, spread, skew, tail = _shape(coefficients, terms, basis)
    width, weight = np.exp(spread + tail), np.exp(tail)
    u = (scores - location) / width
    w = np.clip(weight * np.arcsinh(u) - skew, -_WIDEST, _WIDEST)
    likelihood = np.log(np.cosh(w)) - np.sinh(w) ** 2 / 2 - np.log1p(u**2) / 2 - spread
    by_w = np.tanh(w) - np.sinh(w) * np.cosh(w)
    by_u = by_w * weight / np.sqrt(1 + u**2) - u / (1 + u**2)
    slopes = (-by_u / width, -1 - u * by_u, -by_w, by_w * weight * np.arcsinh(u) - u * by_u)
    gradient = np.concatenate([slope @ basis[:, :count] for slope, count in zip(slopes, terms, strict=True)])
    precision = np.repeat(_PRIOR_SDS, terms) ** -2
    return float(precision @ coefficients**2 / 2 - likelihood.sum()), precision * coefficients - gradient
