"""How the rest of fextask scores and analyses Clumsy Witch."""

import numpy as np
import pandas as pd

from fextask.stats.method import Method, Weights
from fextask.tasks.task import Calibrating, Frames, OfChildren, Scoring, StartProgress
from fextask.tasks.witch.data.child_columns import CHILD_TABLES
from fextask.tasks.witch.data.reporting.calibration import calibration_chapters
from fextask.tasks.witch.data.scores.ability import PROVISIONAL, Calibration
from fextask.tasks.witch.data.scores.by_condition import BY_CONDITION
from fextask.tasks.witch.data.scores.calibration import fit_calibration, predicted_errors
from fextask.tasks.witch.data.scores.children import score_children
from fextask.tasks.witch.data.scores.measures import FLAGS, GROUPS, REASONS
from fextask.tasks.witch.data.scores.reliability import reliability
from fextask.tasks.witch.data.scores.sessions import score_ability, score_sessions

PERMUTATION_BUDGET = 500_000  # one session of each child's trials, times permutations


def _calibration(method: Method) -> Calibration:
    """The chosen one may be another task's."""
    return method.calibration if isinstance(method.calibration, Calibration) else PROVISIONAL


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    return score_sessions(
        sessions,
        frames["witch_trials"],
        calibration=_calibration(method),
        trimming=method.trimming,
        errors=method.errors,
    )


def _score_headline(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    return score_ability(sessions, frames["witch_trials"], _calibration(method))


def _reliability(sessions: pd.DataFrame, frames: Frames, method: Method, start: StartProgress) -> pd.DataFrame:
    trials = frames["witch_trials"]
    trials = trials[trials["session"].isin(sessions["session"])]
    if trials.empty:
        return pd.DataFrame()
    # The mean over splits settles sooner the more children there are.
    affordable = PERMUTATION_BUDGET * len(sessions) / sessions["child"].nunique() / len(trials)
    permutations = int(np.clip(affordable, 10, 100))
    return reliability(
        sessions,
        trials,
        calibration=_calibration(method),
        trimming=method.trimming,
        permutations=permutations,
        progress=start(permutations),
    )


def _score_children(sessions: pd.DataFrame, frames: Frames, method: Method) -> Frames:
    return score_children(sessions, frames["witch_trials"], _calibration(method))


def _fit(sessions: pd.DataFrame, frames: Frames, name: str) -> tuple[Weights, pd.DataFrame]:
    return fit_calibration(sessions, frames["witch_trials"], name)


def _errors(sessions: pd.DataFrame, frames: Frames, fitted: Weights) -> pd.DataFrame:
    assert isinstance(fitted, Calibration)
    return predicted_errors(sessions, frames["witch_trials"], fitted)


SCORING = Scoring(
    measures=GROUPS,
    flags=FLAGS,
    reasons=REASONS,
    score=_score,
    headline="ability",
    plausible={"ability": (-20, 20), "rt_variability": (0, 20), "rate_correct_score": (0, 20)},
    stand_in="training_level",
    judges_change=True,
    score_headline=_score_headline,
    normed=["ability"],
    reliability=_reliability,
    of_children=OfChildren(CHILD_TABLES, _score_children),
    breakdown=BY_CONDITION,
    calibrating=Calibrating(
        provisional=PROVISIONAL,
        model=Calibration,
        fit=_fit,
        errors=_errors,
        chapters=calibration_chapters,
    ),
)
