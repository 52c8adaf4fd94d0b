"""`ability`: a logistic item-response model of the cauldron choice, with a guessing floor.

    P(right) = guess + (1 - guess) * logistic(ability - difficulty),  difficulty = sum of weight * feature

Posteriors are computed on a grid, for all sessions at once.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from scipy import sparse, special

from fextask.errors import DataError
from fextask.stats.grouped import Estimates, Floats, Groups, Mask
from fextask.stats.method import Weights
from fextask.tasks.witch.data.scores.process.loads import LOADS
from fextask.tasks.witch.data.scores.trials import Trials

GUESS = 0.1
LARGEST_LOAD = 10
GRID = np.linspace(-5, 5, 161)  # in SDs of the prior
FEATURES = {
    "base": "every trial",
    "dice": "each die beyond the purple one",
    "covered": "the dice are covered",
    "turn": "the arrow goes against the facing",
    "hat": "the blue die shows the hat",
    "fex": "Fex moves",
    "switch": "the other figure moved last",
    "pips": "each pip above three",
    "delay": "each second of delay",
}


def _finite(numbers: Iterable[object], limit: float = np.inf) -> bool:
    return all(isinstance(each, int | float) and abs(each) < limit for each in numbers)


@dataclass(frozen=True)
class Calibration(Weights):
    """A `name`, difficulty `weights`, and `prior_sd`: the SD of the normal prior on ability, whose mean is 0.

    Its `loads`, if it has any, replace those that the profile assumes. All are in logits.
    """

    def __post_init__(self) -> None:
        numbers = [*self.weights.values(), self.prior_sd]
        if set(self.weights) != set(FEATURES) or not _finite(numbers) or self.prior_sd <= 0:
            raise DataError(f"A calibration needs a prior_sd above 0 and a number for each of: {', '.join(FEATURES)}.")
        if not _finite(self.loads.values(), LARGEST_LOAD) or set(self.loads) not in (set(), set(LOADS)):
            raise DataError(
                f"A calibration's loads need a number between -{LARGEST_LOAD} and {LARGEST_LOAD} for each of: "
                f"{', '.join(LOADS)}. Or leave out all of them, and the profile uses the assumed ones."
            )

    @property
    def vector(self) -> Floats:
        return np.array([self.weights[name] for name in FEATURES])


# Never edit these: scores are compared by the calibration's name. Add "provisional-2" instead.
PROVISIONAL = Calibration(
    "provisional-1",
    {
        "base": -2.0,
        "dice": 0.25,
        "covered": 0.2,
        "turn": 0.35,
        "hat": 0.25,
        "fex": 0.4,
        "switch": 0.4,
        "pips": 0.03,
        "delay": 0.1,
    },
    prior_sd=1.25,
)


def features(trials: Trials, rows: Mask) -> Floats:
    """A row for each of these trials, in the order of FEATURES."""
    columns = [
        np.ones(len(rows)),
        trials.dice - 1,
        trials.yes("covered"),
        trials.turns,
        trials.equals("look", "hat"),
        trials.equals("figure", "fex"),
        trials.equals("transition", "switch"),
        trials.number("pips") - 3,
        np.nan_to_num(trials.number("planned_delay_ms")) / 1000,
    ]
    return np.column_stack([column[rows] for column in columns]).astype(float)


def tallies(groups: Groups, item: np.ndarray, items: int, right: Mask) -> tuple[sparse.csr_array, sparse.csr_array]:
    """How often each group got each item right, and how often wrong. `groups` covers only the trials that count."""

    def tally(rows: Mask) -> sparse.csr_array:
        return sparse.csr_array((np.ones(rows.sum()), (groups.of_row[rows], item[rows])), shape=(groups.size, items))

    return tally(right), tally(~right)


def posterior(rights: sparse.csr_array, wrongs: sparse.csr_array, chance: Floats) -> tuple[Floats, Floats]:
    """Each group's weights on GRID, and its marginal log-likelihood. `chance` is P(right) by item and grid point."""
    chance = np.clip(chance, 1e-12, 1 - 1e-12)
    log_joint = rights @ np.log(chance) + wrongs @ np.log1p(-chance) + special.log_softmax(-(GRID**2) / 2)
    peak = log_joint.max(axis=1, keepdims=True)
    joint = np.exp(log_joint - peak)
    total = joint.sum(axis=1, keepdims=True)
    return joint / total, (peak + np.log(total))[:, 0]


def ability(trials: Trials, calibration: Calibration) -> Estimates:
    """The posterior mean, with the central 95% interval."""
    rows = (trials.moves | trials.failed_practice) & trials.given("cauldron_correct")
    difficulties, item = np.unique(features(trials, rows) @ calibration.vector, return_inverse=True)
    grid = GRID * calibration.prior_sd
    counts = tallies(
        Groups(trials.groups.of_row[rows], trials.groups.size), item, len(difficulties), trials.right[rows]
    )
    weights, _ = posterior(*counts, GUESS + (1 - GUESS) * special.expit(grid - difficulties[:, None]))
    below = np.cumsum(weights, axis=1)
    each = np.arange(len(weights))

    def quantile(share: float) -> Floats:
        cell = (below < share).sum(axis=1)
        overshoot = (below[each, cell] - share) / weights[each, cell]
        return np.asarray(grid[cell] + (grid[1] - grid[0]) * (0.5 - overshoot))

    n = trials.groups.count(rows)
    found = Estimates.of(weights @ grid, quantile(0.025), quantile(0.975), n)
    found = found.without((n > 0) & ~trials.groups.any(rows & trials.answered), "no_answers")
    found = found.without(_adapted(trials), "adaptive")
    return found.without((n == 0) & trials.groups.any(trials.moves), "no_cauldron_choice").needing(1)


def _adapted(trials: Trials) -> Mask:
    """By session: whether a staircase chose its trials, unless the protocol calls itself an assessment.

    A staircase gives strong children briefer dice and a distractor, and weak ones the counting aid. The weights know
    none of these, so the children would look more alike than they are.
    """
    is_assessment = trials.sessions.reindex(columns=["purpose"])["purpose"].isin(["assessment"]).to_numpy()
    return np.asarray(trials.groups.any(trials.given("level")) & ~is_assessment)
