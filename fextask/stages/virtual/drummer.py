"""A child who presses at random, whatever is on the screen."""

from random import Random
from string import ascii_lowercase, digits

from fextask.play.records import Press
from fextask.play.scene import HEIGHT, WIDTH
from fextask.stages.virtual.stage import VirtualStage

KEYS = (
    *ascii_lowercase,
    *digits,
    *(f"f{n}" for n in range(1, 13)),
    "escape",
    "backspace",
    "tab",
    "enter",
    "space",
    "delete",
    "left",
    "right",
    "up",
    "down",
    "minus",
    "equal",
    "comma",
    "period",
    "slash",
    "semicolon",
)


class DrummedStage(VirtualStage):
    """Presses come at random times, each on any key or anywhere on the canvas with equal chance."""

    def __init__(self, rng: Random, keyboard: bool, per_second: float = 2) -> None:
        super().__init__(lambda scene: [])
        self._rng = rng
        self._keyboard = keyboard
        self._per_ms = per_second / 1000
        self._next_ms = rng.expovariate(self._per_ms)

    def wait(self, until_ms: float) -> list[Press]:
        at_ms, rng = self._next_ms, self._rng
        if at_ms > max(until_ms, self._now_ms):
            return super().wait(until_ms)
        self._now_ms = max(self._now_ms, at_ms)
        self._next_ms = at_ms + rng.expovariate(self._per_ms)
        if self._keyboard:
            return [Press(at_ms, key=rng.choice(KEYS))]
        return [Press(at_ms, x=rng.uniform(0, WIDTH), y=rng.uniform(0, HEIGHT))]
