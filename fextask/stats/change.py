"""One child's change in a measure over a series: the sessions of one protocol, scored on one calibration."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from fextask.records import CarePhase
from fextask.stats.grouped import Z95
from fextask.stats.rows import in_time_order
from fextask.stats.single_case import nap, reliable_change, tau_u

FEWEST_PAIRS, FEWEST_IN_PHASE = 10, 3


@dataclass(frozen=True)
class Retest:
    """What happens from one session to the next when nothing is being treated."""

    practice_effect: float
    practice_variance: float  # of that estimate
    day_variance: float  # of one session's true score from day to day, beyond its measurement error
    pairs: int


Retests = Mapping[tuple[Any, ...], Retest | None]  # by protocol hash, and whether the children are simulated
_NO_RETEST = Retest(practice_effect=0, practice_variance=0, day_variance=0, pairs=0)


@dataclass(frozen=True)
class Change:
    before: float
    after: float
    sessions_before: int
    margin: float  # a difference from the practice effect beyond this is reliable
    reliable: bool
    retest: Retest | None
    nap: float
    nap_low: float
    nap_high: float
    tau_u: float

    @property
    def beyond_practice(self) -> float:
        return self.after - self.before - (self.retest.practice_effect if self.retest else 0)


def scored_series(sessions: pd.DataFrame, scores: pd.DataFrame, measures: Collection[str]) -> pd.DataFrame:
    """The sessions that count and have a score, with it and its variance, in order of time.

    `measures` names one for each task, so that no session has two.
    """
    rows = sessions.merge(scores[scores["measure"].isin(measures)].drop(columns="child"), on=["session", "seat"])
    rows = rows[rows["value"].notna() & rows["child"].notna() & rows["excluded_reason"].isna()]
    return in_time_order(rows.assign(variance=((rows["ci_high"] - rows["ci_low"]) / (2 * Z95)) ** 2))


def retest_from(series: pd.DataFrame) -> Retest | None:
    """From consecutive sessions that are marked as baseline and came before any training, in all children."""
    untreated = series[
        (series["phase"] == CarePhase.BASELINE) & (series["trained"] != 1) & (series["status"] == "complete")
    ]
    by_child = untreated.groupby("child")
    gains = by_child["value"].diff().dropna()
    if len(gains) < FEWEST_PAIRS:
        return None
    explained = (untreated["variance"] + by_child["variance"].shift()).mean()
    spread = float(np.var(gains, ddof=1))
    return Retest(float(gains.mean()), spread / len(gains), max(spread - explained, 0) / 2, len(gains))


def change_in(series: pd.DataFrame, retest: Retest | None) -> Change | None:
    """The latest session against the mean of the earlier baseline sessions, or else against the first."""
    series = series[series["phase"] != CarePhase.FAMILIARISATION]
    if len(series) < 2:
        return None
    earlier, latest = series.iloc[:-1], series.iloc[-1]
    marked = earlier[earlier["phase"] == CarePhase.BASELINE]
    before = marked if len(marked) else earlier.iloc[:1]
    untreated = retest or _NO_RETEST
    variance_before = (before["variance"].mean() + untreated.day_variance) / len(before)
    variance_after = latest["variance"] + untreated.day_variance
    error = float(np.sqrt(variance_before + variance_after + untreated.practice_variance))
    start = float(before["value"].mean())
    index = reliable_change(start, latest["value"], se_difference=error, practice_effect=untreated.practice_effect)

    baseline = series.loc[series["phase"] == CarePhase.BASELINE, "value"]
    treatment = series.loc[series["phase"] == CarePhase.TREATMENT, "value"]
    if min(len(baseline), len(treatment)) < FEWEST_IN_PHASE:
        baseline, treatment = baseline[:0], treatment[:0]  # too few to compare, so NAP and Tau-U are NaN
    overlap = nap(baseline, treatment)
    return Change(
        before=start,
        after=latest["value"],
        sessions_before=len(before),
        margin=Z95 * error,
        reliable=bool(index.reliable),
        retest=retest,
        nap=overlap.value,
        nap_low=overlap.ci_low,
        nap_high=overlap.ci_high,
        tau_u=tau_u(baseline, treatment).value,
    )
