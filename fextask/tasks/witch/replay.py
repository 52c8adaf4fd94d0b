"""Bring a new course to where a stored session stands."""

from fextask.session.replay import PlannedDifferently, require_same
from fextask.store.database import Database
from fextask.store.sessions import StoredSession
from fextask.tasks.witch.protocol.course import WitchCourse
from fextask.tasks.witch.protocol.model import WitchProtocol
from fextask.tasks.witch.protocol.steps import Trial
from fextask.tasks.witch.storage import stored_witch_trials


def replayed_course(db: Database, session: StoredSession, protocol: WitchProtocol) -> WitchCourse:
    course = WitchCourse(protocol, session.seed, session.start_state)
    for row, result in stored_witch_trials(db, session.uuid):
        while course.step and not isinstance(course.step, Trial):
            course.advance()
        if not isinstance(course.step, Trial):
            raise PlannedDifferently
        require_same(course.step.facts(), row)
        course.advance(result)
    return course
