"""Score a study by the method in its plan, and log any other as a deviation."""

from collections.abc import Iterator
from dataclasses import replace

from fextask import __version__
from fextask.errors import StoreError
from fextask.results.calibration.finding import calibrating_tasks, calibration_from, find_calibration
from fextask.results.measures import MEASURES
from fextask.results.scoring import USUAL
from fextask.stats.measures import Measure
from fextask.stats.method import Method
from fextask.store.database import Database
from fextask.store.played.selection import Selection, studies_among
from fextask.studies.plan.stored import Study, study_by_uuid
from fextask.studies.queries import log_in_study
from fextask.tasks.catalogue import TASKS


def planned_method(study: Study) -> Method:
    return Method(calibration_from(study.stored.content["calibration"]), study.plan.analysis.trimming)


def calibrated_measure(study: Study) -> Measure:
    """The headline measure of the task that the study's calibration belongs to."""
    weights = planned_method(study).calibration
    game = next(game for game, calibrating in calibrating_tasks().items() if isinstance(weights, calibrating.model))
    return MEASURES[TASKS[game].scoring.headline]


def choose_method(
    db: Database, study: str | None, calibration: str | None = None, trimming: str | None = None
) -> Method:
    """The study's method or the usual one, apart from what was typed."""
    method = planned_method(study_by_uuid(db, study)) if study else USUAL
    if calibration not in (None, method.calibration.name):
        method = replace(method, calibration=find_calibration(db, calibration))
    return replace(method, trimming=trimming or method.trimming)


def log_departures(db: Database, selection: Selection, method: Method, doing: str) -> Iterator[str]:
    """For each locked study whose sessions were scored otherwise than it says. Yields what the user should be told."""
    for uuid in studies_among(db, selection):
        study = study_by_uuid(db, uuid)
        detail = "; ".join(_departures(study, method))
        if detail and study.stored.locked:
            try:
                log_in_study(db, uuid, "analysis", f"{doing} with {detail}")
                fate = "It is logged as a deviation."
            except StoreError:
                fate = "The database is read-only, locked or on a full disk, so record this deviation yourself."
            yield f'This departs from the locked study "{study.name}": {detail}. {fate}'


def _departures(study: Study, method: Method) -> Iterator[str]:
    planned = planned_method(study)
    locked_version = study.stored.content["version"]
    if method.calibration != planned.calibration:
        yield f"calibration {method.calibration.name}, not {planned.calibration.name}"
    if method.trimming != planned.trimming:
        yield f"trimming {method.trimming}, not {planned.trimming}"
    if __version__ != locked_version:
        yield f"version {__version__}, not {locked_version}"
