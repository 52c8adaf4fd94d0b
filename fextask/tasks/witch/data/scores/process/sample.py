"""The children of a calibration, one session each, and what the process model makes of them under any loads."""

from dataclasses import dataclass, replace

import numpy as np

from fextask.stats.grouped import Floats
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole
from fextask.tasks.witch.data.scores.process.fit import PRIOR_MEAN, PRIOR_PRECISION, fit, totals
from fextask.tasks.witch.data.scores.process.likelihood import PARAMETERS, Evidence
from fextask.tasks.witch.data.scores.process.loads import Loads
from fextask.tasks.witch.data.scores.process.readings import Readings, read_sessions
from fextask.tasks.witch.data.scores.trials import Trials


@dataclass(frozen=True)
class Children:
    evidence: Evidence
    child: Whole  # whose each trial is, from 0
    # Log-odds that each child may well have, by point, child and parameter. A mean over the points stands for a mean
    # over the child's posterior.
    points: Floats

    def by_trial(self, point: Floats) -> Floats:
        """As `Evidence` takes it."""
        return point.T[:, self.child]

    def mean_slopes(self) -> Floats:
        """Of the log-likelihood, by trial and parameter."""
        return np.asarray(np.mean([self.evidence.slopes(self.by_trial(point)).T for point in self.points], axis=0))

    def uphill(self, mean_slopes: Floats) -> Floats:
        """The mean slope of each child's log posterior."""
        pull_of_prior = (self.points.mean(axis=0) - PRIOR_MEAN) @ PRIOR_PRECISION
        return np.asarray(totals(self.child, mean_slopes) - pull_of_prior)


@dataclass(frozen=True)
class Sample:
    trials: Trials
    readings: Readings

    @classmethod
    def of(cls, trials: Trials) -> "Sample":
        return cls(trials, read_sessions(trials, Choices.of(trials)))

    def under(self, loads: Loads, gain: float = 0.0) -> Children:
        """`gain` is how much less the whole sample slips than the prior expects."""
        evidence = Evidence.of(self.trials, self.readings, loads)
        evidence = replace(evidence, gain=evidence.gain + gain)
        sessions, child = np.unique(evidence.choices.session, return_inverse=True)
        peak = fit(evidence, child, len(sessions))

        # The cubature rule: a pair of points on each axis, which together have the posterior's covariance.
        axes = np.sqrt(len(PARAMETERS)) * np.linalg.cholesky(peak.covariance).transpose(2, 0, 1)
        children = Children(evidence, child, peak.logits + np.concatenate([axes, -axes]))

        # With few slips a posterior is lopsided, and its peak overstates them. One Newton step finds its mean.
        to_mean = (peak.covariance @ children.uphill(children.mean_slopes())[..., None])[..., 0]
        return replace(children, points=children.points + np.clip(to_mean, -1, 1))
