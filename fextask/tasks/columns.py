"""How an exported table and its columns are described."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["text", "integer", "number", "yes/no"]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Kind
    meaning: str


CHILD = Column("child", "text", "The typed ID. Empty for a guest or computer.")
SESSION = Column("session", "text", "The session's UUID.")
SIMULATED = Column("simulated", "yes/no", "It belongs to a simulated child.")
CI_LOW = Column("ci_low", "number", "The lower end of the 95% interval.")
CI_HIGH = Column("ci_high", "number", "The upper end of the 95% interval.")
SEAT = Column("seat", "integer", "The player's seat, from 1.")


@dataclass(frozen=True)
class ExportedTable:
    name: str
    prefix: str  # for its fields in REDCap, where they must be unique across the project
    columns: tuple[Column, ...]

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]


def trial_columns(*own: Column) -> tuple[Column, ...]:
    """Of a table from `store.trial_table`, with the task's own in the middle."""
    return (
        CHILD,
        SESSION,
        Column("block", "integer", "The block, from 1, in the order played."),
        Column("trial", "integer", "The trial, from 1, counted through the session."),
        Column("practice", "yes/no", "It was practice, and is not scored."),
        Column("practice_failed", "yes/no", "Its block's practice had been failed in every round."),
        *own,
        Column("correct", "yes/no", "A time-out is wrong. Empty for a spoiled trial."),
        Column("rt_ms", "number", "From the question's onset to the first press. Empty if an adult entered it."),
        Column("outcome", "text", "answered, timeout or spoiled."),
        Column("input", "text", "mouse, touch, keyboard or adult."),
        Column("after_break", "yes/no", "It followed a lesson, pause or resume."),
        Column("run", "integer", "1, plus the number of times that the session had been resumed."),
        SEAT,
    )
