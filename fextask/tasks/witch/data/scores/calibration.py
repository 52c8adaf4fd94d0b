"""Fit the difficulty weights and the profile's loads to a study's own data, by marginal maximum likelihood."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special

from fextask.errors import DataError
from fextask.stats.grouped import Z95, Floats, Groups, Mask
from fextask.stats.rows import in_time_order
from fextask.tasks.witch.data.scores.ability import (
    FEATURES,
    GRID,
    GUESS,
    PROVISIONAL,
    Calibration,
    features,
    posterior,
    tallies,
)
from fextask.tasks.witch.data.scores.process.load_fit import fit_loads
from fextask.tasks.witch.data.scores.process.loads import ASSUMED, LOADS
from fextask.tasks.witch.data.scores.process.predictions import errors_by_kind
from fextask.tasks.witch.data.scores.process.sample import Sample
from fextask.tasks.witch.data.scores.trials import Trials

FEWEST_CHILDREN = 30
PULL_SD = 1.0  # of a normal prior round the provisional weights, which settles those that the design cannot


@dataclass(frozen=True)
class Fit:
    weights: Floats
    prior_sd: float
    errors: Floats  # standard errors of the weights, then of log(prior_sd)
    log_likelihood: float


def fit_weights(groups: Groups, design: Floats, right: Mask, guess: float, start: Floats, pull: Floats) -> Fit:
    """`start` is the weights and then log(prior_sd); `pull` is the precision with which each is held there."""
    from scipy import optimize  # slow to import, and needed by nothing else

    items, item = np.unique(design, axis=0, return_inverse=True)
    rights, wrongs = tallies(groups, item.ravel(), len(items), right)

    def loss(values: Floats) -> tuple[float, Floats]:
        grid = GRID * np.exp(values[-1])
        known = special.expit(grid - (items @ values[:-1])[:, None])
        chance = np.clip(guess + (1 - guess) * known, 1e-12, 1 - 1e-12)
        weights, marginal = posterior(rights, wrongs, chance)
        slope = (
            ((rights.T @ weights) / chance - (wrongs.T @ weights) / (1 - chance)) * (1 - guess) * known * (1 - known)
        )
        gradient = np.append(items.T @ slope.sum(axis=1), -(slope @ grid).sum())
        return float(pull @ (values - start) ** 2 / 2 - marginal.sum()), gradient + pull * (values - start)

    best = optimize.minimize(loss, start, jac=True, method="BFGS").x
    steps = 1e-4 * np.eye(len(best))
    curvature = np.array([loss(best + step)[1] - loss(best - step)[1] for step in steps]) / 2e-4
    errors = np.sqrt(np.abs(np.diag(np.linalg.pinv((curvature + curvature.T) / 2))))
    return Fit(best[:-1], float(np.exp(best[-1])), errors, float(pull @ (best - start) ** 2 / 2 - loss(best)[0]))


def fit_calibration(sessions: pd.DataFrame, witch_trials: pd.DataFrame, name: str) -> tuple[Calibration, pd.DataFrame]:
    """A calibration from each child's first session among these, and a table of its values with 95% intervals.

    The tables are those of an export. `part` is "ability" for a difficulty weight, and "profile" for a load.
    `informed` is 0 for a value that these trials say little about, as when a feature never varies; such a value stays
    near its provisional one.
    """
    trials = _first_sessions(sessions, witch_trials)
    rows = trials.moves & trials.given("cauldron_correct")
    start = np.append(PROVISIONAL.vector, np.log(PROVISIONAL.prior_sd))
    groups = Groups(trials.groups.of_row[rows], trials.groups.size)
    fit = fit_weights(
        groups, features(trials, rows), trials.right[rows], GUESS, start, np.full(len(start), PULL_SD**-2)
    )
    load_fit = fit_loads(Sample.of(trials))

    doubts = np.array([load.doubt for load in LOADS.values()])
    parts = [
        _table("ability", PROVISIONAL.weights, fit.weights, fit.errors[:-1], PULL_SD, groups.size),
        _table("profile", ASSUMED, load_fit.loads, load_fit.errors, doubts, groups.size),
    ]
    weights = dict(zip(FEATURES, fit.weights.round(4).tolist(), strict=True))
    loads = dict(zip(LOADS, load_fit.loads.round(4).tolist(), strict=True))
    return Calibration(name, weights, round(fit.prior_sd, 4), loads), pd.concat(parts, ignore_index=True)


def predicted_errors(sessions: pd.DataFrame, witch_trials: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    """For each kind of trial in each child's first session: the share of wrong cauldrons, observed and predicted.

    `before` is what the assumed loads predict, and `after` what this calibration's do.
    """
    return errors_by_kind(Sample.of(_first_sessions(sessions, witch_trials)), calibration.loads or ASSUMED)


def _first_sessions(sessions: pd.DataFrame, witch_trials: pd.DataFrame) -> Trials:
    everyone = Trials(sessions, witch_trials, "trial")
    usable = everyone.groups.any(everyone.moves & everyone.given("cauldron_correct"))
    usable &= everyone.sessions["excluded_reason"].isna().to_numpy()
    firsts = everyone.sessions[usable].dropna(subset="child").pipe(in_time_order).drop_duplicates("child")
    if len(firsts) < FEWEST_CHILDREN:
        raise DataError(
            f"A calibration needs scored cauldron choices from at least {FEWEST_CHILDREN} children, "
            f"and these sessions have {len(firsts)}. Use the provisional weights until there are more."
        )
    return Trials(firsts, witch_trials, "trial")


def _table(
    part: str, provisional: Mapping[str, float], values: Floats, errors: Floats, pull_sd: Floats | float, children: int
) -> pd.DataFrame:
    columns = {
        "feature": list(provisional),
        "weight": values,
        "ci_low": values - Z95 * errors,
        "ci_high": values + Z95 * errors,
        "provisional": list(provisional.values()),
        "children": children,
        "informed": (errors < pull_sd / 2).astype(int),
        "part": part,
    }
    return pd.DataFrame(columns)
