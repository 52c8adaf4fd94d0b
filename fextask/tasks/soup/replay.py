"""Bring a new course to where a stored session stands."""

from dataclasses import fields
from itertools import groupby

from fextask.session.replay import PlannedDifferently, require_same
from fextask.store.database import Database, Row
from fextask.store.sessions import StoredSession
from fextask.tasks.soup.protocol.course import SoupCourse
from fextask.tasks.soup.protocol.model import SoupProtocol
from fextask.tasks.soup.protocol.steps import Ask, Moment, Quiz
from fextask.tasks.soup.records import SoupDecision
from fextask.tasks.soup.storage import stored_decisions


def replayed_course(db: Database, session: StoredSession, protocol: SoupProtocol) -> SoupCourse:
    course = SoupCourse(protocol, session.seed)
    for _, together in groupby(stored_decisions(db, session.uuid), lambda row: row["decision"]):
        while course.step and not (isinstance(course.step, Ask | Quiz) or course.step == Moment("rest")):
            course.advance()
        if not course.step:
            raise PlannedDifferently
        course.advance({row["seat"]: _decision(course, row) for row in together})
    return course


def _decision(course: SoupCourse, row: Row) -> SoupDecision:
    try:
        facts = course.facts(row["seat"], row["choice"])
    except ValueError as error:  # the stored choice is not legal here
        raise PlannedDifferently from error
    require_same(facts, row)
    return SoupDecision(**{field.name: row[field.name] for field in fields(SoupDecision)})
