"""Fit a calibration to the stored sessions, and save it."""

from dataclasses import replace

import pandas as pd

from fextask.children.details import MAX_ID, clean_text
from fextask.errors import FextaskError
from fextask.results.calibration.finding import calibrating_tasks, known_calibrations
from fextask.results.calibration.queries import insert_calibration
from fextask.results.loading import load_sessions
from fextask.results.scoring import read_frames
from fextask.store.database import Database
from fextask.store.played.selection import Selection
from fextask.tasks.games import GAMES
from fextask.tasks.task import Calibrating, Fitted
from fextask.wording import listed


def calibrate(db: Database, typed_name: str, selection: Selection, simulated: bool) -> Fitted:
    """Names are never reused, since scores are compared by them. A name says if the children were simulated."""
    name = clean_text(typed_name, "name", MAX_ID)
    if simulated and "simulated" not in name:
        name += "-simulated"
    if not name or name in known_calibrations(db) or name.startswith("provisional"):
        raise FextaskError(f'The name "{name}" is taken or reserved. Choose a new one, such as my-study-2.')
    selection = replace(selection, research_only=True)
    with db.reading():
        sessions = load_sessions(db, selection)
        frames = read_frames(db, selection, sessions)
    if not simulated and len(sessions) and sessions["simulated"].all():
        raise FextaskError("All of these sessions are simulated. To fit weights to them, add --simulated.")
    chosen = sessions[(sessions["simulated"] == simulated) & sessions["purpose"].isin(["assessment", "research"])]
    calibrating = _task_to_fit(chosen)
    calibration, table = calibrating.fit(chosen, frames, name)
    errors = calibrating.errors(chosen, frames, calibration)
    insert_calibration(db, name, calibration.settings())
    return Fitted(calibration, table, errors, simulated)


def _task_to_fit(sessions: pd.DataFrame) -> Calibrating:
    """If no such task was played, the first one is asked, and says which sessions it lacks."""
    tasks = calibrating_tasks()
    played = [game for game in tasks if (sessions["game"] == game).any()] or list(tasks)[:1]
    if len(played) > 1:
        raise FextaskError(
            f"A calibration is for one task, and these sessions are of {listed(GAMES[game].title for game in played)}.",
            command="Choose among them with --protocol.",
        )
    return tasks[played[0]]
