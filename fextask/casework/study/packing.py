"""The file that carries a study between laptops."""

from pathlib import Path

from fextask.casework.study.plans import Study
from fextask.casework.study.schedule import concerns
from fextask.store.database import Database
from fextask.store.merge.facts import Changes
from fextask.store.merge.files import write_study_file
from fextask.store.studies import given_sessions, select_enrolments


def pack_study(db: Database, study: Study, destination: Path, names: bool) -> Changes:
    """What the study's children played before or after it stays on the laptop."""
    given = given_sessions(db, study.uuid)
    children = select_enrolments(db, study.uuid)
    sessions = {each.session for child in children for each in given[child.child] if concerns(study, child, each)}
    return write_study_file(db, study.uuid, sessions, destination, names)
