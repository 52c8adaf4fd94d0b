"""What every task's simulated child shares. The figures are assumptions, not findings."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from random import Random
from typing import Generic, Protocol, Self, TypeVar

from fextask.play.records import Press
from fextask.play.scene import Scene

SPEED_SD, TRIAL_SD = 0.2, 0.3  # in log time: between children, and between one child's presses
BUTTON_MS = 2000
VARIED_AGES, VARIED_SHARED_SD = (5, 10), 0.7

Player = Callable[[Scene], Iterable[Press]]  # sees a scene, and presses at times counted from its onset


def tap(scene: Scene, name: str, after_ms: float, seat: int | None = None) -> Press:
    """A tap on the middle of a named target."""
    target = next(
        target
        for target in scene.targets
        if target.name == name and (None in (seat, target.seat) or seat == target.seat)
    )
    return Press(after_ms, x=target.x, y=target.y)


@dataclass(frozen=True)
class Background:
    """What a child of the varied population brings to every task."""

    age: float  # in years
    shared: float  # a part of every log-odds of slipping

    @classmethod
    def draw(cls, rng: Random) -> "Background":
        return cls.at_age(rng.uniform(*VARIED_AGES), rng)

    @classmethod
    def at_age(cls, age: float, rng: Random) -> "Background":
        return cls(age, rng.gauss(0, VARIED_SHARED_SD))


class Traits(Protocol):
    """What makes one simulated child play a task as they do."""

    def shifted(self, logit: float) -> Self:
        """The same child on a worse day (above 0), or after learning (below 0)."""


def chance_of(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))


def happens(logit: float, rng: Random) -> bool:
    return rng.random() < chance_of(logit)


def time_taken(median_ms: float, speed: float, rng: Random) -> float:
    """Log-normal. `speed` is the child's own shift in log time."""
    return median_ms * math.exp(rng.gauss(speed, TRIAL_SD))


T = TypeVar("T", bound=Traits)


@dataclass(frozen=True)
class SimulatedChild(Generic[T]):
    draw: Callable[[Random], T]
    typical: T  # of middling speed, and seldom slipping: for a protocol's likely length
    player: Callable[[T, Random, int], Player]  # the last argument is the seat
    draw_varied: Callable[[Background, Random], T] | None = None  # without it, the varied population uses `draw`
