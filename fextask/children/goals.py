"""Goal-attainment scaling: a goal is described at five levels beforehand, and later rated against them."""

import json
from dataclasses import dataclass
from datetime import date
from typing import Any

from fextask.children.details import check_day, clean_text
from fextask.errors import EntryError, FextaskError
from fextask.store.database import Database, new_uuid
from fextask.store.people.children import Child
from fextask.store.people.entries import change_entries, entries_on

MAX_WORDS = 200
LEVELS = {
    -2: "much less than expected",
    -1: "less than expected",
    0: "as expected",
    1: "more than expected",
    2: "much more than expected",
}
_GOAL, _RATING = "goal:", "rating:"


@dataclass(frozen=True)
class Rating:
    day: date
    level: int


@dataclass(frozen=True)
class Goal:
    key: str
    title: str
    levels: dict[int, str]  # what the child would be seen to do at each
    ratings: list[Rating]  # earliest first

    def at(self, level: int) -> str:
        return f"{self.levels[level]} ({signed(level)}, {LEVELS[level]})"


def signed(level: int) -> str:
    return f"{level:+}" if level else "0"


def clean_words(typed: str) -> str:
    if not (words := clean_text(" ".join(typed.split()), "description", MAX_WORDS)):
        raise FextaskError("Describe this in a few words.")
    return words


def goals_of(db: Database, child: str) -> list[Goal]:
    described = _described(db, child)
    return [
        Goal(key, goal["title"], dict(zip(LEVELS, goal["levels"], strict=True)), _ratings(db, child, key))
        for key, goal in sorted(described.items(), key=lambda each: each[1]["added"])
    ]


def _described(db: Database, child: str) -> dict[str, dict[str, Any]]:
    """By key, each goal's latest wording, and when it was `added`. Only a reworded goal stores that time itself."""
    entries = entries_on(db, child, _GOAL)
    return {entry.field.removeprefix(_GOAL): {"added": entry.at} | json.loads(entry.text) for entry in entries}


def _ratings(db: Database, child: str, goal: str) -> list[Rating]:
    by_day = {entry.field.rpartition(":")[2]: int(entry.text) for entry in entries_on(db, child, f"{_RATING}{goal}:")}
    return [Rating(date.fromisoformat(day), level) for day, level in sorted(by_day.items())]


def find_goal(db: Database, child: Child, key: str) -> Goal:
    for goal in goals_of(db, child.uuid):
        if goal.key == key:
            return goal
    raise FextaskError("That goal was removed after this page was opened. Open the child's goals again.")


def save_goal(db: Database, child: Child, title: str, levels: dict[int, str], replacing: Goal | None = None) -> None:
    """A goal that is reworded keeps its ratings, and its place among the others."""
    described = {"title": clean_words(title), "levels": [clean_words(levels[level]) for level in LEVELS]}
    if any(goal.title == described["title"] and goal != replacing for goal in goals_of(db, child.uuid)):
        raise EntryError("This child already has that goal. Change it there, or word this one differently.", "title")
    field = _GOAL + (replacing.key if replacing else new_uuid())
    earlier = entries_on(db, child.uuid, field)
    if replacing and earlier:
        described["added"] = _described(db, child.uuid)[replacing.key]["added"]
    change_entries(db, child.uuid, earlier, [(field, json.dumps(described, ensure_ascii=False))])


def remove_goal(db: Database, child: Child, goal: Goal) -> None:
    entries = [entry for kind in (_GOAL, _RATING) for entry in entries_on(db, child.uuid, kind + goal.key)]
    change_entries(db, child.uuid, entries)


def rate_goal(db: Database, child: Child, goal: Goal, day: date, level: int | None) -> None:
    """It replaces that day's rating, which None removes."""
    if level is not None:
        check_day(child, day)
    field = f"{_RATING}{goal.key}:{day}"
    change_entries(db, child.uuid, entries_on(db, child.uuid, field), [] if level is None else [(field, str(level))])
