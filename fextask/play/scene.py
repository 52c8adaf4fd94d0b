"""Scenes: plain data on what is shown, what can be pressed, and for how long.

Positions are on a canvas of 1024 by 768 units, from the top left, which a Stage scales to fit its screen.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

WIDTH, HEIGHT = 1024, 768
MIDDLE = WIDTH / 2
MIN_TARGET = 70  # just over 9% of the height
BACKDROP = "background"
INK, CREAM, GOLD, WHITE = "#33234a", "#fff8e6", "#ffd45e", "#ffffff"


@dataclass(frozen=True, slots=True)
class Sprite:
    art: str
    x: float
    y: float
    width: float
    angle: float = 0  # degrees, clockwise
    mirror: bool = False
    opacity: float = 1
    zoom: float = 1  # for animation: unlike a new width, it needs no new texture


@dataclass(frozen=True, slots=True)
class Label:
    """Text that wraps, and shrinks if it must, to stay inside its box."""

    text: str
    x: float
    y: float
    width: float
    height: float
    size: float = 20
    colour: str = INK


@dataclass(frozen=True, slots=True)
class Panel:
    x: float
    y: float
    width: float
    height: float
    colour: str = CREAM
    opacity: float = 1


Item = Sprite | Label | Panel


@dataclass(frozen=True, slots=True)
class Style:
    large: bool = False  # larger targets
    calm: bool = False  # reduced motion: things appear in place and never slide, hop or pulse


class Picture(Protocol):
    @property
    def motion_ms(self) -> float:
        """How long it moves. A still picture has 0, and only still pictures are timed."""

    def draw(self, at_ms: float, style: Style) -> list[Item]: ...


@dataclass(frozen=True, slots=True)
class Still:
    items: tuple[Item, ...]
    motion_ms: float = 0

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        return list(self.items)


@dataclass(frozen=True, slots=True)
class Target:
    name: str  # empty for a dead spot, which keeps a tap from the targets after it
    x: float
    y: float
    size: float
    keys: tuple[str, ...] = ()
    square: bool = False
    seat: int | None = None
    guarded: bool = False  # it ends or spoils something, so a chance hit must not count

    def holds(self, x: float, y: float) -> bool:
        dx, dy = abs(x - self.x), abs(y - self.y)
        return (max(dx, dy) if self.square else (dx * dx + dy * dy) ** 0.5) <= self.size / 2


@dataclass(frozen=True, slots=True)
class Cue:
    sound: str
    at_ms: float = 0  # from the scene's onset


@dataclass(frozen=True, slots=True)
class Scene:
    name: str
    picture: Picture
    duration_ms: float | None = None  # with targets it is the deadline; None waits for an answer
    targets: tuple[Target, ...] = ()
    any_press: bool = False
    line: str | None = None  # spoken as the scene begins
    patch: bool | None = None  # the photodiode patch: white, black or absent
    overlay: tuple[Item, ...] = ()
    style: Style = Style()
    pastime: Target | None = None  # something to press that neither answers nor ends the scene
    cues: tuple[Cue, ...] = ()
    backdrop: str = BACKDROP

    def items(self, at_ms: float) -> list[Item]:
        return [*self.picture.draw(min(at_ms, self.picture.motion_ms), self.style), *self.overlay]


def target_at(targets: Sequence[Target], key: str | None, x: float | None, y: float | None) -> Target | None:
    if x is None or y is None:
        return next((target for target in targets if key in target.keys), None)
    hits = [target for target in targets if target.holds(x, y)]
    if not hits or not hits[0].name:
        return None
    return min((hit for hit in hits if hit.name), key=lambda hit: (hit.x - x) ** 2 + (hit.y - y) ** 2)


def eased(at_ms: float, start_ms: float, length_ms: float, style: Style) -> float:
    """How far a movement has come, from 0 to 1. With reduced motion it happens all at once, halfway through."""
    share = min(max((at_ms - start_ms) / length_ms, 0.0), 1.0)
    return float(share >= 0.5) if style.calm else share * share * (3 - 2 * share)
