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
from fextask.tasks.witch.play.course.steps import Pick, Trial
from fextask.tasks.witch.play.records import CHOICES, RESPONSES, TRIALS, WitchResponse
from fextask.tasks.witch.play.replay import next_to_answer
from fextask.tasks.witch.play.rules.board import INGREDIENTS
from fextask.tasks.witch.play.rules.moves import Search

_ANSWERS = {  # what is chosen, in order, for each kind of response
    "any": [],
    "cauldron": ["chosen_cauldron"],
    "ingredient": ["chosen_ingredient"],
    "two-step": ["chosen_cauldron", "chosen_ingredient"],
    "thumb": ["agreed"],
    "square": ["chosen_square"],
}
_RESPONSE_FIELDS = [field.name for field in fields(WitchResponse)]


def retrace(course: WitchCourse, writes: Iterable[Write]) -> Ending | None:
    for write in writes:
        if is_amendment(write):
            _check_amendment(write, course.trials_done)
            continue
        step = next_to_answer(course)
        if isinstance(step, Pick):
            _retrace_choice(course, step, write)
            continue
        number = course.trials_done + 1
        where = f"trial {number}"
        shown, response = added_rows(write, [TRIALS, RESPONSES], where)
        if step is None:
            raise Impossible(f"{where} comes after the end")
        require_values({"trial": number} | step.facts(), shown, where)
        require_answerable(response, where)
        key = {"trial": number, "seat": 1, "marked_spoiled": False}
        require_values(key | _marking(step, response, where), response, where)
        course.advance({1: WitchResponse(**{name: response[name] for name in _RESPONSE_FIELDS})})
        require_state(course.carried_state(), write, where)
    next_to_answer(course)
    course.wind_up()
    return None if course.step else Ending(Status.COMPLETE, course.end_reason)


def _retrace_choice(course: WitchCourse, pick: Pick, write: Write) -> None:
    where = f"choice {len(course.picks.made) + 1}"
    [row] = added_rows(write, [CHOICES], where)
    require_values(course.choice_row(row["choice"]), row, where)
    require(row["choice"] in pick.options, f"{where} was not on the screen")
    course.pick(row["choice"])
    require_state(course.carried_state(), write, where)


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
    wanted = _ANSWERS[asked]
    made = [name for name in (*_ANSWERS["two-step"], "agreed", "chosen_square") if response[name] is not None]
    possible = {
        Outcome.ANSWERED: made == wanted,
        Outcome.TIMEOUT: made in ([], wanted[:-1]),
        Outcome.SPOILED: made == wanted[: len(made)],
    }
    require(possible.get(outcome), f"{where} has an outcome that does not fit its answer")
    on_offer = cauldron in (None, *range(len(puzzle.board))) and ingredient in (None, *range(len(INGREDIENTS)))
    require(
        on_offer and response["chosen_square"] in (None, *puzzle.starts),
        f"{where} has an answer that was not on the screen",
    )

    found = None
    if len(made) == 2:
        found = next((each.value for each in Search if puzzle.board[cauldron].find(each) == ingredient), "neither")
    if outcome == Outcome.SPOILED or asked == "any":
        return {"found": found, "cauldron_correct": None, "correct": None}
    right = {
        "chosen_cauldron": cauldron == puzzle.cauldron,
        "chosen_ingredient": ingredient == puzzle.ingredient,
        "agreed": response["agreed"] is (puzzle.flag == puzzle.cauldron),
        "chosen_square": puzzle.move and response["chosen_square"] == puzzle.move.start.square,
    }
    return {
        "found": found,
        "cauldron_correct": right["chosen_cauldron"] if "chosen_cauldron" in wanted else None,
        "correct": all(right[name] for name in wanted),
    }
