"""Find a calibration by its name or its file."""

import json
from pathlib import Path

from fextask.errors import FextaskError, near_match
from fextask.files.text import read_text
from fextask.results.calibration.queries import saved_calibrations
from fextask.stats.method import Weights
from fextask.store.database import Database
from fextask.tasks.catalogue import TASKS

# A study's plan names one calibration, so only one task can have weights to fit.
(CALIBRATING,) = [task.scoring.calibrating for task in TASKS.values() if task.scoring.calibrating]


def known_calibrations(db: Database) -> dict[str, Weights]:
    saved = {name: CALIBRATING.checked(name, **settings) for name, settings in saved_calibrations(db).items()}
    return {CALIBRATING.provisional.name: CALIBRATING.provisional} | saved


def find_calibration(db: Database, name_or_path: str | None) -> Weights:
    """By name, or from the JSON file that analysis/calibration.py writes."""
    known = known_calibrations(db)
    name = name_or_path or CALIBRATING.provisional.name
    if name in known:
        return known[name]
    if not Path(name).is_file():
        raise FextaskError(f'There is no calibration or file "{name}". {near_match(name, known)}')
    try:
        found = CALIBRATING.checked(**json.loads(read_text(Path(name))))
    except (ValueError, TypeError, AttributeError) as error:
        raise FextaskError(
            f"{name} is not a calibration ({error}). Write it again with analysis/calibration.py."
        ) from error
    if known.get(found.name, found) != found:
        raise FextaskError(f'{name} is called "{found.name}", as other weights already are. Change its name.')
    return found
