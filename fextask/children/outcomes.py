"""Enter, correct and withdraw outside outcomes: goal attainment, ratings, other tasks."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date

from fextask.children.details import check_day, clean_text
from fextask.children.outcome_queries import (
    OutsideOutcome,
    directions,
    insert_direction,
    insert_outcomes,
    select_outcomes,
)
from fextask.errors import EntryError, FextaskError
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection

MAX_OUTCOME_NAME = 100


@dataclass(frozen=True)
class Tally:
    added: int
    changed: int
    already_there: int

    def __str__(self) -> str:
        return f"Outcomes: {self.added} added, {self.changed} changed, {self.already_there} already there."


def clean_name(typed: str) -> str:
    name = clean_text(" ".join(typed.split()), "outcome's name", MAX_OUTCOME_NAME)
    if not name:
        raise FextaskError("The outcome has no name. Give it one such as goal_attainment.")
    return name


def compare_outcomes(db: Database, outcomes: Sequence[OutsideOutcome]) -> tuple[list[OutsideOutcome], Tally]:
    """Those that are new or differ. A name keeps its first spelling, so that case never splits a series."""
    current = select_outcomes(db, Selection())
    spellings = {each.name.casefold(): each.name for each in current}
    values = {(each.child, each.day, each.name): each.value for each in current}
    named = [replace(each, name=spellings.setdefault(each.name.casefold(), each.name)) for each in outcomes]
    given = {(each.child, each.day, each.name): each for each in named}
    fresh = [each for key, each in given.items() if values.get(key) != each.value]
    added = len(given.keys() - values.keys())
    return fresh, Tally(added, len(fresh) - added, len(given) - len(fresh))


def record_outcomes(db: Database, outcomes: Sequence[OutsideOutcome]) -> Tally:
    with db.writing():
        fresh, tally = compare_outcomes(db, outcomes)
        insert_outcomes(db, fresh)
    return tally


def add_outcome(db: Database, child: Child, name: str, value: float, day: date) -> Tally:
    check_day(child, day)
    return record_outcomes(db, [OutsideOutcome(child.uuid, day, clean_name(name), value)])


def remove_outcome(db: Database, child: Child, name: str, day: date) -> None:
    name = clean_name(name)
    with db.writing():
        that_day = select_outcomes(db, Selection([child.uuid], since=day, until=day))
        found = [replace(each, value=None) for each in that_day if each.name.casefold() == name.casefold()]
        if not found:
            raise FextaskError(
                f'"{child.code}" has no outcome "{name}" on {day}.',
                command="To see theirs, run: fextask outcome list --child ID",
            )
        insert_outcomes(db, found)


def set_direction(db: Database, name: str, better: str | None) -> None:
    """Whether "higher" or "lower" is better, for every child."""
    if directions(db).get(name.casefold()) != better:
        insert_direction(db, name.casefold(), better)


def change_outcome(db: Database, name: str, typed: str, better: str | None) -> int:
    """Rename an outcome and say which way is better. This holds for every child, since a name stands for one scale.

    An outcome that is respelled as another joins it, and takes its direction. Returns how many values were renamed.
    """
    new = clean_name(typed)
    with db.writing():
        current = select_outcomes(db, Selection())
        other_names = {each.name.casefold() for each in current} - {name.casefold()}
        joins = new.casefold() in other_names
        joined = directions(db).get(new.casefold()) if joins else None
        if joined and better not in (None, joined):
            raise EntryError(
                f'For "{new}", {joined} is better. If this is the same scale, choose that here. '
                "If it is another, give it another name.",
                "better",
            )
        renamed = _rename(db, current, name, new)
        set_direction(db, new, joined or better)
    return renamed


def _rename(db: Database, current: Sequence[OutsideOutcome], name: str, new: str) -> int:
    moving = [each for each in current if each.name == name and name != new]
    staying = [each for each in current if each.name != name and each.name.casefold() == new.casefold()]
    if {(each.child, each.day) for each in moving} & {(each.child, each.day) for each in staying}:
        raise EntryError(f'A child has both "{name}" and "{new}" on one day. Remove one of them first.', "name")
    respelled = moving + [each for each in staying if each.name != new]
    insert_outcomes(db, [replace(each, value=None) for each in respelled])
    insert_outcomes(db, [replace(each, name=new) for each in respelled])
    return len(respelled)
