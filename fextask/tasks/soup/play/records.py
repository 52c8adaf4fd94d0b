"""What is kept of Witches' Soup: each decision, and each game."""

from dataclasses import dataclass
from typing import Any

from fextask.play.log import Add, Replace, rounded, stored_phases
from fextask.play.records import Phase

DECISIONS, GAMES = "soup_decisions", "soup_games"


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

    def as_change(self) -> Add:
        row = {"decision": self.number, "after_break": self.after_break, "spoiled": False}
        answer = vars(self.decision) | rounded({"rt_ms": self.decision.rt_ms})
        return Add(DECISIONS, row | answer | self.facts | {"phases": stored_phases(self.phases)})


@dataclass(frozen=True)
class SoupGameRecord:
    game: int
    block: int
    deal: dict[str, Any]
    actions: list[Any]
    tells: list[int]  # the turns on which a witch showed hers
    witches: dict[str, Any]  # by seat

    def as_change(self) -> Replace:
        """A game has one row, which is written again as the game goes on."""
        return Replace(GAMES, vars(self))
