"""Bring a new course to where a stored session stands."""

from collections import defaultdict
from dataclasses import fields

from fextask.play.log import State, StoredRows
from fextask.play.replay import PlannedDifferently, require_same
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Trial
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.records import RESPONSES, TRIALS, WitchResponse


def replayed_course(protocol: WitchProtocol, seed: int, start: State, stored: StoredRows) -> WitchCourse:
    responses = _responses(stored)
    course = WitchCourse(protocol, seed, start)
    for row in stored.get(TRIALS, ()):
        while course.step and not isinstance(course.step, Trial):
            course.advance()
        if not isinstance(course.step, Trial):
            raise PlannedDifferently
        require_same(course.step.facts(), row)
        course.advance(responses[row["trial"]])
    return course


def _responses(stored: StoredRows) -> dict[int, dict[int, WitchResponse]]:
    """By trial, and then by seat."""
    responses: dict[int, dict[int, WitchResponse]] = defaultdict(dict)
    for row in stored.get(RESPONSES, ()):
        given = {field.name: row[field.name] for field in fields(WitchResponse)}
        responses[row["trial"]][row["seat"]] = WitchResponse(**given)
    return responses
