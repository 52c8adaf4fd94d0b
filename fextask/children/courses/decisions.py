"""What the therapist decided at the end of a term. Like notes, decisions stay out of exports for a study."""

import json
from dataclasses import asdict, dataclass
from datetime import date
from enum import StrEnum

from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.entries import change_entries, entries_on

_FIELD = "decision:"


class Choice(StrEnum):
    CONTINUE = "continue"
    CHANGE = "change"
    STOP = "stop"


@dataclass(frozen=True)
class Decision:
    day: date
    choice: Choice
    reason: str
    next_course: str | None

    def __str__(self) -> str:
        if self.choice is Choice.STOP:
            return "Stop"
        if self.choice is Choice.CONTINUE:
            return "Continue"
        return f"Change to the course {self.next_course}" if self.next_course else "Change to something else"


def decisions_on(db: Database, child: str) -> list[Decision]:
    """Earliest first."""
    by_day = {entry.field.removeprefix(_FIELD): json.loads(entry.text) for entry in entries_on(db, child, _FIELD)}
    return [
        Decision(date.fromisoformat(day), Choice(each["choice"]), each["reason"], each["next_course"])
        for day, each in sorted(by_day.items())
    ]


def save_decision(db: Database, child: Child, decision: Decision) -> None:
    """It replaces any of the same day."""
    field = f"{_FIELD}{decision.day}"
    text = json.dumps({name: value for name, value in asdict(decision).items() if name != "day"}, ensure_ascii=False)
    change_entries(db, child.uuid, entries_on(db, child.uuid, field), [(field, text)])


def remove_decision(db: Database, child: Child, day: date) -> None:
    change_entries(db, child.uuid, entries_on(db, child.uuid, f"{_FIELD}{day}"))
