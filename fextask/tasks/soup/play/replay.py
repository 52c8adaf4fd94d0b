"""Bring a new course to where a stored session stands."""

from dataclasses import fields
from itertools import groupby

from fextask.play.log import Row, State, StoredRows
from fextask.play.replay import PlannedDifferently, require_same
from fextask.tasks.soup.play.course.course import SoupCourse
from fextask.tasks.soup.play.course.steps import Ask, Moment, Quiz
from fextask.tasks.soup.play.protocol.model import SoupProtocol
from fextask.tasks.soup.play.records import DECISIONS, SoupDecision


def replayed_course(protocol: SoupProtocol, seed: int, start: State, stored: StoredRows) -> SoupCourse:
    course = SoupCourse(protocol, seed)
    for _, together in groupby(stored.get(DECISIONS, ()), lambda row: row["decision"]):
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
