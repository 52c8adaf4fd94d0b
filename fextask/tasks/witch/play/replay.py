"""Bring a new course to where a stored session stands."""

from collections import defaultdict, deque
from dataclasses import fields

from fextask.play.log import Row, State, StoredRows
from fextask.play.replay import PlannedDifferently, require_same
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Pick, Trial
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.records import CHOICES, RESPONSES, TRIALS, WitchResponse


def replayed_course(protocol: WitchProtocol, seed: int, start: State, stored: StoredRows) -> WitchCourse:
    responses, choices = _responses(stored), deque(stored.get(CHOICES, ()))
    course = WitchCourse(protocol, seed, start)
    for row in stored.get(TRIALS, ()):
        _replay_choices(course, choices)
        step = next_to_answer(course)
        if not isinstance(step, Trial):
            raise PlannedDifferently
        require_same(step.facts(), row)
        course.advance(responses[row["trial"]])
    _replay_choices(course, choices)
    if stored:
        course.forgo_free_play()
    return course


def next_to_answer(course: WitchCourse) -> Trial | Pick | None:
    """Pass over the steps that are only shown."""
    while course.step and not isinstance(course.step, Trial | Pick):
        course.advance()
    return course.step if isinstance(course.step, Trial | Pick) else None


def _replay_choices(course: WitchCourse, choices: deque[Row]) -> None:
    """Those that came before the next trial."""
    while choices and choices[0]["after_trial"] == course.trials_done:
        row, step = choices.popleft(), next_to_answer(course)
        if not isinstance(step, Pick):
            raise PlannedDifferently
        require_same(step.facts(), row)
        course.pick(row["choice"])


def _responses(stored: StoredRows) -> dict[int, dict[int, WitchResponse]]:
    """By trial, and then by seat."""
    responses: dict[int, dict[int, WitchResponse]] = defaultdict(dict)
    for row in stored.get(RESPONSES, ()):
        given = {field.name: row[field.name] for field in fields(WitchResponse)}
        responses[row["trial"]][row["seat"]] = WitchResponse(**given)
    return responses
