"""Which phase of care each session belongs to. The course says so, unless the therapist has marked another."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from fextask.children.courses.model import Term
from fextask.children.courses.terms import MOST_WEEKS_AHEAD, stored_terms
from fextask.children.courses.walking import Walk, first_that_counts, walk_through
from fextask.children.details import check_born_by, check_not_long_ago
from fextask.children.phase_marks import mark_phase, phase_marks
from fextask.errors import FextaskError
from fextask.stats.care_phases import UNTREATED, CarePhase
from fextask.store.database import Database
from fextask.store.people.children import child_by_uuid
from fextask.store.played.listing import ListedSession, answered_sessions


@dataclass(frozen=True)
class PhaseStart:
    day: date
    phase: CarePhase
    by_hand: bool


@dataclass(frozen=True)
class Phases:
    """One child's. A mark covers whole days, but the course can enter a phase in the middle of a visit."""

    marks: Sequence[PhaseStart] = ()
    entered: Sequence[PhaseStart] = ()  # by the course
    of_sessions: Mapping[str, PhaseStart | None] = field(default_factory=dict)  # the latest of `entered` at each

    @property
    def starts(self) -> list[PhaseStart]:
        """Of both kinds, earliest first."""
        return sorted([*self.entered, *self.marks], key=lambda each: (each.day, each.by_hand))

    def in_force(self, day: date, session: str | None = None) -> PhaseStart | None:
        """Whichever began last. On the same day, the therapist's mark stands."""
        if session and session in self.of_sessions:
            by_course = self.of_sessions[session]
        else:
            by_course = next((each for each in reversed(self.entered) if each.day <= day), None)
        by_hand = next((each for each in reversed(self.marks) if each.day <= day), None)
        if by_hand and by_course:
            return by_hand if by_hand.day >= by_course.day else by_course
        return by_hand or by_course


def phases_of(db: Database, children: Collection[str]) -> dict[str, Phases]:
    """By child, for those who have a mark or a course."""
    with db.reading():
        marked = phase_marks(db, list(children))
        terms = stored_terms(db, children)
        sessions = answered_sessions(db, list(terms))
    found = {}
    for child in marked.keys() | terms.keys():
        marks = [PhaseStart(date.fromisoformat(day), CarePhase(phase), True) for day, phase in marked.get(child, ())]
        found[child] = _with_the_course(marks, terms.get(child, ()), sessions[child])
    return found


def _with_the_course(marks: Sequence[PhaseStart], terms: Sequence[Term], sessions: Sequence[ListedSession]) -> Phases:
    asked_for: dict[str, CarePhase] = {}
    # A term lasts until the next begins. Of several entries for one term, only the latest matters.
    end = len(sessions)
    for term in reversed(terms):
        start = first_that_counts(term, sessions)
        if start < end:
            asked_for |= walk_through(term, sessions[:end], date.min).phases
            end = start
    entered: list[PhaseStart] = []
    of_sessions = {}
    for each in sessions:
        phase = asked_for.get(each.session)
        if entered and each.purpose == "training" and entered[-1].phase in UNTREATED:
            phase = CarePhase.TREATMENT  # even if no visit asked for it
        if phase and not (entered and entered[-1].phase is phase):
            entered.append(PhaseStart(each.day, phase, by_hand=False))
        of_sessions[each.session] = entered[-1] if entered else None
    return Phases(marks, entered, of_sessions)


def overruling_mark(db: Database, child: str, walk: Walk, today: date) -> PhaseStart | None:
    """The therapist's mark, if it would put the next visit in another phase than the course does."""
    planned = walk.phase_of(walk.coming) if walk.coming else None
    phases = phases_of(db, [child]).get(child, Phases())
    mark = next((each for each in reversed(phases.marks) if each.day <= today), None)
    if planned is None or mark is None or mark.phase is planned:
        return None
    course_goes_on = bool(phases.entered) and phases.entered[-1].phase is planned
    course_began = phases.entered[-1].day if course_goes_on else today
    return mark if mark.day >= course_began else None


def enter_phase(db: Database, child: str, day: date, phase: CarePhase | None) -> None:
    """Without a phase, that day's mark is removed."""
    if phase is not None:
        _check_day(db, child, day)
    mark_phase(db, child, day, phase)


def _check_day(db: Database, child: str, day: date) -> None:
    if day > date.today() + timedelta(weeks=MOST_WEEKS_AHEAD):
        raise FextaskError(
            f"The date {day} is more than {MOST_WEEKS_AHEAD} weeks ahead. "
            "Check its year, and the order of day and month."
        )
    found = child_by_uuid(db, child)
    if found and not found.simulated:  # a simulated child's birth date is made up
        check_born_by(found, day)
    check_not_long_ago(day)
