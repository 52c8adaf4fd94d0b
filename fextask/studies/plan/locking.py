"""Store a study's plan, lock it, and amend it."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from fextask import __version__
from fextask.children.details import MAX_NAME, clean_text
from fextask.errors import FextaskError, near_match
from fextask.files.languages import language_folders
from fextask.results.calibration.finding import find_calibration
from fextask.results.measures import FLAGS
from fextask.stats.trimming import RULES
from fextask.store.database import Database, new_uuid
from fextask.studies.plan.amendments import changes_in_words
from fextask.studies.plan.file import Copies, load_plan
from fextask.studies.plan.model import Plan
from fextask.studies.plan.stored import Study, all_studies, find_study, study_by_uuid
from fextask.studies.queries import given_sessions, insert_plan, select_enrolments


def add_plan(db: Database, path: Path, amend: str | None = None, of_study: str | None = None) -> tuple[Study, bool]:
    """Returns the study, and whether it changed. A locked plan changes only with a reason.

    The plan belongs to the study of its name, or to `of_study`, which then takes its name.
    """
    plan, content = _content(db, path, of_study)
    reason = None if amend is None else clean_text(amend, "reason", MAX_NAME)
    with db.writing():
        before = _study_of(db, plan.name, of_study)
        if before is None:
            if amend is not None:
                raise FextaskError(
                    f'There is no study "{plan.name}" to amend. Name the one that you mean with --study.'
                )
            uuid = new_uuid()
            insert_plan(db, uuid, content, locked=False)
            return study_by_uuid(db, uuid), True
        changed = changes_in_words(before.stored.content, content)
        locked = before.stored.locked
        if changed and locked and not reason:
            raise FextaskError(
                f'The study "{before.name}" is locked, and this changes: {changed}. '
                'To go ahead, which is logged as a deviation, add --amend "the reason".'
            )
        if changed:
            _require_places_for_all(db, before, plan, path)
            insert_plan(db, before.uuid, content, locked, reason if locked else None)
    return study_by_uuid(db, before.uuid), bool(changed)


def lock(db: Database, study: Study) -> Study:
    """Locking twice changes nothing."""
    if not study.stored.locked:
        insert_plan(db, study.uuid, {**study.stored.content, "version": __version__}, locked=True)
    return study_by_uuid(db, study.uuid)


def _study_of(db: Database, plan_name: str, of_study: str | None) -> Study | None:
    known = of_study or any(each.plan.name == plan_name for each in all_studies(db))
    return find_study(db, of_study or plan_name) if known else None


def _locked_copies(study: Study | None) -> Copies:
    """An upgrade may improve a shipped protocol. That must not change a study that is under way."""
    return {name: study.protocol(name) for name in study.protocols} if study and study.stored.locked else {}


def _content(db: Database, path: Path, of_study: str | None) -> tuple[Plan, dict[str, Any]]:
    plan, protocols = load_plan(path, lambda name: _locked_copies(_study_of(db, name, of_study)))
    analysis = plan.analysis
    for key, values, known in (
        ("language", [plan.language], language_folders()),
        ("trimming", [analysis.trimming], RULES),
        ("exclude", analysis.exclude, FLAGS),
    ):
        for value in values:
            if value not in known:
                raise FextaskError(f'{path}: {key} cannot be "{value}". {near_match(value, known)}')
    beside = path.parent / analysis.calibration
    try:
        calibration = find_calibration(db, str(beside) if beside.is_file() else analysis.calibration)
    except FextaskError as error:
        raise FextaskError(f"{path}, [analysis]: {error}") from error
    plan = plan.model_copy(update={"analysis": analysis.model_copy(update={"calibration": calibration.name})})
    content = {
        "plan": plan.stored(),
        "protocols": {name: {"hash": each.digest(), "settings": each.resolved()} for name, each in protocols.items()},
        "calibration": {"name": calibration.name, **calibration.settings()},
        "version": __version__,
    }
    return plan, json.loads(json.dumps(content))


def _require_places_for_all(db: Database, study: Study, plan: Plan, path: Path) -> None:
    """Refuse a plan that drops a site, an arm or a visit which some child already has."""
    given = given_sessions(db, study.uuid)
    visits = [visit.name for visit in plan.visits()]
    for child in select_enrolments(db, study.uuid):
        used: list[tuple[str, str | None, Sequence[str]]] = [
            ("site", child.site, plan.sites),
            ("arm", child.arm, plan.arms),
        ]
        used += [("visit", each.visit, visits) for each in given[child.child] if each.study == study.uuid]
        for what, value, known in used:
            if value and value not in known:
                raise FextaskError(f'{path} lacks the {what} "{value}", which "{child.code}" has. Put it back.')
