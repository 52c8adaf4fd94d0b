"""How reliable each measure is in a cohort."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

from fextask.errors import DataError
from fextask.stats.agreement import FEWEST_CHILDREN, spearman_brown
from fextask.stats.grouped import Z95, Floats
from fextask.stats.retest import COLUMNS, age_bands, first_two, reliability_row, retest_rows, unless_kinds_mix
from fextask.stats.trimming import DEFAULT_TRIMMING
from fextask.tasks.witch.data.scores.ability import PROVISIONAL, Calibration
from fextask.tasks.witch.data.scores.measures import TIMED
from fextask.tasks.witch.data.scores.sessions import estimates
from fextask.tasks.witch.data.scores.trials import Trials

WHOLE_SESSION = ("ability", "level_reached")  # comparable whichever rungs were played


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
    If those sessions are from several kinds of device, measures that rest on times are empty, with the flag
    `mixed_device_kinds`. Pass one kind's sessions to get them.
    """
    if len(sessions[["protocol_hash", "simulated"]].drop_duplicates()) > 1:
        raise DataError("These sessions mix protocols or forms, or real with simulated children. Pass one series.")
    firsts, paired, seconds = first_two(sessions)
    halves = Trials(firsts, witch_trials, "trial").using(trimming)
    split = list(_split_half(halves, calibration, permutations, np.random.default_rng(seed), progress))
    retested = retest_rows(paired, on_shared_rungs(paired, seconds, witch_trials, calibration, trimming))
    rows = unless_kinds_mix(split, firsts, TIMED) + unless_kinds_mix(retested, pd.concat([paired, seconds]), TIMED)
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
    bands = list(age_bands(trials.sessions))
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
        dealt_first = rng.integers(2, size=trials.groups.size)  # in each session, which half gets the even places
        half[order] = np.arange(len(order)) % 2 == dealt_first[trials.groups.of_row]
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
        yield reliability_row(measure, "split_half", ages, value, low, high, n)


def _correlation(a: Floats, b: Floats) -> tuple[float, int]:
    both = np.isfinite(a) & np.isfinite(b)
    varies = both.sum() > 2 and np.ptp(a[both]) > 0 and np.ptp(b[both]) > 0
    return float(np.corrcoef(a[both], b[both])[0, 1]) if varies else np.nan, int(both.sum())
