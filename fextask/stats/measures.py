"""What a measure is, and the reasons and flags that any task's scores can carry."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    unit: str  # share, points (a difference of shares), ms, fine ms, number or level
    definition: str
    of_machine: bool = False  # it describes the computer, not the child


SHARED_REASONS = {"too_few_trials": "The session has too few trials of the kind that the measure needs."}
SHARED_FLAGS = {
    "incomplete": "The session was stopped or interrupted.",
    "setup_changed": "The computer, input or accommodations differ from the child's last session of this protocol.",
}
