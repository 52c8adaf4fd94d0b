"""Turn a request for a visit, of a study or of a course, into the sessions that are played one after another."""

from dataclasses import replace
from datetime import date

from fextask.children.courses.files import named_protocol
from fextask.children.courses.terms import walk_of
from fextask.children.courses.walking import CourseVisit, Walk
from fextask.children.details import find_child
from fextask.children.visits import NEXT
from fextask.errors import FextaskError
from fextask.play.protocol.base import AnyProtocol
from fextask.sessions.booking import require_may_play
from fextask.sessions.request import SessionRequest
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.studies.placing import place_by_visit, running_study
from fextask.studies.queries import select_enrolments


def sessions_of(db: Database, request: SessionRequest, today: date) -> list[SessionRequest]:
    """What is left of the visit, each with its protocol. A request that names a protocol is for that one alone."""
    if request.protocol:
        return [request]
    assert request.visit and request.who[0]
    child, visit = find_child(db, request.who[0]), request.visit
    walk = None if request.study else course_in_charge(db, child, today)
    if walk:
        protocols = protocols_left(db, child, _named_visit(child, walk, visit, today))
        request = replace(request, visit=None)
    elif request.study or select_enrolments(db, child=child.uuid):
        place = place_by_visit(db, child, visit, request.study, today)
        protocols = _allowed(db, child, place.protocols())
        assert place.appointment
        request = replace(request, visit=place.appointment.visit.name, study=place.study.name)
    else:
        raise FextaskError(
            f'"{child.code}" has no course, and is not in a study.',
            command="Run: fextask course set ID weekly, or: fextask study enrol FILE",
        )
    first, *later = protocols
    return [replace(request, protocol=first), *(replace(request, protocol=each, resume=False) for each in later)]


def course_in_charge(db: Database, child: Child, today: date) -> Walk | None:
    """The child's course, unless a study decides their visits."""
    walk = walk_of(db, child, today)
    return walk if walk and not running_study(db, child, today) else None


def protocols_left(db: Database, child: Child, visit: CourseVisit) -> list[AnyProtocol]:
    return _allowed(db, child, [named_protocol(name) for name in visit.remaining])


def _allowed(db: Database, child: Child, protocols: list[AnyProtocol]) -> list[AnyProtocol]:
    """Checked before the first begins, so that a visit is not refused halfway."""
    for each in protocols:
        require_may_play(db, child, each.game)
    return protocols


def _named_visit(child: Child, walk: Walk, name: str, today: date) -> CourseVisit:
    if walk.coming is None:
        raise FextaskError(
            f'The course of "{child.code}" is {"stopped" if walk.term.stopped else "finished"}.',
            command="To give them one, run: fextask course set ID NAME",
        )
    coming = walk.coming.visit.name
    if name == NEXT and not walk.is_due(today):
        raise FextaskError(
            f'No visit is due for "{child.code}" until {walk.due_on}.',
            command=f'To give it early, use --visit "{coming}".',
        )
    if name not in (NEXT, coming):
        raise FextaskError(
            f'The next visit of "{child.code}" is "{coming}", not "{name}".',
            command="To go to another, run: fextask course go ID VISIT",
        )
    return walk.coming
