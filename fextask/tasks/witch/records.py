"""What is kept of a Clumsy Witch trial."""

from dataclasses import dataclass
from typing import Any

from fextask.records import Outcome, Phase


@dataclass(frozen=True)
class WitchResponse:
    seat: int
    outcome: Outcome
    chosen_cauldron: int | None = None
    chosen_ingredient: int | None = None
    cauldron_correct: bool | None = None
    correct: bool | None = None
    move_rt_ms: float | None = None
    search_rt_ms: float | None = None
    input: str | None = None
    found: str | None = None  # what the chosen ingredient was in the opened cauldron: missing, twin or neither
    distractor_taps: int | None = None


@dataclass(frozen=True)
class WitchTrialRecord:
    trial: int
    facts: dict[str, Any]  # the whole stimulus and its place in the session, by column name
    phases: list[Phase]
    responses: list[WitchResponse]
    after_break: bool
    dice_ms: float | None
    slip_ms: float | None
    cue_ms: float | None = None
