"""Fit a calibration to the stored sessions, and save it."""

from dataclasses import dataclass, replace

import pandas as pd

from fextask.children.details import MAX_ID, clean_text
from fextask.errors import FextaskError
from fextask.results.calibration.finding import CALIBRATING, known_calibrations
from fextask.results.calibration.queries import insert_calibration
from fextask.results.loading import load_sessions
from fextask.results.scoring import read_frames
from fextask.stats.method import Weights
from fextask.store.database import Database
from fextask.store.played.selection import Selection


@dataclass(frozen=True)
class Fitted:
    calibration: Weights
    table: pd.DataFrame  # each weight and load, with its interval
    errors: pd.DataFrame  # by kind of trial: observed, and predicted before and after fitting
    simulated: bool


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
    calibration, table = CALIBRATING.fit(chosen, frames, name)
    errors = CALIBRATING.errors(chosen, frames, calibration)
    insert_calibration(db, name, calibration.settings())
    return Fitted(calibration, table, errors, simulated)
