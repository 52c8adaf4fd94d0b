"""The Stage in a browser. It runs in a worker, and asks the page to do all that needs a screen, a speaker or a clock.

player/src/game/requests.ts lists the requests.
"""

import gc
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import fields
from itertools import pairwise
from typing import Any

from fextask.play.language import Clip
from fextask.play.records import Press, Rig
from fextask.play.scene import Item, Label, Scene, Sprite

Ask = Callable[..., Any]  # takes a request's name and its arguments, and blocks until the page answers
BRIEF_MS = 500
MOST_DRAWN_AHEAD = 3  # each takes up to 13 MB


class BrowserStage:
    has_keyboard = True  # a page that loses it reports a Lapse

    def __init__(self, ask: Ask, rig: Rig) -> None:
        self._ask = ask
        self.rig = rig
        self._drawn: Scene | None = None
        self._moving: Scene | None = None
        self._onset_ms = 0.0
        self._faults: list[str] = []

    def now_ms(self) -> float:
        return float(self._ask("now"))

    def prepare(self, scenes: Iterable[Scene], clips: Iterable[Clip]) -> None:
        scenes = list(scenes)
        frames = [_frame(scene, at_ms) for scene in scenes for at_ms in {0, scene.picture.motion_ms}]
        urgent = [_frame(scene, 0) for scene in _after_the_briefest(scenes)]
        self._ask("prepare", frames=frames, urgent=urgent, clips=[_address(clip) for clip in clips])
        gc.collect()  # only here, between trials

    def draw(self, scene: Scene) -> None:
        self._moving = None
        self._drawn = scene
        self._ask("draw", frame=_frame(scene, 0))

    def flip(self) -> float:
        assert self._drawn is not None
        self._onset_ms = float(self._ask("flip"))
        self._moving = self._drawn if self._drawn.picture.motion_ms else None
        return self._onset_ms

    def mark(self, phase: str, trial: int) -> None:
        """There are no marker devices."""

    def mark_condition(self, number: int, name: str, trial: int) -> None:
        """There are no marker devices."""

    def faults(self) -> list[str]:
        faults, self._faults = self._faults, []
        return faults

    def wait(self, until_ms: float) -> list[Press]:
        """While a picture moves, the page also answers at each of its frames, and is then given the next."""
        if until_ms == -math.inf:
            until_ms = 0  # JSON has no infinity
        until = None if until_ms == math.inf else until_ms
        while True:
            answer = self._ask("wait", until_ms=until, moving=self._moving is not None)
            if answer["presses"] or answer["now_ms"] >= until_ms:
                return [Press(**press) for press in answer["presses"]]
            if self._moving:
                self._animate(self._moving, answer["now_ms"] - self._onset_ms)

    def _animate(self, scene: Scene, at_ms: float) -> None:
        self._ask("animate", frame=_frame(scene, at_ms))
        if at_ms >= scene.picture.motion_ms:
            self._moving = None

    def play(self, clip: Clip) -> bool:
        playing = bool(self._ask("speak", clip=_address(clip)))
        if not playing:
            self._faults.append("sound_lost")
        return playing

    def play_alongside(self, sounds: Sequence[tuple[float, Clip]]) -> None:
        self._ask("mix", sounds=[{"after_ms": after_ms, "clip": _address(clip)} for after_ms, clip in sounds])

    def hush(self) -> None:
        self._ask("hush")


def _after_the_briefest(scenes: Sequence[Scene]) -> list[Scene]:
    """A scene is usually drawn while the one before it shows. After a brief one, a slow tablet would be too late."""
    brief = [
        (scene.duration_ms, following)
        for scene, following in pairwise(scenes)
        if scene.duration_ms and scene.duration_ms <= BRIEF_MS
    ]
    brief.sort(key=lambda pair: pair[0])
    return [following for _, following in brief[:MOST_DRAWN_AHEAD]]


def _address(clip: Clip) -> str:
    return clip.path.as_posix()


def _frame(scene: Scene, at_ms: float) -> dict[str, Any]:
    return {"backdrop": scene.backdrop, "patch": scene.patch, "items": [_plain(item) for item in scene.items(at_ms)]}


def _plain(item: Item) -> dict[str, Any]:
    plain = {field.name: getattr(item, field.name) for field in fields(item)}
    if isinstance(item, Sprite):
        return plain | {"kind": "sprite"}
    return plain | {"kind": "label" if isinstance(item, Label) else "panel"}
