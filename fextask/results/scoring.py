"""Read and score sessions of every task. `loading` adds the studies' rules on which of them count."""

import pandas as pd

from fextask.results.calibration.finding import default_calibration
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import Frames

USUAL = Method(default_calibration())
BREAKDOWNS = [task.scoring.breakdown for task in TASKS.values() if task.scoring.breakdown]


def read_frames(db: Database, selection: Selection, sessions: pd.DataFrame, every_column: bool = False) -> Frames:
    """Every task's tables for a selection, whose table of `sessions` has been read in the same transaction."""
    frames: Frames = {}
    for task in TASKS.values():
        frames |= task.tables.read(db, selection, sessions, every_column)
    return frames


def score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    played = set(sessions["game"]) or set(TASKS)  # with no session, the table still has its columns
    scored = [task.scoring.score(sessions, frames, method) for game, task in TASKS.items() if game in played]
    return pd.concat(scored, ignore_index=True)


def score_headlines(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    """The rows of `score` by which change is judged, without the column `flag`. They take far less time."""
    scored = []
    for task in TASKS.values():
        if task.scoring.judges_change:
            scores = (task.scoring.score_headline or task.scoring.score)(sessions, frames, method)
            scored.append(scores[scores["measure"] == task.scoring.headline])
    return pd.concat(scored, ignore_index=True).drop(columns="flag")


def score_breakdowns(sessions: pd.DataFrame, frames: Frames, method: Method) -> Frames:
    return {each.exported.name: each.score(sessions, frames, method) for each in BREAKDOWNS}
