"""The error profile: each slip's rate, fitted jointly.

On a trial each slip is made or not, independently and at the child's own rate. An answer's likelihood is the sum over
all 256 sets of slips of the set's probability times the chance that it gives that answer. So an answer that several
slips fit is shared among them, and two slips that cancel can lie behind a right one.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from fextask.stats.grouped import Estimates, Floats, Mask
from fextask.tasks.witch.data.scores.slip_answers import Moves, answers
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import RING
from fextask.tasks.witch.play.rules.slips import Slip

PRIOR_SLIPS, PRIOR_TRIALS = 0.5, 5.0  # each rate starts at 10%, as if five trials had shown it: Beta(0.5, 4.5)
FEWEST_OPPORTUNITIES = 10
TRIALS_AT_ONCE = 4096  # 8 MB of likelihoods
MOST_STEPS, TOLERANCE, LEAST_CURVATURE = 100, 1e-5, 0.05

SLIPS = tuple(Slip)


def slip_rates(trials: Trials) -> dict[Slip, Estimates]:
    """Each slip's rate, with n the trials on which that slip alone would have shown in the answer."""
    groups, moves = trials.groups, Moves.of(trials)
    used = trials.moves & trials.given("chosen_cauldron")
    possible = _possible(moves)
    shows = {slip: used & possible[slip] & _shows(moves, slip) for slip in SLIPS}

    apart = _differ(moves, *(answers(moves, {slip: True}) for slip in (Slip.DIRECTION, Slip.OTHER_RULES)))
    merged = groups.any(shows[Slip.OTHER_RULES]) & ~groups.any(used & possible[Slip.OTHER_RULES] & apart)
    possible[Slip.OTHER_RULES] &= ~merged[groups.of_row]

    rate, worth = np.full((2, groups.size, len(SLIPS)), np.nan)
    for members, rows, real in _chunks(np.flatnonzero(used), groups.count(used)):
        table = _likelihoods(moves.at(rows), {slip: where[rows] for slip, where in possible.items()})
        table[:, ~real] = 1  # padding is equally likely under every set of slips, so it does not move the fit
        rate[members], worth[members] = _fit(table.transpose(1, 0, 2))

    low, high = (special.betaincinv(rate * worth, (1 - rate) * worth, tail) for tail in (0.025, 0.975))
    low, high = np.minimum(low, rate), np.maximum(high, rate)
    fewest = trials.fewest(FEWEST_OPPORTUNITIES)
    found = {
        slip: Estimates.of(rate[:, k], low[:, k], high[:, k], groups.count(shows[slip])).needing(fewest)
        for k, slip in enumerate(SLIPS)
    }
    return found | {Slip.OTHER_RULES: found[Slip.OTHER_RULES].without(merged, "counted_as_direction")}


def _possible(moves: Moves) -> dict[Slip, Mask]:
    """Using the other figure's rules needs Fex on the board, and choosing the wrong side needs the blue die."""
    anywhere = dict.fromkeys(SLIPS, np.ones_like(moves.fex))
    return anywhere | {Slip.OTHER_RULES: moves.fex | moves.both_figures, Slip.SIDE: moves.look != 0}


def _shows(moves: Moves, slip: Slip) -> Mask:
    if slip in (Slip.COUNT, Slip.GUESS):
        return np.ones_like(moves.fex)
    return _differ(moves, answers(moves, {}), answers(moves, {slip: True}))


def _differ(moves: Moves, one: tuple[NDArray[np.int8], Mask], other: tuple[NDArray[np.int8], Mask]) -> Mask:
    return np.asarray((one[0] != other[0]) | ((one[1] != other[1]) & (moves.found != 0)))


def _chunks(rows: NDArray[np.intp], n: NDArray[np.int64]) -> Iterator[tuple[NDArray[np.intp], NDArray[np.intp], Mask]]:
    """Groups of like length, their rows padded to a rectangle, and which of those are not padding."""
    starts = np.cumsum(n) - n
    waiting = np.argsort(-n, kind="stable")[: np.count_nonzero(n)]
    while len(waiting):
        places = np.arange(n[waiting[0]])
        members, waiting = np.split(waiting, [max(TRIALS_AT_ONCE // len(places), 1)])
        real = places < n[members, None]
        yield members, rows[starts[members, None] + np.where(real, places, 0)], real


def _likelihoods(moves: Moves, possible: dict[Slip, Mask]) -> Floats:
    """The chance of each answer under each set of slips, by set, group and trial."""
    axes = np.indices((2,) * len(SLIPS), sparse=True)
    made = {slip: (axis[..., None, None] == 1) & possible[slip] for slip, axis in zip(SLIPS, axes, strict=True)}
    (short, twin), (long, _) = (answers(moves, made, np.where(made[Slip.COUNT], steps, 0)) for steps in (-1, 1))
    reached = np.where(made[Slip.GUESS], 1 / RING, 0.5 * (short == moves.chosen) + 0.5 * (long == moves.chosen))
    sought = (moves.found == 0) | (twin == (moves.found > 0))
    return np.asarray(reached * sought).reshape(-1, *moves.chosen.shape)


@dataclass(frozen=True)
class _Posterior:
    """For each group, the log density of the rates' logits at one point, with its first two derivatives."""

    height: Floats
    slope: Floats
    covariance: Floats  # the inverse of the curvature


def _posterior(table: Floats, logits: Floats) -> _Posterior:
    sets = np.indices((2,) * len(SLIPS)).reshape(len(SLIPS), -1).astype(float)  # 1 where a slip is in a set
    rate, log_not = special.expit(logits), special.log_expit(-logits).sum(axis=1)
    chance = np.exp(logits @ sets + log_not[:, None])[:, None]
    likelihood = chance @ table
    blame = (chance * sets) @ table / likelihood  # the probability of each slip on each trial, given the answer
    expected = chance * ((1 / likelihood) @ table.transpose(0, 2, 1))  # how often each set was made
    size = table.shape[2] + PRIOR_TRIALS

    # Louis's identity: what seeing the slips themselves would tell, less the doubt about which were made.
    doubt = (expected * sets) @ sets.T - blame @ blame.transpose(0, 2, 1)
    curvature, axes = np.linalg.eigh((size * rate * (1 - rate))[:, None] * np.eye(len(SLIPS)) - doubt)
    curvature = np.maximum(np.abs(curvature), LEAST_CURVATURE)  # far from the peak, a step must still lead uphill
    return _Posterior(
        np.log(likelihood).sum(axis=(1, 2)) + PRIOR_SLIPS * logits.sum(axis=1) + PRIOR_TRIALS * log_not,
        blame.sum(axis=2) + PRIOR_SLIPS - size * rate,
        (axes / curvature[:, None]) @ axes.transpose(0, 2, 1),
    )


def _fit(table: Floats) -> tuple[Floats, Floats]:
    """The rates at the posterior's peak on the logit scale, and how many plainly seen trials each is worth.

    The Beta distribution of that mean and size has the same peak and spread, allowing for the other seven rates.
    Where no answer is ambiguous it is the posterior itself.
    """
    logits = np.full((len(table), len(SLIPS)), special.logit(PRIOR_SLIPS / PRIOR_TRIALS))
    step, variance = np.zeros_like(logits), np.ones_like(logits)
    best = np.full(len(table), -np.inf)
    climbing = np.arange(len(table))
    for _ in range(MOST_STEPS):  # Newton's method, with steps of at most one logit, halved when they overshoot
        here = _posterior(table, logits[climbing] + step[climbing])
        higher = here.height >= best[climbing]
        moved = climbing[higher]
        logits[moved] += step[moved]
        best[moved], variance[moved] = here.height[higher], here.covariance[higher].diagonal(axis1=1, axis2=2)
        newton = (here.covariance @ here.slope[..., None])[higher, :, 0]
        step[moved] = newton / np.maximum(np.abs(newton).max(axis=1, keepdims=True), 1)
        step[climbing[~higher]] /= 2
        unsettled = np.abs(step[climbing]).max(axis=1) > TOLERANCE
        if not unsettled.any():
            break
        if not unsettled.all():
            climbing, table = climbing[unsettled], table[unsettled]
    rate = special.expit(logits)
    return rate, 1 / (variance * rate * (1 - rate))
