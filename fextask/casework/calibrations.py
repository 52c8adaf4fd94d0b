"""Fit, save and find named calibrations."""

import json
from dataclasses import replace
from pathlib import Path

import pandas as pd

from fextask.assets.toml_file import read_text
from fextask.casework.children import MAX_ID, clean_text
from fextask.errors import FextaskError, near_match
from fextask.scoring import witch_trials
from fextask.scoring.ability import PROVISIONAL, Calibration
from fextask.scoring.calibration import fit_calibration
from fextask.store.calibrations import insert_calibration, saved_calibrations
from fextask.store.database import Database
from fextask.store.session_table import session_frame
from fextask.store.tables import Selection, witch_frame


def known_calibrations(db: Database) -> dict[str, Calibration]:
    saved = {name: Calibration(name, **settings) for name, settings in saved_calibrations(db).items()}
    return {PROVISIONAL.name: PROVISIONAL} | saved


def find_calibration(db: Database, name_or_path: str | None) -> Calibration:
    """By name, or from the JSON file that analysis/calibration.py writes."""
    known = known_calibrations(db)
    name = name_or_path or PROVISIONAL.name
    if name in known:
        return known[name]
    if not Path(name).is_file():
        raise FextaskError(f'There is no calibration or file "{name}". {near_match(name, known)}')
    try:
        found = Calibration(**json.loads(read_text(Path(name))))
    except (ValueError, TypeError, AttributeError) as error:
        raise FextaskError(
            f"{name} is not a calibration ({error}). Write it again with analysis/calibration.py."
        ) from error
    if known.get(found.name, found) != found:
        raise FextaskError(f'{name} is called "{found.name}", as other weights already are. Change its name.')
    return found


def calibrate(db: Database, typed_name: str, selection: Selection, simulated: bool) -> tuple[Calibration, pd.DataFrame]:
    """Names are never reused, since scores are compared by them. A name says if the children were simulated."""
    name = clean_text(typed_name, "name", MAX_ID)
    name += "-simulated" if simulated and "simulated" not in name else ""
    if not name or name in known_calibrations(db) or name.startswith("provisional"):
        raise FextaskError(f'The name "{name}" is taken or reserved. Choose a new one, such as my-study-2.')
    selection = replace(selection, research_only=True)
    with db.reading():
        sessions, trials = session_frame(db, selection), witch_frame(db, selection, witch_trials.COLUMNS)
    if not simulated and len(sessions) and sessions["simulated"].all():
        raise FextaskError("All of these sessions are simulated. To fit weights to them, add --simulated.")
    chosen = sessions[(sessions["simulated"] == simulated) & sessions["purpose"].isin(["assessment", "research"])]
    calibration, table = fit_calibration(chosen, trials, name)
    insert_calibration(db, name, {"weights": calibration.weights, "prior_sd": calibration.prior_sd})
    return calibration, table
