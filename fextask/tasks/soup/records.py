"""What is kept of Witches' Soup: each decision, and each game."""

from dataclasses import dataclass
from typing import Any

from fextask.records import Phase


@dataclass(frozen=True)
class SoupDecision:
    seat: int
    choice: str
    rt_ms: float | None
    input: str | None
    active_ms: float


@dataclass(frozen=True)
class SoupDecisionRecord:
    number: int
    decision: SoupDecision
    facts: dict[str, Any]  # what was true and what the player could know, by column name
    phases: list[Phase]
    after_break: bool


@dataclass(frozen=True)
class SoupGameRecord:
    game: int
    block: int
    deal: dict[str, Any]
    actions: list[Any]
    tells: list[int]  # the turns on which a witch showed hers
    witches: dict[str, Any]  # by seat
