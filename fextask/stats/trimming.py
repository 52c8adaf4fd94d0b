"""Named rules for dropping outlying response times."""

from collections.abc import Mapping
from types import MappingProxyType

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from fextask.errors import DataError, near_match
from fextask.stats.checking import answers, column
from fextask.stats.grouped import Floats, Groups, Mask

RULES: Mapping[str, str] = MappingProxyType(
    {
        "none": "Keep every RT.",
        "anticipations": "Drop RTs below 200 ms.",
        "sd3": "Drop RTs of 150 ms or less, then those 3 SD or more above the mean.",
        "mad3": "Drop RTs below 100 ms, then those more than 3 x 1.4826 median absolute deviations above the median.",
        "non-recursive": (
            "Drop RTs of 150 ms or less, then, in one pass, those further either side of the mean than Van Selst and "
            "Jolicoeur's (1994) criterion for that many trials (1.458 SD for 4, rising to 2.5 SD for 100)."
        ),
        "modified-recursive": (
            "Drop RTs of 150 ms or less, then repeatedly set the slowest aside and drop the slowest and the fastest "
            "if they lie further from the mean of the rest than Van Selst and Jolicoeur's (1994) criterion for that "
            "many trials (8 SD for 4, falling to 3.5 SD for 100), until none is dropped or fewer than 5 remain."
        ),
    }
)

# Van Selst and Jolicoeur's criteria in SDs, to be interpolated. They give none for fewer than four trials.
_SIZES = (4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 20, 25, 30, 35, 50, 100)
_CRITERIA = MappingProxyType(
    {
        "non-recursive": (
            1.458, 1.68, 1.841, 1.961, 2.05, 2.12, 2.17, 2.22, 2.246, 2.274, 2.31, 2.326,
            2.391, 2.41, 2.4305, 2.45, 2.48, 2.5,
        ),
        "modified-recursive": (
            8.0, 6.2, 5.3, 4.8, 4.475, 4.25, 4.11, 4.0, 3.92, 3.85, 3.8, 3.75,
            3.64, 3.595, 3.55, 3.54, 3.51, 3.5,
        ),
    }
)  # fmt: skip


def trim(trials: pd.DataFrame, rule: str) -> pd.DataFrame:
    """The correct trials of one person that survive a trimming rule, applied within each `condition`.

    The rules are "none", "anticipations" (below 200 ms), "sd3" and "mad3" (both drop from the slow side, above a
    floor), and Van Selst and Jolicoeur's (1994) "non-recursive" and "modified-recursive". A condition with too few
    trials to estimate a spread loses only those under the rule's floor.

    The rows keep their order, index and columns. Errors are gone from the result, so take anything that depends on
    the previous trial from the untrimmed table.
    """
    rt_ms, right, _ = answers(trials)
    cell, conditions = pd.factorize(column(trials, "condition"), use_na_sentinel=False)
    return trials.loc[kept(rule, rt_ms, right, Groups(cell, len(conditions)))].copy()


def kept(rule: str, rt_ms: Floats, rows: Mask, cells: Groups) -> Mask:
    """Which of `rows` survive, each cell being trimmed on its own. A row without an RT never does."""
    if not isinstance(rule, str) or rule not in RULES:
        raise DataError(f'Unknown trimming rule "{rule}". {near_match(str(rule), RULES)}')
    rows = rows & np.isfinite(rt_ms)
    if rule == "none":
        return rows
    if rule == "anticipations":
        return rows & (rt_ms >= 200)
    if rule == "mad3":
        rows &= rt_ms >= 100
        above = rt_ms - cells.median(rt_ms, rows).value[cells.of_row]
        return rows & (above <= 3 * 1.4826 * cells.median(np.abs(above), rows).value[cells.of_row])
    rows &= rt_ms > 150
    if rule == "modified-recursive":
        return _modified_recursive(rt_ms, rows, cells)
    mean, sd = cells.mean_and_sd(rt_ms, rows)
    above = rt_ms - mean[cells.of_row]
    if rule == "sd3":
        return rows & ~((above >= 3 * sd[cells.of_row]) & (above > 0))
    return rows & ~(np.abs(above) > (criterion(rule, cells.count(rows)) * sd)[cells.of_row])


def criterion(rule: str, n: ArrayLike) -> Floats:
    """How many SDs from the mean a Van Selst and Jolicoeur rule allows in a cell of `n` trials. NaN is no limit."""
    return np.asarray(np.interp(np.asarray(n, float), _SIZES, _CRITERIA[rule], left=np.nan))


def _modified_recursive(rt_ms: Floats, rows: Mask, cells: Groups) -> Mask:
    surviving = rows.copy()
    unsettled = np.flatnonzero(rows)  # the rows of the cells that are still being trimmed
    while len(unsettled):
        rt, cell = rt_ms[unsettled], cells.of_row[unsettled]
        groups = Groups(cell, cells.size)
        slowest, fastest = np.full(cells.size, -np.inf), np.full(cells.size, np.inf)
        np.maximum.at(slowest, cell, rt)
        np.minimum.at(fastest, cell, rt)
        is_slowest = rt == slowest[cell]
        mean, sd = groups.mean_and_sd(rt, ~is_slowest)
        reach = criterion("modified-recursive", np.bincount(cell, minlength=cells.size)) * sd
        dropped = is_slowest & (slowest - mean > reach)[cell] | (rt == fastest[cell]) & (mean - fastest > reach)[cell]
        surviving[unsettled[dropped]] = False
        again = groups.any(dropped) & (groups.count(~dropped) >= 5)
        unsettled = unsettled[again[cell] & ~dropped]
    return surviving


DEFAULT_TRIMMING = "anticipations"
