"""Stored sessions with their scores. Whatever shows results starts here, so that all agree on which sessions count."""

from dataclasses import dataclass, replace

import pandas as pd

from fextask.casework.measures import JUDGED_FOR_CHANGE
from fextask.casework.scoring import USUAL, read_frames, score
from fextask.casework.study.exclusions import ruled_out, with_reasons
from fextask.stats.change import Retests, retest_from, scored_series
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.outcomes import outcome_frame
from fextask.store.phases import latest_with_baselines
from fextask.store.selection import Selection
from fextask.store.session_table import session_frame
from fextask.tasks.task import Frames

RETEST_CHILDREN = 100  # more would sharpen the estimate little, and slow every child's page


@dataclass(frozen=True)
class Results:
    sessions: pd.DataFrame  # one that is excluded, by hand or by a study's rule, has an `excluded_reason`
    frames: Frames  # with the columns that scoring needs
    scores: pd.DataFrame
    outcomes: pd.DataFrame


def load_sessions(db: Database, selection: Selection) -> pd.DataFrame:
    with db.reading():
        return with_reasons(session_frame(db, selection), ruled_out(db, selection))


def load_results(db: Database, selection: Selection, method: Method = USUAL) -> Results:
    with db.reading():
        sessions = load_sessions(db, selection)
        frames = read_frames(db, selection, sessions)
        outcomes = outcome_frame(db, selection)
    return Results(sessions, frames, score(sessions, frames, method), outcomes)


def retests(db: Database, method: Method = USUAL) -> Retests:
    """From the latest children's baseline sessions, whatever the filters."""
    children = latest_with_baselines(db, RETEST_CHILDREN)
    if not children:
        return {}
    baselines = load_results(db, Selection(children, baseline_only=True), replace(method, errors=False))
    series = scored_series(baselines.sessions, baselines.scores, JUDGED_FOR_CHANGE)
    return {key: retest_from(rows) for key, rows in series.groupby(["protocol_hash", "simulated"])}
