"""A profile of five processes, with the weaknesses that stand out."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.grouped import Z95, Floats, Mask
from fextask.tasks.witch.data.scores.process import picking
from fextask.tasks.witch.data.scores.process.chances import UNLEARNED
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole
from fextask.tasks.witch.data.scores.process.engagement import DRIFT_ENDS
from fextask.tasks.witch.data.scores.process.fit import Posterior, fit
from fextask.tasks.witch.data.scores.process.likelihood import PARAMETERS, Evidence


@dataclass(frozen=True)
class Process:
    slip: str
    trial: str  # the kind that can show it
    fewest: int


PROCESSES = {
    "memory": Process("forgetting a die", "with covered dice", 40),
    "inhibition": Process("missing a reversal that is known", "with a known reversal", 20),
    "flexibility": Process("moving the last figure again", "with a switch of figure", 10),
    "counting": Process("miscounting by a step", "of any kind", 40),
    "lapses": Process("guessing, as when attention drifts", "of any kind", 40),
}
MARGIN = 1.25  # a weakness has this many times the odds of slipping of the child's other processes...
MANY_LAPSES = 0.15  # ...or, for lapses, takes this share of trials...
CREDIBLE = 0.9  # ...with at least this probability
LOADS_SD = 0.2  # the doubt about the assumed loads, which no number of trials removes from a comparison
LOADS_OFF_BY = 0.25  # and this share of a load, where a child's trials were far from the usual ones
_SLIPS = len(PROCESSES) - 1


def profiles(evidence: Evidence, unit: Whole, units: int) -> pd.DataFrame:
    """A row for each unit and process. `unit` says whose each trial is, and is -1 for one that does not count."""
    counted = np.flatnonzero(unit >= 0)
    order = counted[np.argsort(unit[counted], kind="stable")]
    evidence, unit = evidence.at(order), unit[order]
    posterior = _with_doubt_of_loads(fit(evidence, unit, units), evidence.choices, unit)
    n = np.column_stack([np.bincount(unit[rows], minlength=units) for rows in _opportunities(evidence)])
    needed = np.maximum([process.fewest for process in PROCESSES.values()] - n, 0)

    lapses, lapses_sd = _lapses(posterior)
    logits = np.column_stack([posterior.logits[:, :_SLIPS], lapses])
    sd = np.column_stack([np.sqrt(posterior.covariance.diagonal(axis1=1, axis2=2)[:, :_SLIPS]), lapses_sd])
    many_lapses = special.ndtr((lapses - special.logit(MANY_LAPSES)) / lapses_sd) >= CREDIBLE
    stands_out = np.column_stack([_weaker(posterior, needed[:, :_SLIPS] == 0), many_lapses]) & (needed == 0)
    value = np.where(needed > 0, np.nan, -logits)
    columns = {
        "value": value,
        "ci_low": value - Z95 * sd,
        "ci_high": value + Z95 * sd,
        "n": n,
        "stands_out": stands_out.astype(int),
        "needed": needed,
    }
    index = pd.MultiIndex.from_product([range(units), list(PROCESSES)], names=["unit", "process"])
    return pd.DataFrame({name: cells.ravel() for name, cells in columns.items()}, index).reset_index()


def _with_doubt_of_loads(posterior: Posterior, choices: Choices, unit: Whole) -> Posterior:
    """Widen the intervals of a child whose trials bore large loads, since the loads are only assumed.

    Otherwise a strong child, who trains on the briefest dice, would be called forgetful if that load were too low.
    """
    covariance = posterior.covariance.copy()
    for name, load in (("memory", choices.memory_load), ("counting", choices.counting_load)):
        at = PARAMETERS.index(name)
        slips = special.expit(posterior.logits[unit, at] + load) * choices.answered  # the trials that tell the most
        total, loaded = (np.bincount(unit, each, len(covariance)) for each in (slips, slips * load))
        covariance[:, at, at] += (LOADS_OFF_BY * loaded / np.maximum(total, 1e-9)) ** 2
    return Posterior(posterior.logits, covariance)


def _opportunities(evidence: Evidence) -> list[Mask]:
    """In the order of PROCESSES."""
    choices = evidence.choices
    known_reversal = (np.column_stack([choices.turn, choices.hat, choices.fex]) & ~UNLEARNED[evidence.reversals]).any(1)
    switch = choices.switch & picking.LEARNED[evidence.way]
    return [choices.answered & rows for rows in (choices.covered, known_reversal, switch, True, True)]


def _lapses(posterior: Posterior) -> tuple[Floats, Floats]:
    """The log-odds that an answer is a guess, in a drift or on its own, and their SD by the delta method."""
    drifting, guessing = special.expit(posterior.logits[:, _SLIPS:]).T
    drifted = drifting / (drifting + DRIFT_ENDS)
    share = 1 - (1 - drifted) * (1 - guessing)
    slopes = np.column_stack([drifted * (1 - drifting), guessing]) / share[:, None]
    return special.logit(share), _sd(slopes, posterior.covariance[:, _SLIPS:, _SLIPS:])


def _weaker(posterior: Posterior, measured: Mask) -> Mask:
    """Whether each process is credibly worse than the mean of the others that were measured."""
    weaker = np.zeros_like(measured)
    for process, own in enumerate(np.eye(_SLIPS)):
        others = measured * (1 - own)
        contrast = own - others / np.maximum(others.sum(axis=1, keepdims=True), 1)
        excess = (contrast * posterior.logits[:, :_SLIPS]).sum(axis=1) - np.log(MARGIN)
        sd = np.hypot(_sd(contrast, posterior.covariance[:, :_SLIPS, :_SLIPS]), LOADS_SD)
        weaker[:, process] = others.any(axis=1) & (special.ndtr(excess / sd) >= CREDIBLE)
    return weaker


def _sd(weights: Floats, covariance: Floats) -> Floats:
    """Of a weighted sum, for each unit: the square root of w'Cw."""
    return np.asarray(np.sqrt(np.einsum("ni,nij,nj->n", weights, covariance, weights)))
