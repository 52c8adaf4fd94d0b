"""The spoken lines in the order in which to record them: first what a child needs to train alone on a tablet."""

from dataclasses import dataclass

from fextask.files.languages import Script, english_script
from fextask.tasks.lines import AT_A_TABLE, EVERY_GAME, IN_TRAINING, group_of

SIGNING_IN = "signing_in"
_TITLES = {
    SIGNING_IN: "Signing in on a tablet",
    EVERY_GAME: "Every game",
    "witch": "Clumsy Witch",
    IN_TRAINING: "Training's activities and world",
    "sides": "Sides",
    "span": "Span",
    "soup": "Witches' Soup",
    AT_A_TABLE: "Clumsy Witch at a table",
}


@dataclass(frozen=True)
class LineGroup:
    name: str
    title: str
    lines: list[str]

    @property
    def is_for_training_alone(self) -> bool:
        return self.name in (SIGNING_IN, EVERY_GAME, "witch", IN_TRAINING)

    def unrecorded(self, script: Script) -> list[str]:
        return [line for line in self.lines if line not in script.recordings]


def line_groups() -> list[LineGroup]:
    sections = english_script().sections
    groups = dict.fromkeys(sections["tablet"], SIGNING_IN) | {line: group_of(line) for line in sections["speech"]}
    return [
        LineGroup(name, title, [line for line, group in groups.items() if group == name])
        for name, title in _TITLES.items()
    ]
