"""A simulated child at the table."""

import math
from collections import defaultdict
from dataclasses import dataclass
from random import Random

from fextask.play.records import Press
from fextask.play.scene import Scene
from fextask.play.simulated import BUTTON_MS, happens, tap, time_taken
from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, held
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens.pictures import Cast, TablePicture, Throw
from fextask.tasks.soup.play.screens.questions import QuestionPicture
from fextask.tasks.soup.play.simulated.traits import SoupTraits

DECISION_MS = 3000
BLUFF_TAKES_LONGER = 0.15  # in log time


@dataclass
class _Belief:
    """How often something happens, as the child has come to think."""

    rate: float = 0.5
    seen: int = 0

    def learn(self, happened: bool, step: float | None) -> None:
        self.seen += 1
        self.rate += (happened - self.rate) * (step or 1 / (self.seen + 1))


def _face(cast: Cast, seat: int) -> tuple[str, int]:
    """A child knows a witch by her face, wherever she sits."""
    return ("person", seat) if seat <= cast.players else ("witch", cast.looks[seat - cast.players - 1])


class SoupChild:
    """With `seat`, the child answers only for that seat, and the first seat presses the shared buttons."""

    def __init__(self, traits: SoupTraits, rng: Random, seat: int = 1) -> None:
        self._traits, self._rng, self._seat = traits, rng, seat
        self._saw_tell = False
        self._bluffs: dict[tuple[str, int], _Belief] = defaultdict(_Belief)  # by face
        self._calls: dict[tuple[int, ...], _Belief] = defaultdict(_Belief)  # of the child's throws, by table
        self._leaning = 0.0  # towards their latest judgement

    def __call__(self, scene: Scene) -> list[Press]:
        picture = scene.picture
        self._notice(scene)
        if isinstance(picture, QuestionPicture) and scene.targets and picture.view.seat == self._seat:
            return [tap(scene, self._opinion(picture), self._time(DECISION_MS))]
        if not isinstance(picture, TablePicture):
            shared = {"go_on": "go", "assent": "go", "stop_choice": "go", "curtain": "open"}.get(scene.name)
            return [tap(scene, shared, self._time(BUTTON_MS))] if shared and scene.targets and self._seat == 1 else []
        if scene.name == "ask_open":
            calls = any(target.seat == self._seat for target in scene.targets) and self._doubts(picture)
            return [tap(scene, "call", self._time(DECISION_MS), self._seat)] if calls else []
        if not scene.targets or picture.view.seat != self._seat:
            return []
        choice = self._choose(scene, picture)
        bluffing = scene.name == "ask_throw" and choice != picture.rolled
        return [tap(scene, choice, self._time(DECISION_MS * math.exp(BLUFF_TAKES_LONGER * bluffing)))]

    def _notice(self, scene: Scene) -> None:
        picture, step = scene.picture, self._traits.learning
        if isinstance(picture, Throw):
            self._saw_tell = picture.telling is not None
            if picture.mushroom != "hidden" and picture.calm.lit:
                face = _face(picture.calm.cast, picture.calm.lit)
                self._bluffs[face].learn(picture.mushroom != picture.calm.rolled, step)
        if scene.name not in ("call", "drop"):
            return
        table = getattr(picture, "table", picture)
        assert isinstance(table, TablePicture)
        turn = table.view.turns[-1]
        if turn.seat == self._seat:
            self._calls[table.cast.looks].learn(scene.name == "call", step)
        elif scene.name == "call":
            self._bluffs[_face(table.cast, turn.seat)].learn(not turn.dropped, step)

    def _choose(self, scene: Scene, table: TablePicture) -> str:
        view, rolled = table.view, table.rolled
        others = [colour for colour in held(view.hand) if colour is not rolled]
        if scene.name == "ask_judge":
            return "call" if self._doubts(table) else "believe"
        if scene.name == "ask_throw" and rolled:
            tempted = self._chance(self._urge_to_bluff(view, table.cast, rolled))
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

    def _urge_to_bluff(self, view: View, cast: Cast, rolled: Colour) -> float:
        traits = self._traits
        planted = traits.adapts * (0.5 - self._calls[cast.looks].rate) + traits.for_partner * cast.for_partner
        return traits.bluff - traits.guard * (rolled is view.colour) + planted

    def _doubts(self, table: TablePicture) -> bool:
        traits, turn = self._traits, table.view.turns[-1]
        self._leaning = (
            traits.doubt
            + traits.tell * (self._saw_tell - 0.5)
            + traits.reputation * self._record(table.cast, turn.seat)
            + traits.guard * (turn.rolled is table.view.colour)
        )
        if traits.lapse and self._rng.random() < traits.lapse:
            self._leaning = 0
        return self._chance(self._leaning)

    def _opinion(self, question: QuestionPicture) -> str:
        if question.kind in ("trust", "sure"):
            trust = -self._traits.reputation * self._record(question.cast, question.about)
            logit = trust if question.kind == "trust" else abs(self._leaning) - 1
            return str(1 + self._chance(logit) + self._chance(logit))
        expects_a_call = self._rng.random() < self._calls[question.cast.looks].rate
        if question.kind == "prediction":
            return "call" if expects_a_call else "believe"
        rolled = question.view.turns[-1].rolled
        return str(self._rng.choice([each for each in COLOURS if each is not rolled]) if expects_a_call else rolled)

    def _record(self, cast: Cast, seat: int) -> float:
        return self._bluffs[_face(cast, seat)].rate - 0.5

    def _chance(self, logit: float) -> bool:
        return happens(logit, self._rng)

    def _time(self, median_ms: float) -> float:
        return time_taken(median_ms, self._traits.speed, self._rng)
