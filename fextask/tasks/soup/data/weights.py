"""One model of a child's calls: how much a tell, the thrower's record and their own cauldron each weigh.

It is a logistic regression over the session's judgements. A wide normal prior keeps the weights finite for a child
who always goes by one cue. It is centred on 0, and was not fitted to any children.
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

from fextask.stats.grouped import Z95, Estimates, Floats, Groups, Mask
from fextask.stats.rows import Rows

WEIGHTS = ("tell_weight", "reputation_weight", "stake_weight")
PRIOR_SD = 2.5
FEWEST_JUDGEMENTS = 12
# The least standard error that a session's throws allow, whatever the child answers. See docs/reference/figures.md.
FOR_ONE_CHILD_UP_TO = {"tell_weight": 1.0, "reputation_weight": 1.0, "stake_weight": 0.8}
FOR_GROUPS_UP_TO = 2.0
FEWEST_SEEN = 5  # of a witch's mushrooms, before one child can be expected to know her record
_STEPS = 15  # always as many, so that a child's last digits do not depend on who is scored with them


@dataclass(frozen=True)
class Weight:
    estimates: Estimates
    groups_only: Mask


def cues(tell: Floats, seen_bluffs: Floats, seen_throws: Floats, own_cauldron: Floats) -> Floats:
    """A column for each of `WEIGHTS`, from -0.5 to 0.5. The record is the share of bluffs, drawn towards a half."""
    record = (np.nan_to_num(seen_bluffs) + 0.5) / (np.nan_to_num(seen_throws) + 1)
    return np.column_stack([tell == 1, record, own_cauldron == 1]) - 0.5


def call_weights(rows: Rows) -> dict[str, Weight]:
    judged = rows.equals("kind", "judge")
    columns = (rows.number_if_given(name) for name in ("tell", "seen_bluffs", "seen_throws", "own_cauldron"))
    design = np.column_stack([np.ones(len(judged)), cues(*columns)])[judged]
    groups = Groups(rows.groups.of_row[judged], rows.groups.size)
    values, errors = _fit(design, rows.equals("choice", "call")[judged], groups)
    # No child's answers are more telling than those of one who calls half the time.
    best_errors = _errors(_information(design, np.full(len(design), 0.25), groups) + 1e-6 * np.eye(design.shape[1]))
    strangers = rows.groups.any(judged & (rows.number_if_given("seen_throws") < FEWEST_SEEN))
    n, found = rows.groups.count(judged), {}
    for column, name in enumerate(WEIGHTS, 1):
        value, half, best = values[:, column], Z95 * errors[:, column], best_errors[:, column]
        estimates = Estimates.of(value, value - half, value + half, n).needing(FEWEST_JUDGEMENTS)
        estimates = estimates.without(best > FOR_GROUPS_UP_TO, "cue_hardly_varies")
        groups_only = best > FOR_ONE_CHILD_UP_TO[name]
        found[name] = Weight(estimates, groups_only | strangers if name == "reputation_weight" else groups_only)
    return found


def _fit(design: Floats, called: Mask, groups: Groups) -> tuple[Floats, Floats]:
    """Each group's posterior mode by Newton's method, with the standard errors from the curvature there."""
    prior = np.eye(design.shape[1]) / PRIOR_SD**2
    values = np.zeros((groups.size, design.shape[1]))
    for _ in range(_STEPS):
        chance = special.expit((design * values[groups.of_row]).sum(axis=1))
        slope = -values @ prior
        np.add.at(slope, groups.of_row, design * (called - chance)[:, None])
        curvature = _information(design, chance * (1 - chance), groups) + prior
        values += np.linalg.solve(curvature, slope[..., None])[..., 0]
    return values, _errors(curvature)


def _information(design: Floats, variance: Floats, groups: Groups) -> Floats:
    total = np.zeros((groups.size, design.shape[1], design.shape[1]))
    np.add.at(total, groups.of_row, design[:, :, None] * design[:, None, :] * variance[:, None, None])
    return total


def _errors(information: Floats) -> Floats:
    return np.asarray(np.sqrt(np.diagonal(np.linalg.inv(information), axis1=1, axis2=2)), float)
