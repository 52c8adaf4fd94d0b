"""Where a child is in their course. It is worked out from their sessions, and so follows any merge or exclusion.

A course goes by what was played, and not by the calendar. After a missed week the child has the visit that was next.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date, timedelta

from fextask.children.courses.model import Term, Visit
from fextask.children.visits import VisitProgress
from fextask.stats.care_phases import UNTREATED, CarePhase
from fextask.store.played.listing import ListedSession


@dataclass
class CourseVisit(VisitProgress[ListedSession]):
    visit: Visit
    number: int  # in the course, from 1
    sessions: Sequence[ListedSession] = ()
    left_out: frozenset[str] = frozenset()

    @property
    def protocols(self) -> tuple[str, ...]:
        return tuple(name for name in self.visit.protocols if name not in self.left_out)

    @property
    def given_on(self) -> date | None:
        """The last day on which one of its sessions was finished."""
        return max((each.day for each in self.sessions if each.complete), default=None)


def due_after(day: date, visit: Visit) -> date:
    """A visit that is a week or more after another is due from that week's Monday, so any weekday will do."""
    exactly = day + timedelta(visit.every_days)
    return exactly - timedelta(exactly.weekday()) if visit.every_days >= 7 else exactly


@dataclass
class Walk:
    """A child on their way through a term."""

    term: Term
    visits: list[CourseVisit]
    position: int = 0  # of the visit that comes next
    trained: bool = False
    measured: set[str] = field(default_factory=set)  # the protocols that were finished before any training
    last_visit_on: date | None = None
    phases: dict[str, CarePhase] = field(default_factory=dict)  # by session, of those that a visit asked for

    @property
    def current(self) -> CourseVisit | None:
        """None once the course is finished."""
        return self.visits[self.position] if self.position < len(self.visits) else None

    @property
    def coming(self) -> CourseVisit | None:
        """The visit to give next. None if the course is finished or stopped."""
        return None if self.term.stopped else self.current

    @property
    def due_on(self) -> date | None:
        if self.coming is None:
            return None
        if self.coming.sessions or self.last_visit_on is None:
            return self.term.starts
        return max(self.term.starts, due_after(self.last_visit_on, self.coming.visit))

    def is_due(self, today: date) -> bool:
        return self.due_on is not None and self.due_on <= today

    @property
    def baseline_is_over(self) -> bool:
        """If the visits have no training, it is over when they leave the baseline."""
        if self.trained or self.term.training:
            return self.trained
        return self.current is None or self.current.visit.phase not in UNTREATED

    @property
    def wants_practice(self) -> bool:
        """Whether the child should be playing on a tablet now."""
        return self.coming is not None and self.term.course.practice is not None and self.baseline_is_over

    def hear_of(self, session: ListedSession) -> None:
        """Any session of the child's, whether or not it counts towards this term."""
        if session.purpose == "training" and not self.trained:
            self._begin_training()
        elif session.complete and not session.excluded and not self.trained:
            self.measured.add(session.protocol)

    def credit(self, session: ListedSession) -> None:
        """Count a session towards the visit that asks for it, if one does."""
        self.move_on(session.day)
        self.hear_of(session)
        if session.unsupervised:
            self._forget_stopped(session.protocol)
            return
        if self._goes_on_without_repeating(session):
            self._leave()
        self._forget_stopped(session.protocol)
        if self.current and session.protocol in self.current.remaining:
            self.current.sessions = (*self.current.sessions, session)
            if phase := self.phase_of(self.current):
                self.phases[session.session] = phase

    def phase_of(self, visit: CourseVisit) -> CarePhase | None:
        """Training ends the baseline, even in the middle of a visit."""
        return CarePhase.TREATMENT if self.trained and visit.visit.phase in UNTREATED else visit.visit.phase

    def move_on(self, day: date) -> None:
        while self.current and (not self.current.remaining or self._has_lapsed(self.current, day)):
            self._leave()

    def go_to(self, name: str) -> None:
        """That visit and those after it begin afresh. An unknown one was in a course that the child has since left."""
        for position, each in enumerate(self.visits):
            if each.visit.name == name:
                self.position, self.last_visit_on = position, None
                for later in self.visits[position:]:
                    later.sessions = ()

    def _leave(self) -> None:
        assert self.current
        self.last_visit_on = self.current.given_on or self.last_visit_on
        self.position += 1

    def _begin_training(self) -> None:
        """It is now too late for a baseline. An untrained task that has none could show nothing, and is left out."""
        self.trained = True
        with_training = [each for each in self.visits if set(each.protocols) & set(self.term.training)]
        if with_training:
            self.position = max(self.position, self.visits.index(with_training[0]))
        for each in self.visits[self.position :]:
            each.left_out = frozenset(self.term.untrained) - self.measured

    def _forget_stopped(self, protocol: str) -> None:
        """Resuming a session after a later one of its protocol would put the child back to an earlier level."""
        if self.current:
            kept = (each for each in self.current.sessions if each.complete or each.protocol != protocol)
            self.current.sessions = tuple(kept)

    def _has_lapsed(self, visit: CourseVisit, day: date) -> bool:
        """The rest of a visit is not worth a whole week, unless nothing else in the course can stand in for it."""
        if visit.given_on is None or day < due_after(visit.given_on, visit.visit):
            return False
        return all(self._can_do_without(name, visit) for name in visit.remaining)

    def _can_do_without(self, protocol: str, visit: CourseVisit) -> bool:
        if protocol in self.term.training:
            return self.trained
        same_phase = [each for each in self.visits if each.visit.phase is visit.visit.phase]
        return any(
            each.completed(protocol) or (each.number > visit.number and protocol in each.protocols)
            for each in same_phase
        )

    def _goes_on_without_repeating(self, session: ListedSession) -> bool:
        """So excluding the opening assessment in week 4 does not send the child back to week 1."""
        if not self.current or session.protocol in self.current.remaining:
            return False
        finished = {each.protocol for each in self.current.sessions if each.complete}
        following = self.visits[self.position + 1 : self.position + 2]
        return finished >= set(self.current.protocols) and any(session.protocol in each.protocols for each in following)


def first_that_counts(term: Term, sessions: Sequence[ListedSession]) -> int:
    """Its place among the child's sessions. The day decides only if this copy of the records lacks `since`."""
    if term.since is None:
        return 0
    for place, each in enumerate(sessions):
        if each.session == term.since:
            return place + 1
    return sum(each.day < term.given_on for each in sessions)


def walk_through(term: Term, sessions: Sequence[ListedSession], today: date) -> Walk:
    """`sessions` are all of one child's, in order."""
    walk = Walk(term, [CourseVisit(visit, number) for number, visit in enumerate(term.course.visits(), 1)])
    first = first_that_counts(term, sessions)
    for session in sessions[:first]:
        walk.hear_of(session)
    counting = {each.session for each in sessions[first:]}
    for move in term.moves:
        if move.after not in counting:
            walk.go_to(move.visit)
    for session in sessions[first:]:
        walk.credit(session)
        for move in term.moves:
            if move.after == session.session:
                walk.go_to(move.visit)
    walk.move_on(today)
    return walk
