"""The file that carries a study between laptops."""

from pathlib import Path

from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.store.merge.facts import Changes
from fextask.store.merge.files import write_study_file
from fextask.studies.plan.stored import Study
from fextask.studies.queries import GivenSession, given_sessions, select_enrolments
from fextask.studies.schedule import concerns


def pack_study(db: Database, study: Study, destination: Path, names: bool, passphrase: str | None = None) -> Changes:
    """What the study's children played before or after it stays on the laptop.

    In assessor's mode the file has no arms, and only the assessors' sessions.
    """
    given = given_sessions(db, study.uuid)
    children = select_enrolments(db, study.uuid)
    sessions = [each for child in children for each in given[child.child] if concerns(study, child, each)]
    if in_assessor_mode(db):
        sessions = [each for each in sessions if _is_an_assessors(study, each)]
    return write_study_file(db, study.uuid, {each.session for each in sessions}, destination, names, passphrase)


def _is_an_assessors(study: Study, given: GivenSession) -> bool:
    visit = study.visits.get(given.visit or "")
    return visit.assessor if visit else given.blind
