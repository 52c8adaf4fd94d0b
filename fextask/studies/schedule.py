"""How each child's visits stand on a given day, and who is due."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from enum import StrEnum

from fextask.children.visits import VisitProgress
from fextask.errors import FextaskError, near_match
from fextask.store.database import Database
from fextask.store.laptop import in_assessor_mode
from fextask.studies.plan.model import Visit
from fextask.studies.plan.stored import Study
from fextask.studies.queries import Enrolment, GivenSession, given_sessions, select_enrolments


class VisitStatus(StrEnum):
    DONE = "done"
    DUE = "due"
    UPCOMING = "upcoming"
    INCOMPLETE = "incomplete"
    MISSED = "missed"
    LEFT = "left"


@dataclass(frozen=True)
class Appointment(VisitProgress[GivenSession]):
    """One child's visit."""

    child: Enrolment
    visit: Visit
    sessions: Sequence[GivenSession]
    arm: str | None  # the child's, or the one that they had when they did it

    @property
    def opens(self) -> date:
        return self.child.start + timedelta(self.visit.first_day)

    @property
    def closes(self) -> date:
        return self.child.start + timedelta(self.visit.last_day)

    @property
    def protocols(self) -> tuple[str, ...]:
        """Empty while the child has no arm to go by."""
        return self.visit.protocols(self.arm)

    @property
    def repeated(self) -> bool:
        return any(len(self.completed(name)) > 1 for name in self.protocols)

    def standing(self, today: date) -> VisitStatus:
        if self.done:
            return VisitStatus.DONE
        if self.child.left_on and self.child.left_on <= self.closes:
            return VisitStatus.LEFT
        if today > self.closes:
            return VisitStatus.INCOMPLETE if self.sessions else VisitStatus.MISSED
        return VisitStatus.DUE if today >= self.opens else VisitStatus.UPCOMING

    def deadline_in_words(self, today: date) -> str:
        if today > self.closes:
            return f"late, closed on {self.closes}"
        return "last day" if today == self.closes else f"until {self.closes}"


def concerns(study: Study, child: Enrolment, given: GivenSession) -> bool:
    """Whether a session is the study's business: it was given in the study, or on a day when the child was in it.

    The second covers a laptop that did not have the study.
    """
    end = min(child.start + timedelta(study.last_day), child.left_on or date.max)
    return given.study == study.uuid or child.start <= given.day <= end


def appointments(study: Study, child: Enrolment, given: Sequence[GivenSession]) -> list[Appointment]:
    """In order of time, without the visits that the child's arm does not have.

    A visit that was done under an earlier plan or in an earlier arm stays done, whatever is asked of it now.
    """
    diary = []
    for name, visit in study.visits.items():
        sessions = [each for each in given if each.study == study.uuid and each.visit == name]
        appointment = Appointment(child, visit, sessions, child.arm)
        for session in sessions:
            visit_then = study.versions.get(session.plan, study).visits.get(name, visit)
            as_it_was = Appointment(child, visit_then, sessions, child.arm_at(session.judged_at))
            if as_it_was.done:
                appointment = as_it_was
                break
        diary.append(appointment)
    return [each for each in diary if child.arm is None or each.protocols]


def diaries(db: Database, study: Study, child: str | None = None) -> Iterator[tuple[Enrolment, list[Appointment]]]:
    """Each child with their diary, which is their visits in order of time.

    Simulated children are left out if a merge has put them beside real ones.
    """
    with db.reading():
        children = select_enrolments(db, study.uuid, child)
        given = given_sessions(db, study.uuid, child)
    real = [each for each in children if not each.simulated]
    for each in real or children:
        yield each, appointments(study, each, given[each.child])


def offered(study: Study, diary: Sequence[Appointment], today: date) -> list[Appointment]:
    """The open visits that are not done. One that was missed can be given late, until a later one opens."""

    def overtaken(each: Appointment) -> bool:
        day = (today - each.child.start).days
        return any(each.visit.first_day < later.first_day <= day for later in study.visits.values())

    return [
        each
        for each in diary
        if not (each.child.left or each.done) and each.opens <= today and (today <= each.closes or not overtaken(each))
    ]


def due(
    db: Database, study: Study, today: date, site: str | None = None, child: str | None = None
) -> list[Appointment]:
    """Each child's next visit. What an assessor is shown depends on nothing but the assessors' own visits."""
    if site is not None and site not in study.plan.sites:
        raise FextaskError(f'The plan has no site "{site}". {near_match(site, study.plan.sites)}')
    blind = in_assessor_mode(db)
    found = []
    for enrolled, diary in diaries(db, study, child):
        if site in (None, enrolled.site):
            found += [each for each in offered(study, diary, today) if each.visit.assessor or not blind][:1]
    return sorted(found, key=lambda each: (each.closes, each.child.site, each.child.code))


def coming_up(
    db: Database, study: Study, today: date, site: str | None = None, child: str | None = None
) -> list[Appointment]:
    """Each child's first visit that has yet to open, soonest first. An assessor is shown only assessors' visits."""
    blind = in_assessor_mode(db)
    found = []
    for enrolled, diary in diaries(db, study, child):
        if site in (None, enrolled.site) and not enrolled.left:
            ahead = [each for each in diary if each.standing(today) is VisitStatus.UPCOMING]
            found += [each for each in ahead if each.visit.assessor or not blind][:1]
    return sorted(found, key=lambda each: (each.opens, each.child.site, each.child.code))
