"""The simulated child of Span. The figures are assumptions, not findings."""

from bisect import bisect_right
from dataclasses import dataclass, replace
from random import Random

from fextask.play.records import Press
from fextask.play.scene import Scene
from fextask.play.simulated import BUTTON_MS, SPEED_SD, Background, SimulatedChild, happens, tap, time_taken
from fextask.tasks.span.play.screens import Lanterns

# The length that is right half of the time, forwards. Each further lantern costs one logit.
AGES, CAPACITIES = (5, 7, 9, 10), (3.5, 4.5, 5.0, 5.25)
BACKWARDS, PER_SHARED, OWN_SD, PLAIN_SD = -0.5, -0.8, 0.7, 0.9
FIRST_TAP_MS, TAP_MS = 1200, 750


def _capacity_at(age: float) -> float:
    """On a straight line between the two nearest of AGES, and level beyond them."""
    if age <= AGES[0]:
        return CAPACITIES[0]
    if age >= AGES[-1]:
        return CAPACITIES[-1]
    older = bisect_right(AGES, age)
    younger = older - 1
    per_year = (CAPACITIES[older] - CAPACITIES[younger]) / (AGES[older] - AGES[younger])
    return CAPACITIES[younger] + per_year * (age - AGES[younger])


@dataclass(frozen=True)
class SpanTraits:
    capacity: float = CAPACITIES[1]
    speed: float = 0  # in log time

    @classmethod
    def draw(cls, rng: Random) -> "SpanTraits":
        return cls(rng.gauss(CAPACITIES[1], PLAIN_SD), rng.gauss(0, SPEED_SD))

    @classmethod
    def of(cls, background: Background, rng: Random) -> "SpanTraits":
        usual = _capacity_at(background.age) + PER_SHARED * background.shared
        return cls(rng.gauss(usual, OWN_SD), rng.gauss(0, SPEED_SD))

    def shifted(self, logit: float) -> "SpanTraits":
        return replace(self, capacity=self.capacity - logit)


class SpanChild:
    def __init__(self, traits: SpanTraits, rng: Random, seat: int | None = None) -> None:
        self._traits = traits
        self._rng = rng
        self._seen: list[int] = []
        self._meant: list[int] = []

    def __call__(self, scene: Scene) -> list[Press]:
        picture = scene.picture
        if not isinstance(picture, Lanterns):
            return [tap(scene, "go", BUTTON_MS)] if scene.targets else []
        if scene.name == "ready":
            self._seen, self._meant = [], []
        elif scene.name == "light":
            self._seen += picture.lit
        elif scene.name == "recall":
            self._meant = self._meant or self._recalled(picture.direction == "backward")
            after_ms = time_taken(TAP_MS if picture.lit else FIRST_TAP_MS, self._traits.speed, self._rng)
            return [tap(scene, f"lantern:{self._meant[len(picture.lit)]}", after_ms)]
        return []

    def _recalled(self, backwards: bool) -> list[int]:
        """A slip swaps two neighbours."""
        order = self._seen[:: -1 if backwards else 1]
        if happens(len(order) - self._traits.capacity - BACKWARDS * backwards, self._rng):
            n = self._rng.randrange(len(order) - 1)
            order[n], order[n + 1] = order[n + 1], order[n]
        return order


SIMULATED = SimulatedChild(SpanTraits.draw, typical=SpanTraits(), player=SpanChild, draw_varied=SpanTraits.of)
