"""Retest reliability of any task's measures, overall and within age bands."""

from collections.abc import Collection, Iterator, Mapping

import numpy as np
import pandas as pd

from fextask.stats.agreement import FEWEST_CHILDREN, icc
from fextask.stats.device_kinds import kinds_in
from fextask.stats.grouped import Floats, Mask
from fextask.stats.rows import in_time_order

BAND_YEARS = 2
COLUMNS = ["measure", "method", "ages", "value", "ci_low", "ci_high", "n", "flag"]


def retest(sessions: pd.DataFrame, scores: pd.DataFrame, timed: Collection[str] = ()) -> pd.DataFrame:
    """ICC(2,1) between each child's first two complete sessions of one series. `timed` measures rest on times."""
    _, before, after = first_two(sessions)
    wide = scores.pivot(index="session", columns="measure", values="value")
    pairs = {name: np.column_stack([wide[name][each["session"]] for each in (before, after)]) for name in wide.columns}
    rows = unless_kinds_mix(retest_rows(before, pairs), pd.concat([before, after]), timed)
    return pd.DataFrame(rows, columns=COLUMNS)


def unless_kinds_mix(rows: list[list[object]], used: pd.DataFrame, timed: Collection[str]) -> list[list[object]]:
    """Empty the rows of the `timed` measures if the sessions that were `used` are from several kinds of device.

    The devices' delays would pass for differences between the children, or for changes in one.
    """
    if len(kinds_in(used)) < 2:
        return rows
    return [
        [measure, method, ages, np.nan, np.nan, np.nan, n, "mixed_device_kinds"]
        if measure in timed
        else [measure, method, ages, *estimate, n, flag]
        for measure, method, ages, *estimate, n, flag in rows
    ]


def first_two(sessions: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """Every child's first complete session; and the first and the second of those who have two, row by row."""
    complete = in_time_order(
        sessions[(sessions["status"] == "complete") & sessions["child"].notna() & sessions["excluded_reason"].isna()]
    )
    number = complete.groupby("child").cumcount()
    firsts, seconds = complete[number == 0], complete[number == 1]
    return firsts, firsts.set_index("child").loc[seconds["child"]].reset_index(), seconds


def retest_rows(before: pd.DataFrame, pairs: Mapping[str, Floats]) -> list[list[object]]:
    rows = []
    for ages, band in age_bands(before):
        for measure, pair in pairs.items():
            found = icc(pair[band])
            rows.append(reliability_row(measure, "retest", ages, found.value, found.ci_low, found.ci_high, found.n))
    return rows


def age_bands(sessions: pd.DataFrame) -> Iterator[tuple[str, Mask]]:
    """Everyone, then two years at a time (5 and 6, 7 and 8...), because mixing ages inflates reliability."""
    yield "all", np.ones(len(sessions), bool)
    youngest = (sessions["age_months"].to_numpy(float, na_value=np.nan) / 12 - 1) // BAND_YEARS * BAND_YEARS + 1
    for years in np.unique(youngest[np.isfinite(youngest)]):
        yield f"{years:.0f} to {years + BAND_YEARS - 1:.0f}", youngest == years


def reliability_row(
    measure: str, method: str, ages: str, value: float, low: float, high: float, n: int
) -> list[object]:
    reason = ""
    if n < FEWEST_CHILDREN:
        reason = "too_few_children"
    elif np.isnan(value):
        reason = "no_variation"
    if reason:
        value = low = high = np.nan
    return [measure, method, ages, value, low, high, n, reason]
