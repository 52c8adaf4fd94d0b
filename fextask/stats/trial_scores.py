"""Scores for any timed task, from one person's long table of trials in order of presentation.

The table has `rt_ms` (empty for no answer), `correct` (true or false, 1 or 0, or empty) and, where conditions are
compared, `condition`. Its index and other columns are ignored.
"""

import math
from collections.abc import Hashable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from fextask.errors import DataError, near_match
from fextask.stats.checking import answers, column, number, whole_number
from fextask.stats.detection import detection


@dataclass(frozen=True)
class SpeedAccuracy:
    """Three ways to combine speed with accuracy."""

    inverse_efficiency_ms: float
    rate_correct_score: float  # correct answers per second
    lisas_ms: float


@dataclass(frozen=True)
class DPrime:
    """Sensitivity with its 95% interval, and bias."""

    value: float
    criterion: float
    ci_low: float
    ci_high: float


def rt_cost(
    trials: pd.DataFrame, harder: Hashable, easier: Hashable, center: str = "median", drop_post_error: bool = False
) -> float:
    """One person's RT in the `harder` condition minus that in the `easier`, in ms, over correct trials.

    `center` is "median" or "mean". Nothing is trimmed. `drop_post_error` keeps only trials whose previous row, in
    any condition, was answered correctly: a timeout counts as an error, and the first row is dropped too.
    NaN if either condition has no trial left.
    """
    if center not in ("median", "mean"):
        raise DataError(f'Unknown center "{center}". {near_match(str(center), ("median", "mean"))}')
    rt_ms, right, _ = answers(trials)
    condition = column(trials, "condition")
    if drop_post_error:
        right = right & np.append(False, right[:-1])
    slow, fast = (rt_ms[right & condition.isin([name]).to_numpy(bool)] for name in (harder, easier))
    if not len(slow) or not len(fast):
        return math.nan
    return float(np.median(slow) - np.median(fast) if center == "median" else slow.mean() - fast.mean())


def post_error_slowing(trials: pd.DataFrame, min_errors: int = 4) -> float:
    """The mean of the RT after an error minus the RT before it, in ms (the robust, pairwise variant).

    An error counts if it was answered and the rows on both sides of it were answered correctly. NaN if fewer than
    `min_errors` count.
    """
    fewest = whole_number(min_errors, "min_errors")
    rt_ms, right, wrong = answers(trials)
    slowing = (rt_ms[2:] - rt_ms[:-2])[right[:-2] & wrong[1:-1] & right[2:]]
    return float(slowing.mean()) if len(slowing) >= max(fewest, 1) else math.nan


def speed_accuracy(trials: pd.DataFrame) -> SpeedAccuracy:
    """Inverse efficiency, the rate-correct score and LISAS, over one person's answered trials.

    - Inverse efficiency is the mean correct RT divided by the share correct.
    - The rate-correct score is the number correct divided by the summed RT, errors included, in seconds.
    - LISAS is the mean correct RT plus the error rate times SD(correct RT) / SD(accuracy as 0 or 1), both SDs with
      n - 1. Without errors it is the mean RT.

    A trial without an RT is left out; to count a timeout as an error, give it the time limit as its RT. All three are
    NaN with fewer than two answers or none correct, and LISAS with fewer than two correct.
    """
    rt_ms, right, wrong = answers(trials)
    answered = right | wrong
    if answered.sum() < 2 or not rt_ms[right].any():
        return SpeedAccuracy(math.nan, math.nan, math.nan)
    mean, accuracy = float(rt_ms[right].mean()), float(right[answered].mean())
    if right.sum() < 2:
        penalty = math.nan
    elif wrong.any():
        penalty = float((1 - accuracy) * rt_ms[right].std(ddof=1) / right[answered].std(ddof=1))
    else:
        penalty = 0.0
    return SpeedAccuracy(mean / accuracy, float(1000 * right.sum() / rt_ms[answered].sum()), mean + penalty)


def dprime(hits: int, misses: int, false_alarms: int, correct_rejections: int) -> DPrime:
    """d' = z(H) - z(F) and the criterion c = -(z(H) + z(F)) / 2, from counts.

    The log-linear correction is always applied: each rate is (count + 0.5) / (total + 1). The 95% interval of d' comes
    from the delta method. A positive criterion is reluctance to say "signal". NaN if a count is missing, or if there
    was no signal trial or no noise trial.
    """
    given = {"hits": hits, "misses": misses, "false_alarms": false_alarms, "correct_rejections": correct_rejections}
    counts = [number(count, name) for name, count in given.items()]
    for name, count in zip(given, counts, strict=True):
        if count < 0 or count % 1 > 0:
            raise DataError(f"{name} is {count:g}. Give a count of trials: a whole number, 0 or more.")
    hit, missed, false_alarm, rejected = counts
    signals, noises = hit + missed, false_alarm + rejected
    if not (signals > 0 and noises > 0):
        return DPrime(math.nan, math.nan, math.nan, math.nan)
    sensitivity, bias = detection(np.array([hit]), np.array([signals]), np.array([false_alarm]), np.array([noises]))
    return DPrime(
        value=float(sensitivity.value[0]),
        criterion=float(bias.value[0]),
        ci_low=float(sensitivity.low[0]),
        ci_high=float(sensitivity.high[0]),
    )
