"""Check Clumsy Witch's trials from another device."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from fextask.play.log import Amend, Row
from fextask.play.records import Ending, Outcome, Status
from fextask.play.retracing import (
    Impossible,
    Write,
    added_rows,
    is_amendment,
    require,
    require_amendment,
    require_answerable,
    require_state,
    require_values,
)
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Trial
from fextask.tasks.witch.play.records import RESPONSES, TRIALS, WitchResponse
from fextask.tasks.witch.play.rules.board import INGREDIENTS
from fextask.tasks.witch.play.rules.moves import Search

_CHOICES = {  # what is chosen, in order, for each kind of response
    "any": [],
    "cauldron": ["chosen_cauldron"],
    "ingredient": ["chosen_ingredient"],
    "two-step": ["chosen_cauldron", "chosen_ingredient"],
}
_RESPONSE_FIELDS = [field.name for field in fields(WitchResponse)]


def retrace(course: WitchCourse, writes: Iterable[Write]) -> Ending | None:
    for write in writes:
        if is_amendment(write):
            _check_amendment(write, course.trials_done)
            continue
        number = course.trials_done + 1
        where = f"trial {number}"
        shown, response = added_rows(write, [TRIALS, RESPONSES], where)
        trial = _next_trial(course)
        if trial is None:
            raise Impossible(f"{where} comes after the end")
        require_values({"trial": number} | trial.facts(), shown, where)
        require_answerable(response, where)
        key = {"trial": number, "seat": 1, "marked_spoiled": False}
        require_values(key | _marking(trial, response, where), response, where)
        course.advance({1: WitchResponse(**{name: response[name] for name in _RESPONSE_FIELDS})})
        require_state(course.carried_state(), write, where)
    return None if _next_trial(course) else Ending(Status.COMPLETE, course.end_reason)


def _next_trial(course: WitchCourse) -> Trial | None:
    while course.step and not isinstance(course.step, Trial):
        course.advance()
    return course.step if isinstance(course.step, Trial) else None


def _check_amendment(write: Write, last_trial: int) -> None:
    """The adult may spoil the last trial, and its phases are written again once its feedback has been shown."""
    change, last = write.changes[0], {"trial": last_trial}
    assert isinstance(change, Amend)
    with_feedback = Amend(TRIALS, last, {"phases": change.values.get("phases")})
    require_amendment(write, [Amend(RESPONSES, last, {"marked_spoiled": True}), with_feedback])


def _marking(trial: Trial, response: Row, where: str) -> dict[str, Any]:
    """How the choices in this response must have been marked."""
    puzzle, asked, outcome = trial.puzzle, trial.block.asked, response["outcome"]
    cauldron, ingredient = response["chosen_cauldron"], response["chosen_ingredient"]
    wanted = _CHOICES[asked]
    made = [name for name in _CHOICES["two-step"] if response[name] is not None]
    possible = {
        Outcome.ANSWERED: made == wanted,
        Outcome.TIMEOUT: made in ([], wanted[:-1]),
        Outcome.SPOILED: made == wanted[: len(made)],
    }
    require(possible.get(outcome), f"{where} has an outcome that does not fit its answer")
    on_offer = cauldron in (None, *range(len(puzzle.board))) and ingredient in (None, *range(len(INGREDIENTS)))
    require(on_offer, f"{where} has an answer that was not on the screen")

    found = None
    if len(made) == 2:
        found = next((each.value for each in Search if puzzle.board[cauldron].find(each) == ingredient), "neither")
    if outcome == Outcome.SPOILED or asked == "any":
        return {"found": found, "cauldron_correct": None, "correct": None}
    right = {"chosen_cauldron": cauldron == puzzle.cauldron, "chosen_ingredient": ingredient == puzzle.ingredient}
    return {
        "found": found,
        "cauldron_correct": right["chosen_cauldron"] if "chosen_cauldron" in wanted else None,
        "correct": all(right[name] for name in wanted),
    }
