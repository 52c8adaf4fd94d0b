"""Fit the profile's loads to a sample, by approximate marginal maximum likelihood.

Nothing in the answers tells "switching is hard" from "these children are all poor at switching". So the fit assumes
that the sample's average child has no weakness, and lets only the sample's overall level differ from the prior's.
"""

from dataclasses import dataclass

import numpy as np

from fextask.stats.grouped import Floats
from fextask.tasks.witch.data.scores.process.fit import PRIOR_PRECISION, totals
from fextask.tasks.witch.data.scores.process.likelihood import PARAMETERS
from fextask.tasks.witch.data.scores.process.loads import ASSUMED, LOADS, SLIPS, demands
from fextask.tasks.witch.data.scores.process.sample import Children, Sample

GAIN_DOUBT = 2.0  # the SD of the prior on the sample's overall level
MOST_STEPS, LONGEST_STEP = 20, 1.0
TOLERANCE = 0.1  # of each value's standard error


@dataclass(frozen=True)
class LoadFit:
    """In the order of LOADS."""

    loads: Floats
    errors: Floats  # standard errors


def fit_loads(sample: Sample) -> LoadFit:
    """Newton's method on the loads and, last among the values, the sample's gain."""
    start = np.array([*ASSUMED.values(), 0.0])
    pull = np.array([*(load.doubt for load in LOADS.values()), GAIN_DOUBT]) ** -2
    demanded = demands(sample.trials)
    values, last_step, damping = start.copy(), np.zeros_like(start), 1.0
    for _ in range(MOST_STEPS):
        children = sample.under(dict(zip(LOADS, values[:-1], strict=True)), gain=values[-1])
        slope, information = _slope_and_information(children, demanded)
        covariance = np.linalg.inv(information + np.diag(pull))
        uphill = slope - pull * (values - start)
        if uphill @ last_step < 0:
            damping *= 0.7
        step = damping * covariance @ uphill
        last_step = step / max(np.abs(step).max() / LONGEST_STEP, 1)
        values += last_step
        errors = np.sqrt(covariance.diagonal())
        if (np.abs(step) < TOLERANCE * errors).all():
            break
    return LoadFit(values[:-1], errors[:-1])


def _slope_and_information(children: Children, demanded: dict[str, Floats]) -> tuple[Floats, Floats]:
    """Of the marginal log-likelihood, in the loads and the gain."""
    rows = children.evidence.choices.row

    def in_values(slopes: Floats) -> Floats:
        """By the chain rule, from each trial's slopes in the child's log-odds."""
        in_loads = [
            slopes[:, PARAMETERS.index(load.process)] * (demanded[name][rows] if name in demanded else 1)
            for name, load in LOADS.items()
        ]
        return np.column_stack([*in_loads, -slopes[:, : len(SLIPS)].sum(axis=1)])

    def products(left: Floats, right: Floats) -> Floats:
        by_column = [totals(children.child, column[:, None] * right) for column in left.T]
        return np.stack(by_column, axis=1)

    # What the trials would tell if each child's log-odds were known, less what is spent on finding those.
    of_child = children.evidence.slopes(children.by_trial(children.points.mean(axis=0))).T
    of_values = in_values(of_child)
    shared = products(of_values, of_child)
    absorbed = shared @ np.linalg.inv(products(of_child, of_child) + PRIOR_PRECISION)
    information = of_values.T @ of_values - (absorbed @ shared.transpose(0, 2, 1)).sum(axis=0)

    # The points are not exactly at each child's mean, and the slope that remains there is not the loads' to remove.
    mean_slopes = children.mean_slopes()
    childrens_share = (absorbed @ children.uphill(mean_slopes)[..., None]).sum(axis=0)[:, 0]
    return in_values(mean_slopes).sum(axis=0) - childrens_share, information
