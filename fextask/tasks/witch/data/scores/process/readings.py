"""What one session shows by itself: the rules that the child did not know, and whether they gave up trying.

Every set of unlearned rules is weighed against every level of skill on a coarse grid, so that a rule which is always
missed is told from one that is often missed.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse, special

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.data.scores.process import picking
from fextask.tasks.witch.data.scores.process.chances import DICE, REVERSALS, UNLEARNED, coefficients, terms
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole, in_batches
from fextask.tasks.witch.data.scores.process.engagement import evidence_in_times, gave_up
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import RING, Rule

UNLEARNED_PRIOR = 0.08  # for each rule; `picking.WAYS` gives the orange die the same
LEVELS = np.array([-4, -2.75, -1.5, -0.25, 1])  # log-odds: of forgetting and miscounting, and of missing a reversal
GUESSES = np.array([0.03, 0.05, 0.08, 0.1, 0.1])  # the share of stray guesses at each level of forgetting
MEAN_LEVEL, SHARED_SD, OWN_SD = -2.6, 0.9, 0.8  # the prior on a child's log-odds of slipping


@dataclass(frozen=True)
class Readings:
    """One entry for each session."""

    unlearned: Floats  # by Rule, the probability that it was not known
    reversals: Whole  # the likeliest row of UNLEARNED...
    way: Whole  # ...and of picking.WAYS
    disengaged: Mask


def read_sessions(trials: Trials, choices: Choices) -> Readings:
    size = trials.groups.size
    unlearned = np.full((size, len(Rule)), UNLEARNED_PRIOR)
    reversals, way, disengaged = np.zeros(size, np.intp), np.zeros(size, np.intp), np.zeros(size, bool)
    in_times = evidence_in_times(trials)[choices.row]
    for rows, sessions, place in in_batches(choices.session):
        these = choices.at(rows)
        cell, log_chance = _log_chances(these)
        counts = sparse.csr_array((these.answered.astype(np.float32), (place, cell)))
        log_likelihood = counts @ log_chance.reshape(len(log_chance), -1)
        log_joint = log_likelihood.reshape(-1, *log_chance.shape[1:]) + _log_prior()

        by_rules = special.softmax(log_joint, axis=(1, 2, 3)).sum(axis=3)
        unlearned[sessions] = np.column_stack(
            [by_rules.sum(axis=2) @ UNLEARNED, by_rules.sum(axis=1) @ ~picking.LEARNED]
        )
        reversals[sessions] = by_rules.sum(axis=2).argmax(axis=1)
        knows_orange = unlearned[sessions, -1:] < 0.5
        way[sessions] = (by_rules.sum(axis=1) * (knows_orange == picking.LEARNED)).argmax(axis=1)

        # Guesses can pass for an unlearned rule, so a child who knows every rule is weighed beside the likeliest one.
        each = np.arange(len(sessions))
        likeliest = log_joint[each, reversals[sessions], way[sessions]]
        counted_already = (reversals[sessions] == 0) & (way[sessions] == picking.USUAL)
        usual = np.where(counted_already[:, None], -np.inf, log_joint[:, 0, picking.USUAL])
        if_likeliest = log_chance[cell, reversals[these.session], way[these.session]]
        if_usual = log_chance[cell, 0, picking.USUAL]
        evidence = -np.log(RING) - np.hstack([if_likeliest, if_usual], dtype=float)
        evidence[~these.answered] = 0
        evidence += in_times[rows, None]
        disengaged[sessions] = gave_up(evidence, place, special.log_softmax(np.hstack([likeliest, usual]), axis=1))
    return Readings(unlearned, reversals, way, disengaged)


def _log_chances(choices: Choices) -> tuple[Whole, NDArray[np.float32]]:
    """Each trial's cell; and the log chance of a cell's answer, by unlearned reversals, way of picking, and level."""
    loads = [np.unique(load, return_inverse=True)[1] for load in (choices.memory_load, choices.counting_load)]
    parts = (choices.called, choices.other, choices.switch.astype(np.intp), *loads)
    key = np.ravel_multi_index(parts, [int(each.max()) + 1 for each in parts])
    _, first, cell = np.unique(key, return_index=True, return_inverse=True)
    cells = choices.at(first)

    forgetting = special.expit(LEVELS + cells.memory_load[:, None])
    forgotten, _ = terms(forgetting, DICE)
    missed, _ = terms(special.expit(LEVELS), len(REVERSALS))
    miscounted, _ = terms(special.expit(LEVELS + cells.counting_load[:, None]), 1)

    def chance(case: Whole) -> NDArray[np.float32]:
        # The sum over dice forgotten (f) and miscounts (c) of coefficient * P(f) * P(c). It keeps the cell (n), the
        # unlearned rules (u), the level of memory (m) and the reversals missed (r), which the next line sums over.
        by_missed = np.einsum("frcun,fnm,cnm->numr", coefficients()[..., case], forgotten, miscounted, optimize=True)
        attentive = by_missed @ missed
        return np.asarray(attentive * (1 - GUESSES[:, None]) + GUESSES[:, None] / RING, np.float32)[:, :, None]

    picked = picking.picks_called(
        forgetting[:, None, :],
        picking.PERSEVERATION[:, None] * cells.switch[:, None, None],
        picking.WITCH_SHARE[:, None],
        cells.fex[:, None, None],
    ).astype(np.float32)[:, None, :, :, None]
    called, other = chance(cells.called), chance(cells.other)
    return cell, np.log(other + picked * (called - other)).reshape(len(first), len(UNLEARNED), len(picking.WAYS), -1)


def _log_prior() -> Floats:
    pairs = np.stack(np.meshgrid(LEVELS, LEVELS), axis=-1).reshape(-1, 2) - MEAN_LEVEL
    precision = np.linalg.inv(SHARED_SD**2 + OWN_SD**2 * np.eye(2))
    levels = -((pairs @ precision) * pairs).sum(axis=1) / 2
    reversals = np.log(np.where(UNLEARNED, UNLEARNED_PRIOR, 1 - UNLEARNED_PRIOR)).sum(axis=1)
    ways = np.log([way.prior for way in picking.WAYS])
    return np.asarray(reversals[:, None, None] + ways[:, None] + levels)
