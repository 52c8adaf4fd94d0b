"""How reliable each measure is in a cohort."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from fextask.errors import DataError
from fextask.stats.agreement import FEWEST_CHILDREN, icc, spearman_brown
from fextask.stats.grouped import Z95, Floats, Mask
from fextask.stats.rows import in_time_order
from fextask.stats.trimming import DEFAULT_TRIMMING
from fextask.tasks.witch.scores.ability import PROVISIONAL, Calibration
from fextask.tasks.witch.scores.sessions import estimates
from fextask.tasks.witch.scores.trials import Trials

BAND_YEARS = 2
WHOLE_SESSION = ("ability", "level_reached")  # comparable whichever rungs were played
COLUMNS = ["measure", "method", "ages", "value", "ci_low", "ci_high", "n", "flag"]


def reliability(
    sessions: pd.DataFrame,
    witch_trials: pd.DataFrame,
    *,
    calibration: Calibration = PROVISIONAL,
    trimming: str = DEFAULT_TRIMMING,
    permutations: int = 200,
    seed: int = 0,
    progress: Callable[[], object] = lambda: None,
) -> pd.DataFrame:
    """Split-half and retest reliability of every Clumsy Witch measure, overall and within age bands.

    The tables are those of an export, cut down to one protocol. `split_half` takes each child's first complete
    session, and `retest` is ICC(2,1) between their first two. `progress` is called after each permutation.
    """
    if len(sessions[["protocol_hash", "simulated"]].drop_duplicates()) > 1:
        raise DataError("These sessions mix protocols or forms, or real with simulated children. Pass one series.")
    visits = in_time_order(
        sessions[(sessions["status"] == "complete") & sessions["child"].notna() & sessions["excluded_reason"].isna()]
    )
    number = visits.groupby("child").cumcount()
    firsts, seconds = visits[number == 0], visits[number == 1]
    halves = Trials(firsts, witch_trials, "trial").using(trimming)
    rows = list(_split_half(halves, calibration, permutations, np.random.default_rng(seed), progress))
    paired = firsts.set_index("child").loc[seconds["child"]].reset_index()
    both = on_shared_rungs(paired, seconds, witch_trials, calibration, trimming)
    for ages, band in _bands(paired):
        for measure, pair in both.items():
            found = icc(pair[band])
            rows.append(_row(measure, "retest", ages, found.value, found.ci_low, found.ci_high, found.n))
    return pd.DataFrame(rows, columns=COLUMNS)


def on_shared_rungs(
    before: pd.DataFrame, after: pd.DataFrame, witch_trials: pd.DataFrame, calibration: Calibration, trimming: str
) -> dict[str, Floats]:
    """Each measure for pairs of sessions, as two columns. Components use only the rungs that both sessions reached."""
    trials = Trials(pd.concat([before, after]), witch_trials, "trial").using(trimming)
    whole = {name: found.value for name, found in estimates(trials, calibration, False) if name in WHOLE_SESSION}
    rung, level = trials.number("rung"), np.nan_to_num(whole["level_reached"]).reshape(2, -1)
    shared = np.tile(level.min(axis=0), 2)[trials.groups.of_row]
    # A block after the ladder was played by both only if both got as far.
    alike = np.tile(level[0] == level[1], 2)[trials.groups.of_row]
    common = trials.using(trimming, np.where(np.isnan(rung), alike | ~trials.equals("task", "move"), rung <= shared))
    values = {name: found.value for name, found in estimates(common, calibration, True)} | whole
    return {name: value.reshape(2, -1).T for name, value in values.items()}


def _split_half(
    trials: Trials,
    calibration: Calibration,
    permutations: int,
    rng: np.random.Generator,
    progress: Callable[[], object],
) -> Iterator[list[object]]:
    if trials.groups.size < FEWEST_CHILDREN:
        return
    bands = list(_bands(trials.sessions))
    strata = [
        trials.equals("transition", "switch"),
        trials.equals("figure", "fex"),
        trials.number("block"),
        ~trials.scored,
    ]
    found: dict[tuple[str, str], list[tuple[float, int]]] = {}
    for _ in range(permutations):
        # Dealing shuffled trials out in turn halves every block, figure and transition.
        order = np.lexsort((rng.random(len(trials.scored)), *strata, trials.groups.of_row))
        half = np.empty(len(order), bool)
        half[order] = np.arange(len(order)) % 2 == rng.integers(2, size=trials.groups.size)[trials.groups.of_row]
        first, second = (
            dict(estimates(trials.using(trials.trimming, each, share=0.5), calibration, False))
            for each in (half, ~half)
        )
        for measure in first.keys() - {"level_reached"}:
            for ages, band in bands:
                found.setdefault((measure, ages), []).append(
                    _correlation(first[measure].value[band], second[measure].value[band])
                )
        progress()
    for (measure, ages), draws in sorted(found.items()):
        z = [np.arctanh(np.clip(r, -0.999999, 0.999999)) for r, _ in draws if np.isfinite(r)]
        n = int(np.median([count for _, count in draws]))
        centre, half_width = (np.mean(z) if z else np.nan), Z95 / np.sqrt(max(n - 3, 1))
        value, low, high = (
            max(spearman_brown(float(np.tanh(centre + shift))), -1.0) for shift in (0, -half_width, half_width)
        )
        yield _row(measure, "split_half", ages, value, low, high, n)


def _correlation(a: Floats, b: Floats) -> tuple[float, int]:
    both = np.isfinite(a) & np.isfinite(b)
    varies = both.sum() > 2 and np.ptp(a[both]) > 0 and np.ptp(b[both]) > 0
    return float(np.corrcoef(a[both], b[both])[0, 1]) if varies else np.nan, int(both.sum())


def _bands(sessions: pd.DataFrame) -> Iterator[tuple[str, Mask]]:
    """Everyone, then two years at a time (5 and 6, 7 and 8...), because mixing ages inflates reliability."""
    yield "all", np.ones(len(sessions), bool)
    youngest = (sessions["age_months"].to_numpy(float, na_value=np.nan) / 12 - 1) // BAND_YEARS * BAND_YEARS + 1
    for years in np.unique(youngest[np.isfinite(youngest)]):
        yield f"{years:.0f} to {years + BAND_YEARS - 1:.0f}", youngest == years


def _row(measure: str, method: str, ages: str, value: float, low: float, high: float, n: int) -> list[object]:
    reason = ""
    if n < FEWEST_CHILDREN:
        reason = "too_few_children"
    elif np.isnan(value):
        reason = "no_variation"
    if reason:
        value = low = high = np.nan
    return [measure, method, ages, value, low, high, n, reason]
