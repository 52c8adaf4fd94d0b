"""Enrol children in a study, and record that they left."""

from datetime import date, timedelta

from fextask.children.consent import missing_scopes
from fextask.children.details import MAX_NAME, clean_text
from fextask.errors import FextaskError
from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.clusters import cluster_key, cluster_name, tie_to_cluster
from fextask.store.people.months import age_months, born_about
from fextask.studies.leaving import Leaving
from fextask.studies.plan.stored import Study
from fextask.studies.queries import CONSENT_WITHDRAWN, Enrolment, edit_enrolment, select_enrolments


def enrolment_of(db: Database, study: Study, child: Child) -> Enrolment:
    found = select_enrolments(db, study.uuid, child.uuid)
    if not found:
        raise FextaskError(
            f'"{child.code}" is not in the study "{study.name}".', command="Run: fextask study enrol FILE"
        )
    return found[0]


def enrol(db: Database, study: Study, child: Child, site: str, start: date | None, cluster: str = "") -> bool:
    """Enrol a child, or correct their enrolment. Returns whether anything changed.

    A new enrolment starts today unless `start` says otherwise. Without `cluster`, the child keeps theirs.
    """
    before = next(iter(select_enrolments(db, study.uuid, child.uuid)), None)
    if not before and (missing := missing_scopes(db, child, (Scope.TASKS, Scope.RESEARCH))):
        raise FextaskError(
            f'"{child.code}" has no consent for {" and ".join(missing)}. Record it first, '
            "or add a column consent with the scopes on the signed form, such as: tasks research"
        )
    start = start or (before.start if before else date.today())
    if child.born and start < child.born:
        raise FextaskError(f'The start {start} is before "{child.code}" was born. Check its year.')
    if abs(start.year - date.today().year) > 50:
        raise FextaskError(f"The start {start} is too far from today. Check its year.")
    age = age_months(child.born, start) if child.born else None
    if age is None and before and before.age_months:  # the birth date is on another laptop
        age = age_months(born_about(before.age_months, before.start), start)
    facts = {"site": site, "start": start, "age_months": age}
    changes = {name: value for name, value in facts.items() if not before or getattr(before, name) != value}
    changes |= _cluster_changes(study, before, site, cluster)
    edit_enrolment(db, study.uuid, child.uuid, changes if before else {"enrolled": 1} | changes)
    return bool(changes)


def _cluster_changes(study: Study, before: Enrolment | None, site: str, typed: str) -> dict[str, str]:
    old = before.cluster if before else None
    own = clean_text(typed, "cluster", MAX_NAME) or (before.cluster_in_site if before else "")
    if not own:
        return {}
    name = cluster_name(site, own)
    if cluster_key(name) == cluster_key(old or ""):
        return {}
    if old and before and before.arm and not before.allocated_in and study.plan.by_cluster:
        # The plan came to allocate by cluster only after this child was given an arm.
        return {"cluster": name} | tie_to_cluster(study.uuid, before.site, old)
    return {"cluster": name}


def leave(db: Database, study: Study, child: Child, reason: Leaving | None, day: date) -> None:
    """Record that a child left. Their results so far stay in the study, and they are still analysed in their arm.

    With None for `reason`, it takes that record back.
    """
    enrolment = enrolment_of(db, study, child)
    if reason is None and enrolment.left in (None, CONSENT_WITHDRAWN):
        why = "Their consent is withdrawn, which ends their visits." if enrolment.left else "Nothing was changed."
        raise FextaskError(f'"{child.code}" is not recorded as having left the study. {why}')
    if not min(enrolment.start, date.today()) - timedelta(365) <= day <= date.today():
        raise FextaskError(f"{day} is in the future, or long before the study. Give the day on which the child left.")
    edit_enrolment(db, study.uuid, child.uuid, {"left": reason, "left_on": day if reason else None})
