"""The speed measures of Clumsy Witch."""

from collections.abc import Iterator

import numpy as np
from scipy import special

from fextask.stats.grouped import Z95, Estimates, Floats, ratio
from fextask.tasks.witch.data.scores.trials import Trials

FEWEST_FOR_SPREAD, FEWEST_ERRORS = 10, 4


def speed_estimates(trials: Trials) -> Iterator[tuple[str, Estimates]]:
    groups, move_rt, search_rt = trials.groups, trials.move_rt, trials.search_rt
    moves = trials.timed(trials.scored & trials.equals("task", "move"))
    found = trials.scored & trials.yes("correct")
    yield "median_move_rt_ms", groups.median(move_rt, moves)
    yield "median_search_rt_ms", groups.median(search_rt, trials.trimmed(search_rt, found & trials.moves))
    yield "tapping_rt_ms", groups.median(move_rt, trials.timed(trials.scored & trials.equals("task", "tap")))
    yield (
        "search_baseline_rt_ms",
        groups.median(search_rt, trials.trimmed(search_rt, found & trials.equals("task", "search"))),
    )

    n = groups.count(moves)
    mean, sd = groups.mean_and_sd(move_rt, moves)
    standard = ratio(move_rt - mean[groups.of_row], sd[groups.of_row])
    skew, kurtosis = (ratio(groups.total(np.nan_to_num(standard) ** power, moves), n) for power in (3, 4))
    cv = ratio(sd, mean)
    # By the delta method with the sample's own shape, since RTs are far from normal.
    cv_error = np.sqrt(ratio(np.maximum((kurtosis - 1) / 4 + cv**2 - cv * skew, 0), n - 3))
    yield "rt_variability", _on_log_scale(cv, cv_error, n, trials.fewest(FEWEST_FOR_SPREAD))
    yield "post_error_slowing_ms", _post_error_slowing(trials)
    yield from _speed_and_accuracy(trials, mean, sd, n)


def _post_error_slowing(trials: Trials) -> Estimates:
    timed = trials.timed(trials.all_moves)
    errors = trials.moves & ~trials.right & trials.equals("outcome", "answered")
    between = errors & trials.previous(timed) & np.roll(timed & trials.follows, -1)
    mean, sd = trials.groups.mean_and_sd(np.roll(trials.move_rt, -1) - np.roll(trials.move_rt, 1), between)
    n = trials.groups.count(between)
    half = special.stdtrit(np.maximum(n - 1, 1), 0.975) * ratio(sd, np.sqrt(n))
    return Estimates.of(mean, mean - half, mean + half, n).needing(trials.fewest(FEWEST_ERRORS))


def _speed_and_accuracy(trials: Trials, mean: Floats, sd: Floats, n: np.ndarray) -> Iterator[tuple[str, Estimates]]:
    """Over answered moves, since a time-out has no RT. The intervals come from the delta method."""
    groups = trials.groups
    answered = trials.moves & trials.usual_input & np.isfinite(trials.move_rt)
    total = groups.count(answered)
    accuracy = ratio(groups.count(answered & trials.right), total)
    smoothed = (groups.count(answered & trials.right) + 1) / (total + 2)  # keeps an interval open at all right
    accuracy_error = np.sqrt(ratio(1 - smoothed, smoothed * total))  # of its logarithm
    all_mean, all_sd = groups.mean_and_sd(trials.move_rt, answered)
    fewest = trials.fewest(FEWEST_FOR_SPREAD)

    efficiency = _on_log_scale(ratio(mean, accuracy), np.hypot(ratio(sd, mean * np.sqrt(n)), accuracy_error), n, fewest)
    yield "inverse_efficiency_ms", efficiency
    rate_error = np.hypot(ratio(all_sd, all_mean * np.sqrt(total)), accuracy_error)
    yield (
        "rate_correct_score",
        _on_log_scale(ratio(1000 * accuracy, all_mean), rate_error, total, fewest).without(n == 0, "too_few_trials"),
    )
    error_sd = np.sqrt(ratio(accuracy * (1 - accuracy) * total, total - 1))
    penalty = np.where(accuracy == 1, 0, ratio(sd * (1 - accuracy), error_sd))
    lisas = mean + penalty
    variance = ratio(sd**2, n) + ratio(penalty**2, 2 * n) + ratio(sd**2, 4 * total * smoothed**2)
    yield (
        "lisas_ms",
        Estimates.of(lisas, lisas - Z95 * np.sqrt(variance), lisas + Z95 * np.sqrt(variance), n).needing(fewest),
    )


def _on_log_scale(value: Floats, error: Floats, n: np.ndarray, fewest: int) -> Estimates:
    return Estimates.of(value, value * np.exp(-Z95 * error), value * np.exp(Z95 * error), n).needing(fewest)
