"""What a measure is, and the reasons and flags that any task's scores can carry."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Measure:
    name: str
    label: str
    unit: str  # share, points (a difference of shares), ms, fine ms, number or level
    definition: str
    of_machine: bool = False  # it describes the computer, not the child
    groups_only: bool = False  # it is mostly noise in one child, and is never shown for one
    timed: bool = False  # it is worked out from response times, though its unit is not ms

    @property
    def rests_on_times(self) -> bool:
        """Such a measure is never pooled or compared across kinds of device."""
        return self.unit == "ms" or self.timed or self.of_machine

    @property
    def meaning(self) -> str:
        return f"{self.definition} For groups only." if self.groups_only else self.definition


def for_groups(*measures: Measure) -> list[Measure]:
    return [replace(measure, groups_only=True) for measure in measures]


SHARED_REASONS = {"too_few_trials": "The session has too few trials of the kind that the measure needs."}
SHARED_FLAGS = {
    "incomplete": "The session was stopped or interrupted.",
    "ended_early": "A pass rule or stop rule ended the session before its last block.",
    "practice_failed": "A practice was not passed, so the child may not have understood that part.",
    "setup_changed": "The computer, input or accommodations differ from the child's last session of this protocol.",
    "clock_suspect": "The clock was wrong for it, or for one beside it. Reports give it a neighbour's date.",
    "unsupervised": "It was played on a tablet without an adult's PIN, as practice usually is. "
    "Whether the child had help or was distracted is not known.",
}
