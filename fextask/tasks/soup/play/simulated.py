"""A simulated child for Witches' Soup, who sees only the scenes."""

import math
from collections import Counter
from dataclasses import dataclass
from random import Random

from fextask.play.records import Press
from fextask.play.scene import Scene
from fextask.play.simulated import BUTTON_MS, SPEED_SD, SimulatedChild, happens, tap, time_taken
from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, held
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens.pictures import TablePicture, Throw, TrustPicture

DECISION_MS = 3000
BLUFF_TAKES_LONGER = 0.15  # in log time


@dataclass(frozen=True)
class SoupTraits:
    """Log-odds. The defaults are a naive child, who bluffs and calls now and then whatever there is to see."""

    bluff: float = -1.0
    doubt: float = -1.0
    tell: float = 0.0  # added to doubt with a tell, and taken from it without, half each
    reputation: float = 0.0  # times how often this witch's shown mushrooms were bluffs, less a half
    guard: float = 0.0  # added to doubt, and taken from bluff, when the child's own cauldron is rolled
    speed: float = 0.0

    @classmethod
    def draw(cls, rng: Random) -> "SoupTraits":
        return cls(
            bluff=rng.gauss(-1, 1),
            doubt=rng.gauss(-1, 0.7),
            tell=rng.gauss(1.5, 1.5),
            reputation=rng.gauss(1, 1),
            guard=rng.gauss(1, 1),
            speed=rng.gauss(0, SPEED_SD),
        )

    def shifted(self, logit: float) -> "SoupTraits":
        """Good days and learning change slips, and these are habits."""
        return self


class SoupChild:
    """With `seat`, the child answers only for that seat, and the first seat presses the shared buttons."""

    def __init__(self, traits: SoupTraits, rng: Random, seat: int = 1) -> None:
        self._traits, self._rng, self._seat = traits, rng, seat
        self._saw_tell = False
        self._shown: Counter[int] = Counter()
        self._caught: Counter[int] = Counter()

    def __call__(self, scene: Scene) -> list[Press]:
        picture = scene.picture
        if isinstance(picture, Throw):
            self._saw_tell = picture.telling is not None
        if isinstance(picture, TrustPicture) and scene.targets and picture.seat == self._seat:
            trust = -self._traits.reputation * self._record(picture.about)
            return [tap(scene, str(1 + self._chance(trust) + self._chance(trust)), self._time(DECISION_MS))]
        if not isinstance(picture, TablePicture):
            shared = {"go_on": "go", "assent": "go", "stop_choice": "go", "curtain": "open"}.get(scene.name)
            return [tap(scene, shared, self._time(BUTTON_MS))] if shared and scene.targets and self._seat == 1 else []
        view = picture.view
        if scene.name == "call":
            self._shown[view.turns[-1].seat] += 1
            self._caught[view.turns[-1].seat] += not view.turns[-1].dropped
        if scene.name == "ask_open":
            calls = any(target.seat == self._seat for target in scene.targets) and self._doubts(view)
            return [tap(scene, "call", self._time(DECISION_MS), self._seat)] if calls else []
        if not scene.targets or view.seat != self._seat:
            return []
        choice = self._choose(scene, view, picture.rolled)
        bluffing = scene.name == "ask_throw" and choice != picture.rolled
        return [tap(scene, choice, self._time(DECISION_MS * math.exp(BLUFF_TAKES_LONGER * bluffing)))]

    def _choose(self, scene: Scene, view: View, rolled: Colour | None) -> str:
        others = [colour for colour in held(view.hand) if colour is not rolled]
        if scene.name == "ask_judge":
            return "call" if self._doubts(view) else "believe"
        if scene.name == "ask_throw" and rolled:
            tempted = self._chance(self._traits.bluff - self._traits.guard * (rolled is view.colour))
            return self._rng.choice(others) if others and (tempted or not view.hand[rolled.slot]) else rolled
        if scene.name in ("ask_guess", "ask_salt"):
            return self._rng.choice([colour for colour in COLOURS if colour is not view.colour])
        understood = {
            "check_own": view.colour,
            "check_match": rolled,
            "check_trick": others and others[0],
            "check_call": "call",
        }
        return str(understood.get(scene.name) or self._rng.choice(scene.targets).name)

    def _doubts(self, view: View) -> bool:
        traits, turn = self._traits, view.turns[-1]
        record = self._record(turn.seat)
        at_stake = turn.rolled is view.colour
        return self._chance(
            traits.doubt + traits.tell * (self._saw_tell - 0.5) + traits.reputation * record + traits.guard * at_stake
        )

    def _record(self, seat: int) -> float:
        return (self._caught[seat] + 0.5) / (self._shown[seat] + 1) - 0.5

    def _chance(self, logit: float) -> bool:
        return happens(logit, self._rng)

    def _time(self, median_ms: float) -> float:
        return time_taken(median_ms, self._traits.speed, self._rng)


SIMULATED = SimulatedChild(draw=SoupTraits.draw, typical=SoupTraits(), player=SoupChild)
