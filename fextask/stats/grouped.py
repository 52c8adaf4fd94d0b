"""Estimates with 95% intervals for many sessions at once, without a Python loop over them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import special

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Z95 = float(special.ndtri(0.975))


@dataclass(frozen=True)
class Estimates:
    """One entry for each group."""

    value: Floats
    low: Floats
    high: Floats
    n: NDArray[np.int64]
    reason: NDArray[np.object_]  # why the value is empty, or ""

    @classmethod
    def of(cls, value: Any, low: Any, high: Any, n: Any) -> "Estimates":
        value = np.asarray(value, float)
        low, high = (np.broadcast_to(np.asarray(bound, float), value.shape) for bound in (low, high))
        return cls(value, low, high, np.asarray(n, np.int64), np.full(len(value), "", object))

    def without(self, where: Mask, reason: str) -> "Estimates":
        """Empty these entries. The first reason given stands."""
        value, low, high = (np.where(where, np.nan, each) for each in (self.value, self.low, self.high))
        return replace(
            self, value=value, low=low, high=high, reason=np.where(where & (self.reason == ""), reason, self.reason)
        )

    def needing(self, fewest: int) -> "Estimates":
        return self.without(self.n < fewest, "too_few_trials")


@dataclass(frozen=True)
class Groups:
    """Says which group each row of a table belongs to."""

    of_row: NDArray[np.intp]
    size: int

    def count(self, rows: Mask) -> NDArray[np.int64]:
        return np.bincount(self.of_row[rows], minlength=self.size)

    def total(self, values: Floats, rows: Mask) -> Floats:
        return np.bincount(self.of_row[rows], values[rows], self.size).astype(float)

    def any(self, rows: Mask) -> Mask:
        return self.count(rows) > 0

    def mean_and_sd(self, values: Floats, rows: Mask) -> tuple[Floats, Floats]:
        n = self.count(rows)
        mean = ratio(self.total(values, rows), n)
        return mean, np.sqrt(ratio(self.total((values - mean[self.of_row]) ** 2, rows), n - 1))

    def proportion(self, hits: Mask, rows: Mask) -> Estimates:
        """With Wilson's score interval."""
        n = self.count(rows)
        share = ratio(self.count(hits & rows), n)
        weight = ratio(Z95**2, n)
        centre = (share + weight / 2) / (1 + weight)
        half = np.sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
        return Estimates.of(share, np.clip(centre - half, 0, share), np.clip(centre + half, share, 1), n).needing(1)

    def median(self, values: Floats, rows: Mask) -> Estimates:
        """With the distribution-free interval between two order statistics, rescaled to 95%.

        The pair is chosen as by Price and Bonett, and its exact binomial coverage gives the scale.
        """
        n = self.count(rows)
        ordered = np.append(values[rows][np.lexsort((values[rows], self.of_row[rows]))], np.nan)
        starts = np.cumsum(n) - n

        def ranked(rank: Any) -> Floats:
            return np.asarray(ordered[np.where(n > 0, starts + rank - 1, -1)], float)

        middle = (ranked((n + 1) // 2) + ranked(n // 2 + 1)) / 2
        outer = np.maximum(np.round((n + 1) / 2 - np.sqrt(n)), 1).astype(int)
        stretch = np.where(n >= 5, ratio(Z95, -special.ndtri(special.bdtr(outer - 1, np.maximum(n, 1), 0.5))), np.nan)
        low, high = (middle + stretch * (ranked(rank) - middle) for rank in (outer, n - outer + 1))
        return Estimates.of(middle, low, high, n).needing(1)


def ratio(top: Any, bottom: Any) -> Floats:
    """NaN where there is nothing to divide by."""
    top, bottom = np.broadcast_arrays(np.asarray(top, float), np.asarray(bottom, float))
    return np.asarray(np.divide(top, bottom, out=np.full(top.shape, np.nan), where=bottom > 0))


def difference(a: Estimates, b: Estimates, fewest: int) -> Estimates:
    """a minus b, with Newcombe's interval from theirs. Each side needs `fewest` trials."""
    value = a.value - b.value
    low = value - np.hypot(a.value - a.low, b.high - b.value)
    high = value + np.hypot(a.high - a.value, b.value - b.low)
    return Estimates.of(value, low, high, a.n + b.n).without(np.minimum(a.n, b.n) < fewest, "too_few_trials")
