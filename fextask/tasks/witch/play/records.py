"""What is kept of a Clumsy Witch trial."""

from dataclasses import dataclass
from typing import Any

from fextask.play.log import Add, rounded, stored_phases
from fextask.play.records import Outcome, Phase

TRIALS, RESPONSES, CHOICES = "witch_trials", "witch_responses", "witch_choices"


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
    agreed: bool | None = None  # with the witch's answer
    chosen_square: int | None = None


@dataclass(frozen=True)
class WitchTrialRecord:
    trial: int
    facts: dict[str, Any]  # the whole stimulus and its place in the session, by column name
    phases: list[Phase]
    responses: list[WitchResponse]
    after_break: bool
    dice_ms: float | None
    timing_error_ms: float | None  # of the timed phase that was furthest from its plan; stored as `slip_ms`
    cue_ms: float | None = None

    def as_changes(self) -> list[Add]:
        key = {"trial": self.trial}
        times = {"cue_ms": self.cue_ms, "dice_ms": self.dice_ms, "slip_ms": self.timing_error_ms}
        trial = rounded(key | self.facts | times) | {"after_break": self.after_break}
        changes = [Add(TRIALS, trial | {"phases": stored_phases(self.phases)})]
        for response in self.responses:
            changes.append(Add(RESPONSES, rounded(key | vars(response)) | {"marked_spoiled": False}))
        return changes
