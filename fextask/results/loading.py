"""Stored sessions with their scores. Whatever shows results starts here, so that all agree on which sessions count."""

from dataclasses import dataclass

import pandas as pd

from fextask.children.outcome_table import outcome_frame
from fextask.results.scoring import USUAL, read_frames, score
from fextask.results.session_table import session_frame
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.studies.exclusions import ruled_out, with_reasons
from fextask.tasks.task import Frames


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
