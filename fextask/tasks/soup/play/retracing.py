"""Check the decisions of Witches' Soup from another device."""

from collections.abc import Iterable
from dataclasses import fields

from fextask.play.log import Amend, Change, Replace
from fextask.play.records import Ending, Status
from fextask.play.retracing import (
    Write,
    added_rows,
    is_amendment,
    require,
    require_amendment,
    require_answerable,
    require_state,
    require_values,
)
from fextask.tasks.soup.play.course.course import SoupCourse
from fextask.tasks.soup.play.course.round import Round
from fextask.tasks.soup.play.course.steps import Ask, Moment, Quiz, Reckoning
from fextask.tasks.soup.play.records import DECISIONS, GAMES, SoupDecision
from fextask.tasks.soup.play.screens import scenes, tutorial
from fextask.tasks.soup.play.screens.presenter import cast_of

_DECISION_FIELDS = [field.name for field in fields(SoupDecision)]
_MEASURED = (*_DECISION_FIELDS, "after_break", "phases")  # the rules decide every other column


def retrace(course: SoupCourse, writes: Iterable[Write]) -> Ending | None:
    for write in writes:
        require_state(None, write, f"decision {course.decisions_done + 1}")
        if is_amendment(write):
            require_amendment(write, [Amend(DECISIONS, {"decision": course.decisions_done}, {"spoiled": True})])
        elif len(write.changes) == 1 and isinstance(write.changes[0], Replace):
            _check_count(course, write.changes[0])
        else:
            _check_decision(course, write)
    _go_to_decision(course)
    return None if course.step else Ending(Status.COMPLETE)


def _awaits_decision(course: SoupCourse) -> bool:
    return isinstance(course.step, Ask | Quiz) or course.step == Moment("rest")


def _go_to_decision(course: SoupCourse) -> None:
    while course.step and not _awaits_decision(course):
        course.advance()


def _check_count(course: SoupCourse, change: Replace) -> None:
    """A game is written once more as its soups are counted. The course stays there, as a resume may count again."""

    def counting_it() -> bool:
        counted = course.round if isinstance(course.step, Reckoning) else None
        return counted is not None and counted.number == change.row["game"]

    while course.step and not (_awaits_decision(course) or counting_it()):
        course.advance()
    require(counting_it(), "a game is counted before its end")
    assert course.round
    _check_game(course.round, change)


def _check_decision(course: SoupCourse, write: Write) -> None:
    number = course.decisions_done + 1
    where = f"decision {number}"
    _go_to_decision(course)
    require(course.step, f"{where} comes after the end")
    in_play = course.round
    (row,) = added_rows(Write(write.changes[:-1], None) if in_play else write, [DECISIONS], where)
    require_answerable(row, where)
    require(row["choice"] in _choices(course), f"{where} has an answer that was not on the screen")
    facts = {"decision": number, "seat": 1, "spoiled": False} | course.facts(1, row["choice"])
    require_values({name: None for name in row if name not in _MEASURED} | facts, row, where)
    course.advance({1: SoupDecision(**{name: row[name] for name in _DECISION_FIELDS})})
    if in_play:
        _check_game(in_play, write.changes[-1])


def _choices(course: SoupCourse) -> list[str]:
    step = course.step
    if isinstance(step, Ask):
        scene = scenes.question(step, cast_of(course), course.sitting)
    elif isinstance(step, Quiz):
        scene = tutorial.check(step.question, cast_of(course), step.seat)
    else:
        return ["go"]  # after a rest
    choices = [target.name for target in scene.targets]
    return choices if scene.duration_ms is None else [*choices, "silent"]


def _check_game(played: Round, change: Change) -> None:
    where = f"game {played.number}"
    require(isinstance(change, Replace) and change.table == GAMES, f"{where} is not recorded as the game records it")
    assert isinstance(change, Replace)
    require_values(played.record().as_change().row, change.row, where)
