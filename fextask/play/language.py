"""All that a child sees or hears in words, and the sounds of the games."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

READING_MS_PER_LETTER = 75


@dataclass(frozen=True)
class Clip:
    path: Path
    duration_ms: float


@dataclass(frozen=True)
class Language:
    code: str
    name: str
    machine_translated: bool
    speech: dict[str, str]
    labels: dict[str, str]
    untranslated: tuple[str, ...]  # shown in English, so that a folder still works when a release adds lines
    clips: dict[str, Clip]  # by line
    sounds: dict[str, Clip]  # by the name in a scene's Cue. They are the same in every language.
    font: Path | None

    def voices(self, lines: Iterable[str]) -> bool:
        """Whether each of these has a recording."""
        return all(line in self.clips for line in lines)

    def reading_ms(self, line: str) -> float:
        """How long an adult is given to read a line out."""
        return 800 + READING_MS_PER_LETTER * len(self.speech[line])
