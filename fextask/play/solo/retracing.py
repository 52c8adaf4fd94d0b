"""Check a simple task's trials from another device."""

from collections.abc import Callable, Iterable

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
from fextask.play.solo.course import Interlude, Result, SoloCourse, T


def retrace_solo(
    course: SoloCourse[T], writes: Iterable[Write], table: str, judge: Callable[[T, Row], bool | None]
) -> Ending | None:
    """`judge` says whether a row's answer is right, and gives None if it has no whole answer."""
    for write in writes:
        if is_amendment(write):
            require_amendment(write, [Amend(table, {"trial": course.trials_done}, {"marked_spoiled": True})])
            continue
        number = course.trials_done + 1
        where = f"trial {number}"
        (row,) = added_rows(write, [table], where)
        trial = _next_trial(course)
        if trial is None:
            raise Impossible(f"{where} comes after the end")
        require_values({"trial": number, "seat": 1, "marked_spoiled": False} | trial.facts(), row, where)
        require_answerable(row, where)
        require_state(None, write, where)
        right = judge(trial, row)
        possible = [(Outcome.SPOILED, None), (Outcome.TIMEOUT, False) if right is None else (Outcome.ANSWERED, right)]
        require((row["outcome"], row["correct"]) in possible, f"{where} is marked otherwise than its answer deserves")
        course.advance(Result(Outcome(row["outcome"]), row["correct"]))
    return None if _next_trial(course) else Ending(Status.COMPLETE, course.end_reason)


def _next_trial(course: SoloCourse[T]) -> T | None:
    while isinstance(course.step, Interlude):
        course.advance()
    return course.step
