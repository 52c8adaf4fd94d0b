"""Find a calibration by its name or its file."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from fextask.errors import DataError, FextaskError, near_match
from fextask.files.text import read_text
from fextask.results.calibration.queries import saved_calibrations
from fextask.stats.method import Weights
from fextask.store.database import Database
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import Calibrating


def calibrating_tasks() -> dict[str, Calibrating]:
    """The tasks that have weights to fit, by name."""
    return {game: task.scoring.calibrating for game, task in TASKS.items() if task.scoring.calibrating}


def default_calibration() -> Weights:
    """Each task falls back on its own provisional weights, so the first task's stand for "none chosen"."""
    return next(iter(calibrating_tasks().values())).provisional


def calibration_from(settings: Mapping[str, Any]) -> Weights:
    """A stored calibration does not name its task. It belongs to the one whose model has just these weights."""
    refusals = []
    for calibrating in calibrating_tasks().values():
        try:
            return calibrating.model(**settings)
        except DataError as refusal:
            refusals.append(str(refusal))
    raise DataError(" Or: ".join(refusals))


def known_calibrations(db: Database) -> dict[str, Weights]:
    known = {each.provisional.name: each.provisional for each in calibrating_tasks().values()}
    for name, settings in saved_calibrations(db).items():
        known[name] = calibration_from({"name": name, **settings})
    return known


def find_calibration(db: Database, name_or_path: str | None) -> Weights:
    """By name, or from the JSON file that analysis/calibration.py writes."""
    known = known_calibrations(db)
    name = name_or_path or default_calibration().name
    if name in known:
        return known[name]
    if not Path(name).is_file():
        raise FextaskError(f'There is no calibration or file "{name}". {near_match(name, known)}')
    try:
        found = calibration_from(json.loads(read_text(Path(name))))
    except (ValueError, TypeError, AttributeError) as error:
        raise FextaskError(
            f"{name} is not a calibration ({error}). Write it again with analysis/calibration.py."
        ) from error
    if known.get(found.name, found) != found:
        raise FextaskError(f'{name} is called "{found.name}", as other weights already are. Change its name.')
    return found
