"""How the rest of fextask scores and analyses Clumsy Witch."""

import numpy as np
import pandas as pd

from fextask.document.numbers import shown
from fextask.document.parts import TextTable
from fextask.stats.method import Method, Weights
from fextask.tasks.task import Calibrating, Frames, Scoring, StartProgress
from fextask.tasks.witch.scores.ability import PROVISIONAL, Calibration
from fextask.tasks.witch.scores.calibration import fit_calibration
from fextask.tasks.witch.scores.measures import FLAGS, GROUPS, REASONS
from fextask.tasks.witch.scores.reliability import on_shared_rungs, reliability
from fextask.tasks.witch.scores.sessions import score_sessions

PERMUTATION_BUDGET = 500_000  # one session of each child's trials, times permutations
COMPARED = ("Working memory", "Inhibition", "Flexibility")


def _calibration(method: Method) -> Calibration:
    assert isinstance(method.calibration, Calibration)
    return method.calibration


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    return score_sessions(
        sessions,
        frames["witch_trials"],
        calibration=_calibration(method),
        trimming=method.trimming,
        errors=method.errors,
    )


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


def _first_and_latest(sessions: pd.DataFrame, frames: Frames, method: Method) -> TextTable:
    first, latest = sessions.iloc[:1], sessions.iloc[1:]
    pairs = on_shared_rungs(first, latest, frames["witch_trials"], _calibration(method), method.trimming)
    rows = [
        [measure.label, *(shown(value, measure.unit) for value in pairs[measure.name][0])]
        for group in COMPARED
        for measure in GROUPS[group]
        if np.isfinite(pairs[measure.name]).all()
    ]
    return TextTable(["On the rungs that both reached", "First", "Latest"], rows, numbers=(1, 2))


def _fit(sessions: pd.DataFrame, frames: Frames, name: str) -> tuple[Weights, pd.DataFrame]:
    return fit_calibration(sessions, frames["witch_trials"], name)


SCORING = Scoring(
    measures=GROUPS,
    flags=FLAGS,
    reasons=REASONS,
    score=_score,
    headline="ability",
    judges_change=True,
    reliability=_reliability,
    first_and_latest=_first_and_latest,
    calibrating=Calibrating(provisional=PROVISIONAL, checked=Calibration, fit=_fit),
)
