"""The posterior of the process model, as a normal distribution at its peak (Laplace's approximation)."""

from dataclasses import dataclass

import numpy as np
from scipy import linalg, sparse, special

from fextask.stats.grouped import Floats
from fextask.tasks.witch.data.scores.process.choices import Whole, in_batches
from fextask.tasks.witch.data.scores.process.engagement import DRIFT_BEGINS
from fextask.tasks.witch.data.scores.process.likelihood import PARAMETERS, Evidence
from fextask.tasks.witch.data.scores.process.readings import MEAN_LEVEL, OWN_SD, SHARED_SD

# The prior expects a child's four log-odds of slipping to be alike, so they differ only as far as the answers show.
PRIOR_MEAN = np.array([MEAN_LEVEL] * 4 + [special.logit(DRIFT_BEGINS), -5.0])
PRIOR_COVARIANCE = linalg.block_diag(SHARED_SD**2 + OWN_SD**2 * np.eye(4), np.diag([1.0, 1.2**2]))
MOST_STEPS, TOLERANCE, NUDGE = 100, 0.003, 1e-4
PRIOR_PRECISION = np.linalg.inv(PRIOR_COVARIANCE)
_LEAST_CURVATURE = np.linalg.eigvalsh(PRIOR_PRECISION).min()


@dataclass(frozen=True)
class Posterior:
    """By unit, and then in the order of PARAMETERS."""

    logits: Floats
    covariance: Floats


def fit(evidence: Evidence, unit: Whole, units: int) -> Posterior:
    """`unit` says whose each trial is, in rising order. A unit without trials keeps the prior."""
    logits, covariance = np.tile(PRIOR_MEAN, (units, 1)), np.tile(PRIOR_COVARIANCE, (units, 1, 1))
    for rows, members, place in in_batches(unit):
        these = evidence.at(rows)
        logits[members] = _peak(these, place)
        covariance[members] = _covariance(these, place, logits[members])
    return Posterior(logits, covariance)


def totals(unit: Whole, by_trial: Floats) -> Floats:
    return np.asarray(sparse.csr_array((np.ones(len(unit)), (unit, np.arange(len(unit))))) @ by_trial)


def _peak(evidence: Evidence, unit: Whole) -> Floats:
    """Newton's method, with the curvature taken from the trials' slopes. A step that turns back is shortened."""
    logits = np.tile(PRIOR_MEAN, (unit[-1] + 1, 1))
    climbing, last_step, damping = np.arange(len(logits)), np.zeros_like(logits), np.ones((len(logits), 1))
    for _ in range(MOST_STEPS):
        here = logits[climbing]
        slopes = evidence.slopes(here.T[:, unit]).T
        slope = totals(unit, slopes)
        products = totals(unit, (slopes[:, :, None] * slopes[:, None, :]).reshape(len(unit), -1))
        # Trials without a slip have small slopes, but add this much more to the curvature.
        unseen = np.maximum(slope * (2 * special.expit(here) - 1), 0)
        of_trials = products.reshape(-1, *PRIOR_PRECISION.shape) + unseen[:, None] * np.eye(len(PARAMETERS))
        curvature = of_trials + PRIOR_PRECISION
        uphill = slope - (here - PRIOR_MEAN) @ PRIOR_PRECISION
        step = np.linalg.solve(curvature, uphill[..., None])[..., 0]
        damping[climbing[(uphill * last_step[climbing]).sum(axis=1) < 0]] *= 0.7
        step *= damping[climbing] / np.maximum(np.abs(step).max(axis=1, keepdims=True), 1)
        logits[climbing], last_step[climbing] = here + step, step

        unsettled = np.abs(step).max(axis=1) > TOLERANCE
        if not unsettled.any():
            break
        if not unsettled.all():
            rows = unsettled[unit]
            climbing, evidence, unit = climbing[unsettled], evidence.at(rows), (np.cumsum(unsettled) - 1)[unit[rows]]
    return logits


def _covariance(evidence: Evidence, unit: Whole, logits: Floats) -> Floats:
    """From how the slope changes when each parameter is nudged."""

    def slope(at: Floats) -> Floats:
        return totals(unit, evidence.slopes(at.T[:, unit]).T)

    nudged = np.stack([slope(logits + NUDGE * axis) for axis in np.eye(len(PARAMETERS))], axis=1)
    curvature, axes = np.linalg.eigh((slope(logits)[:, None] - nudged) / NUDGE + PRIOR_PRECISION)
    return np.asarray((axes / np.maximum(curvature, _LEAST_CURVATURE)[:, None]) @ axes.transpose(0, 2, 1))
