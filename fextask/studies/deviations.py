"""All that was done otherwise than a study's plan says.

Most deviations are not stored, but worked out from the stored facts whenever they are asked for. So a laptop that has
not yet heard of the lock cannot fail to record one, and a merge cannot record one twice.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date

from fextask.play.records import Scope
from fextask.store.database import Database
from fextask.store.people.consents import Spell, withdrawn_spells
from fextask.studies.allocation.clusters import Clusters
from fextask.studies.plan.amendments import amendments, differences
from fextask.studies.plan.stored import Study
from fextask.studies.queries import (
    Enrolment,
    GivenSession,
    given_elsewhere,
    given_sessions,
    study_log,
)
from fextask.studies.schedule import appointments, concerns

KINDS = {
    "amendment": "The plan was changed after the lock.",
    "analysis": "The study's sessions were scored with another calibration, trimming or version.",
    "reallocated": "A child's arm was changed.",
    "moved_cluster": "A child moved to a cluster of another arm.",
    "split_cluster": "The children of one cluster are in different arms.",
    "unplanned_session": "An enrolled child played a protocol that was not due.",
    "after_withdrawal": "A session was given after consent was withdrawn, on a laptop that had not heard of it.",
    "after_leaving": "A visit was given after the child had left the study.",
    "before_lock": "A visit was given on a laptop that did not have the locked plan.",
    "old_plan": "A visit was given on a laptop that did not have the latest amendment.",
    "wrong_protocol": "A visit was given with a protocol that the child's arm does not have then.",
    "changed_protocol": "The protocol's hash is not the plan's.",
    "other_version": "The version of fextask is not the locked one.",
    "outside_window": "A visit was given early or late.",
    "not_blind": "An assessor's visit was given outside assessor's mode.",
    "visit_repeated": "A visit was completed twice.",
    "assigned_by_hand": "A session was put with its visit afterwards.",
    "excluded_by_hand": "A session was excluded by a person, and not by the plan's rules.",
}


@dataclass(frozen=True)
class Deviation:
    kind: str
    detail: str
    day: date | None = None
    child: Enrolment | None = None
    session: GivenSession | None = None


def deviations(db: Database, study: Study) -> list[Deviation]:
    with db.reading():
        clusters = Clusters.of(db, study)
        given = given_sessions(db, study.uuid)
        elsewhere = given_elsewhere(db, study.uuid)
        logged = study_log(db, study.uuid)
        spells = withdrawn_spells(db, (Scope.TASKS, Scope.RESEARCH))
    found = [Deviation(each.kind, each.detail, _day(each.at)) for each in logged]
    for amendment in amendments(study):
        found.append(Deviation("amendment", f"{amendment.changes}. Reason: {amendment.reason}", _day(amendment.at)))
    for cluster in clusters.split():
        found.append(Deviation("split_cluster", f"{cluster.name}: {' and '.join(cluster.arms)}"))
    for child in clusters.children:
        if child.code:
            found += _of_arm(child, clusters)
            found += _of_sessions(study, child, given[child.child], elsewhere[child.child], spells[child.child])
    return sorted(found, key=lambda each: each.day or date.min)


def _of_arm(child: Enrolment, clusters: Clusters) -> Iterator[Deviation]:
    if len(set(child.arms)) > 1:
        yield Deviation("reallocated", ", then ".join(child.arms), child=child)
    if clusters.moved_across(child):
        yield Deviation("moved_cluster", f"{child.analysed_in}, then {clusters.name_now(child)}", child=child)


def _of_sessions(
    study: Study, child: Enrolment, given: list[GivenSession], elsewhere: list[GivenSession], spells: list[Spell]
) -> Iterator[Deviation]:
    played = given + elsewhere
    for session in played:
        for kind, detail in _session_deviations(study, child, session):
            yield Deviation(kind, detail, session.day, child, session)
    for session in played:
        if session.study == study.uuid and (scopes := _withdrawn_for(session, spells)):
            detail = f"{session.protocol}, without {' or '.join(scopes)} consent"
            yield Deviation("after_withdrawal", detail, session.day, child, session)
    for appointment in appointments(study, child, given):
        for protocol in appointment.protocols:
            for repeat in appointment.completed(protocol)[1:]:
                yield Deviation("visit_repeated", f"{protocol} was already complete", repeat.day, child, repeat)


def _day(at: str) -> date:
    return date.fromisoformat(at[:10])


def _withdrawn_for(given: GivenSession, spells: list[Spell]) -> list[str]:
    """The scopes of consent that were withdrawn when a session was played.

    A session that belongs to no visit was not given for the study, so it needs no research consent.
    """
    during = {each.scope for each in spells if each.since < given.played_at < (each.until or "9999")}
    return sorted(during if given.visit else during & {Scope.TASKS})


def _session_deviations(study: Study, child: Enrolment, given: GivenSession) -> Iterator[tuple[str, str]]:
    """The kind and detail of each way in which one session departs from the plan.

    It is judged by the plan that its laptop had when it was last played, and by the arm that the child then had. Say
    that the lead's laptop amends a visit's protocol, and another laptop gives the old one before it has heard of that.
    That is an "old_plan", and not a "wrong_protocol".
    """
    then = study.versions.get(given.plan, study)
    visit = then.visits.get(given.visit or "") if given.study == study.uuid else None
    if visit is None:
        if concerns(study, child, given):
            yield "unplanned_session", given.protocol
        return
    begun = study.versions.get(given.first_plan, study).stored
    missed = [each for each in study.locks if then.stored.at < each.at <= given.judged_at]
    if study.locks and not begun.locked:
        yield "before_lock", ", ".join(differences(begun.content, study.locks[0].content)) or "the same plan"
    elif missed and (changed := differences(then.stored.content, missed[-1].content)):
        yield "old_plan", ", ".join(changed)
    wanted = visit.protocols(child.arm_at(given.judged_at))
    if given.protocol not in wanted:
        yield "wrong_protocol", f"{given.protocol}, not {' or '.join(wanted) or 'nothing'}"
    elif given.protocol_hash not in then.hashes[given.protocol]:
        planned = then.protocols[given.protocol]["hash"]
        yield "changed_protocol", f"{given.protocol} {given.protocol_hash[:12]}, not {planned[:12]}"
    if then.stored.locked and (others := given.versions - {then.stored.content["version"]}):
        yield "other_version", f"{', '.join(sorted(others))}, not {then.stored.content['version']}"
    day = (given.day - child.start).days
    early = visit.first_day - day
    if early > 0:
        yield "outside_window", f"{early} day(s) early"
    late = day - visit.last_day
    if late > 0:
        yield "outside_window", f"{late} day(s) late"
    if child.recorded_leaving:
        left_on, typed_at = child.recorded_leaving
        if given.day > left_on or (given.day == left_on and given.played_at > typed_at):
            yield "after_leaving", f"{given.protocol}, {(given.day - left_on).days} day(s) after"
    if visit.assessor and not given.blind:
        yield "not_blind", given.protocol
    if given.assigned:
        yield "assigned_by_hand", given.protocol
    if given.excluded:
        yield "excluded_by_hand", given.protocol
