"""A Stage on a virtual clock: waiting takes no time."""

import math
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace

from fextask.play.language import Clip, Language
from fextask.play.records import Press, Rig
from fextask.play.scene import HEIGHT, WIDTH, Scene
from fextask.play.simulated import Player

# Where there is no deadline, a player whose press did nothing presses again.
TRIES = 3
RETRY_MS = 1100


class VirtualStage:
    has_keyboard = True

    def __init__(
        self,
        player: Player,
        frame_ms: float | None = 1000 / 60,
        sound: bool = True,
        dropped_frames: Callable[[], int] = lambda: 0,
    ) -> None:
        self.rig = Rig("simulated", WIDTH, HEIGHT, frame_ms, sound)
        self._player = player
        self._dropped_frames = dropped_frames
        self._now_ms = 0.0
        self._drawn: Scene | None = None
        self._coming: list[Press] = []
        self._retries: list[Press] = []

    def open(self, language: Language) -> AbstractContextManager["VirtualStage"]:
        return nullcontext(self)

    def now_ms(self) -> float:
        return self._now_ms

    def prepare(self, scenes: Iterable[Scene], clips: Iterable[Clip]) -> None:
        """Nothing is drawn, so nothing needs loading."""

    def draw(self, scene: Scene) -> None:
        self._drawn = scene

    def flip(self) -> float:
        assert self._drawn is not None
        if frame_ms := self.rig.frame_ms:
            self._now_ms = (math.floor(self._now_ms / frame_ms + 1e-6) + 1 + self._dropped_frames()) * frame_ms
        made = [press for press in self._coming if press.at_ms <= self._now_ms]
        planned = [replace(press, at_ms=self._now_ms + press.at_ms) for press in self._player(self._drawn)]
        self._coming = sorted(made + planned, key=lambda press: press.at_ms)
        self._retries = planned[-1:] * TRIES
        return self._now_ms

    def mark(self, phase: str, trial: int) -> None:
        """There are no marker devices."""

    def mark_condition(self, number: int, name: str, trial: int) -> None:
        """There are no marker devices."""

    def faults(self) -> list[str]:
        return []

    def wait(self, until_ms: float) -> list[Press]:
        if self._coming and self._coming[0].at_ms <= max(until_ms, self._now_ms):
            self._now_ms = max(self._now_ms, self._coming[0].at_ms)
            return [self._coming.pop(0)]
        if until_ms == math.inf and self._retries:
            self._now_ms += RETRY_MS
            return [replace(self._retries.pop(), at_ms=self._now_ms)]
        if until_ms == math.inf:
            raise RuntimeError(f"the simulated player never answers the scene {self._drawn and self._drawn.name}")
        self._now_ms = max(self._now_ms, until_ms)
        return []

    def play(self, clip: Clip) -> bool:
        return True

    def play_alongside(self, sounds: Sequence[tuple[float, Clip]]) -> None:
        """Nothing sounds."""

    def hush(self) -> None:
        """Nothing sounds."""
