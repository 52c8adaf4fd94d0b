"""One child's change in a measure over a series: the sessions of one protocol, scored on one calibration."""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.care_phases import CarePhase
from fextask.stats.grouped import Z95, Floats, Mask
from fextask.stats.rows import in_time_order
from fextask.stats.single_case import Nap, nap, tau_u

FEWEST_IN_PHASE = 3  # for NAP and Tau-U
DAY_SD = 0.25  # the assumed spread of good and bad days, in logits...
PRIOR_SESSIONS = 20  # ...which, with the sessions' own errors, is held as firmly as this many of the child's sessions


class Verdict(StrEnum):
    RISE = "rise"
    FALL = "fall"
    UNCLEAR = "unclear"

    @classmethod
    def of(cls, low: float, high: float) -> "Verdict":
        """From the interval of a change."""
        if low > 0:
            return cls.RISE
        return cls.FALL if high < 0 else cls.UNCLEAR


class Role(StrEnum):
    """The part that a session has in a verdict. Only the first two decide it."""

    BEFORE = "before"
    AFTER = "after"
    FAMILIARISATION = "familiarisation"
    UNMARKED = "not baseline"
    STOPPED = "stopped"
    DISENGAGED = "disengaged"
    UNDATED = "date in doubt"


class Comparison(StrEnum):
    BASELINE = "baseline"  # sessions marked as baseline, against those since treatment or training began
    UNTREATED = "untreated"  # the same, where none was marked
    HALVES = "halves"  # the earlier half against the later, where there are not two phases
    NONE = "none"


@dataclass(frozen=True)
class Change:
    """The means before and after, and their difference's 95% interval. All are NaN if there is nothing to compare."""

    comparison: Comparison
    roles: tuple[Role, ...]  # of each session in the series
    before: float = np.nan
    after: float = np.nan
    low: float = np.nan
    high: float = np.nan
    nap: Nap | None = None
    tau_u: float = np.nan

    @property
    def size(self) -> float:
        return self.after - self.before

    @property
    def verdict(self) -> Verdict:
        return Verdict.of(self.low, self.high)

    @property
    def sessions_before(self) -> int:
        return self.roles.count(Role.BEFORE)

    @property
    def sessions_after(self) -> int:
        return self.roles.count(Role.AFTER)


def scored_series(sessions: pd.DataFrame, scores: pd.DataFrame, measures: Collection[str]) -> pd.DataFrame:
    """The sessions that are not excluded and have a score, with it and its variance, in order of time.

    `measures` names one for each task, so that no session has two.
    """
    rows = sessions.merge(scores[scores["measure"].isin(measures)].drop(columns="child"), on=["session", "seat"])
    rows = rows[rows["value"].notna() & rows["child"].notna() & rows["excluded_reason"].isna()]
    return in_time_order(rows.assign(variance=((rows["ci_high"] - rows["ci_low"]) / (2 * Z95)) ** 2))


def change_in(series: pd.DataFrame) -> Change:
    """The mean of the valid sessions after, against the mean of those before. `series` is one child's."""
    comparison, roles = _roles(series)
    before, after = roles == Role.BEFORE, roles == Role.AFTER
    parts = tuple(map(Role, roles))
    if comparison is Comparison.NONE:
        return Change(comparison, parts)
    values = series["value"].to_numpy(float)
    first, second = values[before], values[after]
    size, margin = second.mean() - first.mean(), _margin(values, series["variance"].to_numpy(float), before, after)
    phases = comparison is not Comparison.HALVES and min(len(first), len(second)) >= FEWEST_IN_PHASE
    return Change(
        comparison,
        parts,
        before=first.mean(),
        after=second.mean(),
        low=size - margin,
        high=size + margin,
        nap=nap(first, second) if phases else None,
        tau_u=tau_u(first, second).value if phases else np.nan,
    )


def _roles(series: pd.DataFrame) -> tuple[Comparison, np.ndarray]:
    """A session that a stop rule ended is complete, and counts: otherwise weak children would lose their worst ones."""
    phase = np.array(_texts(series["phase"]), object)
    roles = np.full(len(series), Role.BEFORE, object)
    flags = [cell.split() for cell in _texts(series["flag"])]
    roles[["disengaged" in raised for raised in flags]] = Role.DISENGAGED
    undated = np.array(["clock_suspect" in raised for raised in flags])
    roles[undated], phase = Role.UNDATED, np.where(undated, "", phase)
    roles[series["status"].to_numpy(object) != "complete"] = Role.STOPPED
    roles[phase == CarePhase.FAMILIARISATION] = Role.FAMILIARISATION
    valid = roles == Role.BEFORE

    # Training ends a baseline, whether or not anyone marked the next phase.
    treated = series["trained"].to_numpy(bool) | (phase == CarePhase.TREATMENT) | (phase == CarePhase.FOLLOW_UP)
    begun, marked = np.logical_or.accumulate(treated), phase == CarePhase.BASELINE
    has_baseline = (valid & marked & ~begun).any()
    if has_baseline:
        # A mark lasts until the next, so an unmarked session came before the baseline.
        roles[valid & ~marked & ~begun] = Role.UNMARKED
    if (valid & begun).any() and (valid & ~begun).any():
        roles[valid & begun] = Role.AFTER
        return Comparison.BASELINE if has_baseline else Comparison.UNTREATED, roles
    if has_baseline or (begun.any() and not (valid & begun).any()) or valid.sum() < 2:
        roles[valid & begun] = Role.AFTER
        return Comparison.NONE, roles
    roles[np.flatnonzero(valid)[valid.sum() // 2 :]] = Role.AFTER
    return Comparison.HALVES, roles


def _texts(column: pd.Series) -> list[str]:
    """Empty where a value is missing. On a few rows, this is many times quicker than `fillna`."""
    return [cell if isinstance(cell, str) else "" for cell in column.tolist()]


def _margin(values: Floats, variances: Floats, before: Mask, after: Mask) -> float:
    """Half the interval. A session's assumed variance is scaled by how much this child's really scatter in a phase."""
    assumed = variances + DAY_SD**2
    scatter = sum(
        ((values[phase] - values[phase].mean()) ** 2).sum() / assumed[phase].mean() for phase in (before, after)
    )
    freedom = PRIOR_SESSIONS + before.sum() + after.sum() - 2
    variance = sum(assumed[phase].mean() / phase.sum() for phase in (before, after))
    return float(special.stdtrit(freedom, 0.975) * np.sqrt(variance * (PRIOR_SESSIONS + scatter) / freedom))
