"""Score a study as its plan says: the method, and which sessions count."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

import pandas as pd

from fextask import __version__
from fextask.casework.calibrations import find_calibration
from fextask.casework.results import USUAL, Method, load_results
from fextask.casework.study.plans import Study, all_studies, study_by_uuid
from fextask.errors import StoreError
from fextask.scoring.ability import Calibration
from fextask.store.database import Database
from fextask.store.studies import Given, given_sessions, log_in_study
from fextask.store.tables import Selection, studies_among

BATCH_SESSIONS = 1000
BY_RULE = "study rule: "
Seat = tuple[str, int]


def planned_method(study: Study) -> Method:
    return Method(Calibration(**study.stored.content["calibration"]), study.plan.analysis.trimming)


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
        planned = planned_method(study)
        pairs = {
            "calibration": (
                method.calibration.name,
                planned.calibration.name,
                method.calibration != planned.calibration,
            ),
            "trimming": (method.trimming, planned.trimming, method.trimming != planned.trimming),
            "version": (__version__, locked := study.stored.content["version"], __version__ != locked),
        }
        detail = "; ".join(f"{what} {used}, not {meant}" for what, (used, meant, differs) in pairs.items() if differs)
        if detail and study.stored.locked:
            try:
                log_in_study(db, uuid, "analysis", f"{doing} with {detail}")
                fate = "It is logged as a deviation."
            except StoreError:
                fate = "The database is read-only or locked, so record this deviation yourself."
            yield f'This departs from the locked study "{study.name}": {detail}. {fate}'


def ruled_out(db: Database, selection: Selection) -> dict[Seat, str]:
    """Why the studies' rules exclude sessions. Other filters are ignored, so that they cannot change the answer."""
    reasons: dict[Seat, str] = {}
    for study in all_studies(db, selection.study):
        given = given_sessions(db, study.uuid)
        reasons |= ruled_out_among(db, study, (each for child in selection.children or given for each in given[child]))
    return reasons


def ruled_out_among(db: Database, study: Study, given: Iterable[Given]) -> dict[Seat, str]:
    """`given` has whole visits, each in order of time."""
    visits = [each for each in given if each.study == study.uuid and each.visit and not each.excluded]
    reasons, counted = _flagged(db, study, visits), set()
    for each in sorted(visits, key=lambda each: not each.complete):
        if (each.session, each.seat) not in reasons:
            if (each.child, each.visit, each.protocol) in counted:
                reasons[each.session, each.seat] = f"{BY_RULE}another session counts for this visit"
            counted.add((each.child, each.visit, each.protocol))
    return reasons


def _flagged(db: Database, study: Study, visits: list[Given]) -> dict[Seat, str]:
    rules, reasons = study.plan.analysis.exclude, {}
    method = replace(planned_method(study), errors=False)
    for start in range(0, len(visits) if rules else 0, BATCH_SESSIONS):
        batch = Selection(sessions=[each.session for each in visits[start : start + BATCH_SESSIONS]], study=study.uuid)
        flags = load_results(db, batch, method).scores[["session", "seat", "flag"]].drop_duplicates()
        for session, seat, raised in flags.itertuples(index=False):
            if broken := [flag for flag in rules if flag in raised.split()]:
                reasons[session, seat] = BY_RULE + " ".join(broken)
    return reasons


def with_reasons(sessions: pd.DataFrame, reasons: dict[Seat, str]) -> pd.DataFrame:
    if not reasons:
        return sessions
    rows = sessions[["session", "seat", "excluded_reason"]].itertuples(index=False)
    return sessions.assign(excluded_reason=[reasons.get((session, seat), own) for session, seat, own in rows])
