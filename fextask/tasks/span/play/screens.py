"""What Span looks like: its pictures, its lessons, and one trial on screen."""

from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from fextask.play.director import GAP, Answer, Director
from fextask.play.records import Outcome
from fextask.play.scene import MIDDLE, Item, Scene, Sprite, Style, Target, eased
from fextask.play.screens import pointing_hand, portrait
from fextask.play.solo.course import Result
from fextask.play.solo.presenter import Beat, Lesson, Screens
from fextask.tasks.span.play.course import Trial, as_text

# Irregular, so that no row or column helps. The numbers are those of `shown` and `tapped`.
PLACES = {
    1: (175, 175),
    2: (440, 215),
    3: (800, 150),
    4: (285, 370),
    5: (640, 290),
    6: (885, 375),
    7: (175, 560),
    8: (490, 460),
    9: (755, 565),
}
GUIDES = {"forward": "firefly", "backward": "friend_bat"}
GUIDE_Y, STEP_MS, LAST_TAP_MS, PRAISE_MS = 680, 1000, 500, 800


def lanterns(style: Style) -> dict[int, Target]:
    size = 180 if style.large else 140
    return {n: Target(f"lantern:{n}", x, y, size, (str(n),)) for n, (x, y) in PLACES.items()}


@dataclass(frozen=True)
class Lanterns:
    direction: str
    lit: tuple[int, ...] = ()
    asking: bool = False
    praised: bool = False
    motion_ms: float = 0

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        places = lanterns(style)
        items: list[Item] = [Sprite("glow", places[n].x, places[n].y, 260) for n in self.lit]
        for n, each in places.items():
            items.append(Sprite("lantern_lit" if n in self.lit else "lantern", each.x, each.y, each.size))
        items.append(Sprite(GUIDES[self.direction], MIDDLE - 60, GUIDE_Y, 110))
        if self.asking or self.praised:
            items.append(Sprite("tick" if self.praised else "hand", MIDDLE + 60, GUIDE_Y, 96))
        return items


@dataclass(frozen=True)
class Demonstration:
    """The lanterns light in turn, and then a hand taps the answer."""

    direction: str
    shown: tuple[int, ...]
    tapped: tuple[int, ...]

    @property
    def motion_ms(self) -> float:
        return STEP_MS * (len(self.shown) + len(self.tapped) + 1)

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        step, within = divmod(min(at_ms, self.motion_ms - 1), STEP_MS)
        showing, tapping = int(step) - 1, int(step) - 1 - len(self.shown)
        if tapping < 0:
            lit = self.shown[showing : showing + 1] if showing >= 0 and within < 0.75 * STEP_MS else ()
            return Lanterns(self.direction, lit).draw(0, style)
        route = [(MIDDLE + 60, GUIDE_Y - 90), *(PLACES[n] for n in self.tapped)]
        (x0, y0), (x1, y1) = route[tapping], route[tapping + 1]
        way = eased(within, 0, 0.6 * STEP_MS, style)
        reached = tapping + 1 if way == 1 else tapping
        items = Lanterns(self.direction, self.tapped[:reached]).draw(0, style)
        return [*items, pointing_hand(x0 + (x1 - x0) * way, y0 + (y1 - y0) * way + 10)]


class SpanRun:
    def __init__(self, trial: Trial, director: Director) -> None:
        self._trial = trial
        self._director = director
        self._taps: list[Answer] = []
        block, self._dark = trial.block, Lanterns(trial.block.direction)
        self._showing = [Scene("ready", self._dark, block.ready_ms)]
        for n in trial.shown:
            self._showing.append(Scene("light", replace(self._dark, lit=(n,)), block.light_ms, patch=True))
            self._showing.append(Scene("dark", self._dark, block.dark_ms))

    @property
    def started(self) -> bool:
        return any(phase.name == "light" for phase in self._director.phases)

    @property
    def _tapped(self) -> tuple[int, ...]:
        return tuple(tap.number for tap in self._taps)

    def _recall(self) -> Scene:
        """A tapped lantern stays lit and takes no more taps, so a finger that bounces does no harm."""
        left = tuple(each for n, each in lanterns(self._director.style).items() if n not in self._tapped)
        deadline_ms = self._trial.block.deadline_ms * (len(self._trial.shown) + 1)
        return Scene("recall", replace(self._dark, lit=self._tapped, asking=True), deadline_ms, left, patch=True)

    def scenes(self) -> list[Scene]:
        return [*self._showing[:2], self._recall()]

    def play(self) -> Result:
        for scene in self._showing:
            self._director.show(scene)
        tap = self._director.ask(self._recall())
        while tap:
            self._taps.append(tap)
            if len(self._taps) == len(self._trial.shown):
                return Result(Outcome.ANSWERED, self._tapped == self._trial.answer)
            self._director.redraw(self._recall())
            tap = self._director.listen()
        return Result(Outcome.TIMEOUT, False)

    def measured(self) -> dict[str, Any]:
        timing_errors_ms = [
            after.onset_ms - phase.onset_ms - phase.planned_ms
            for phase, after in pairwise(self._director.phases)
            if phase.name in ("light", "dark") and phase.planned_ms
        ]
        found: dict[str, Any] = {"slip_ms": max(timing_errors_ms, key=abs, default=None)}
        if self._taps:
            first, last = self._taps[0], self._taps[-1]
            found |= {"tapped": as_text(self._tapped), "rt_ms": first.rt_ms, "last_tap_ms": last.rt_ms}
            found["input"] = first.input
        return found

    def closing(self, result: Result) -> list[Scene]:
        trial, answered = self._trial, replace(self._dark, lit=self._tapped)
        scenes = [Scene("chosen", answered, LAST_TAP_MS)]
        if trial.practice and result.correct:
            scenes = [Scene("feedback", replace(answered, praised=True), PRAISE_MS)]
        elif trial.practice:
            again = Demonstration(trial.block.direction, trial.shown, trial.answer)
            scenes.append(self._director.spoken("feedback", again, f"span_{trial.block.direction}_again", PRAISE_MS))
        return [*scenes, Scene(GAP, self._dark, trial.block.gap_ms)]


def _lesson(direction: str, shown: tuple[int, ...], tapped: tuple[int, ...]) -> Lesson:
    guide = portrait(GUIDES[direction])
    beats = [
        Beat(guide, f"span_{direction}"),
        Beat(Demonstration(direction, shown, tapped), f"span_{direction}_again"),
        Beat(Lanterns(direction, asking=True), "span_wait"),
    ]
    return Lesson(beats, guide)


_LESSONS = {"forward": _lesson("forward", (4, 5), (4, 5)), "backward": _lesson("backward", (2, 9), (9, 2))}
SCREENS = Screens(portrait(*GUIDES.values()), "span_welcome", _LESSONS, SpanRun)
