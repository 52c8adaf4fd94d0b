"""Where each child stands, and which of them need the therapist's attention."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from fextask.children.consent import missing_scopes
from fextask.children.courses.terms import latest_walks, stored_terms
from fextask.children.courses.walking import Walk
from fextask.play.records import Scope
from fextask.sessions.tablet_practice import Practice, tablet_practice
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.listing import ListedSession, answered_sessions
from fextask.store.played.sessions import latest_unfinished
from fextask.studies.placing import running_study
from fextask.studies.plan.stored import all_studies
from fextask.studies.queries import select_enrolments
from fextask.studies.schedule import coming_up, due

OVERDUE_DAYS = 14  # a visit that has been due for so long was not just put off for a holiday week


@dataclass(frozen=True)
class StudyVisit:
    study: str
    words: str  # what comes next
    due: bool


@dataclass(frozen=True)
class Attention:
    last_played: date | None
    walk: Walk | None  # None for a child with no course, or whose study decides their visits
    in_study: StudyVisit | None
    practice: Practice | None
    due: bool
    overdue_since: date | None
    unfinished: bool
    consent_missing: bool
    needs_course: bool
    needs_ticket: bool
    needs_decision: bool

    @property
    def practice_is_over(self) -> bool:
        """The course was stopped, or changed for one without a tablet. So a ticket that runs out needs no successor."""
        return self.walk is not None and self.practice is not None and self.walk.term.has_ended(self.practice.issued)

    @property
    def ticket_outlasts_course(self) -> bool:
        return self.practice_is_over and self.practice is not None and not self.practice.expired

    @property
    def is_needed(self) -> bool:
        practice_falters = self.practice is not None and self.practice.needs_attention and not self.practice_is_over
        on_a_tablet = self.needs_ticket or self.ticket_outlasts_course or practice_falters
        at_a_visit = self.due or self.unfinished
        return on_a_tablet or at_a_visit or self.consent_missing or self.needs_course or self.needs_decision


def unfinished(sessions: Sequence[ListedSession]) -> list[ListedSession]:
    """Of one child's sessions, those that were stopped part-way, and have been neither given again nor excluded.

    One that was stopped on a tablet does not count, since only that tablet can resume it.
    """
    latest = {each.protocol: each for each in sessions if each.complete or not each.on_a_tablet}
    return [each for each in latest.values() if not (each.complete or each.excluded)]


def would_resume(db: Database, session: str, protocol: str, players: Sequence[Child]) -> bool:
    """Whether `--resume` would take this session. It takes the latest unfinished one of a protocol and its players."""
    latest = latest_unfinished(db, protocol, [each.uuid for each in players])
    return latest is not None and latest.uuid == session and not latest.simulated


def attention(db: Database, children: Sequence[Child], today: date) -> dict[str, Attention]:
    """By child. A start by mistake, with no answer, does not hide a child who is due."""
    uuids = [child.uuid for child in children]
    with db.reading():
        sessions = answered_sessions(db, uuids)
        in_courses = latest_walks(stored_terms(db, uuids), sessions, today)
        practice = tablet_practice(db, children, today)
        return {
            child.uuid: _attention(
                db, child, sessions[child.uuid], in_courses.get(child.uuid), practice.get(child.uuid), today
            )
            for child in children
        }


def _attention(
    db: Database,
    child: Child,
    sessions: Sequence[ListedSession],
    walk: Walk | None,
    practice: Practice | None,
    today: date,
) -> Attention:
    consent_missing = not child.simulated and bool(missing_scopes(db, child, [Scope.TASKS]))
    active = not (child.archived or consent_missing)
    in_study = None if walk and not running_study(db, child, today) else _next_visit(db, child, today)
    if in_study:
        walk = None
    due_on = walk.due_on if walk and active else None
    return Attention(
        last_played=max((each.day for each in sessions), default=None),
        walk=walk,
        in_study=in_study,
        practice=practice,
        due=active and (in_study.due if in_study else walk is not None and walk.is_due(today)),
        overdue_since=due_on if due_on and (today - due_on).days >= OVERDUE_DAYS else None,
        unfinished=bool(unfinished(sessions)) and not (walk and walk.term.stopped),
        consent_missing=consent_missing,
        needs_course=active and walk is None and in_study is None,
        needs_ticket=active and walk is not None and walk.wants_practice and practice is None and not child.simulated,
        needs_decision=active and walk is not None and walk.current is None and not walk.term.stopped,
    )


def _next_visit(db: Database, child: Child, today: date) -> StudyVisit | None:
    """None for a child who is in no study."""
    enrolled = {each.study for each in select_enrolments(db, child=child.uuid) if not each.left}
    studies = [study for study in all_studies(db) if study.uuid in enrolled] if enrolled else []
    for study in studies:
        if now := due(db, study, today, child=child.uuid):
            return StudyVisit(study.name, f"Study visit {now[0].visit.name}", due=True)
        if later := coming_up(db, study, today, child=child.uuid):
            return StudyVisit(study.name, f"Study visit {later[0].visit.name}, from {later[0].opens}", due=False)
    return StudyVisit(studies[0].name, "No study visit left", due=False) if studies else None
