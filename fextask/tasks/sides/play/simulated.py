"""The simulated child of Sides. The figures are assumptions, set near published means for seven-year-olds."""

from dataclasses import dataclass, replace
from random import Random

from fextask.play.records import Press
from fextask.play.scene import Scene
from fextask.play.simulated import BUTTON_MS, SPEED_SD, Background, SimulatedChild, happens, tap, time_taken
from fextask.tasks.sides.play.course import RULES, other_side
from fextask.tasks.sides.play.screens import CREATURES, Clearing

SLIPS = {"same": -3.8, "opposite": -2.2, "mixed": -1.6}  # log-odds
MEDIAN_MS = {"same": 610, "opposite": 850, "mixed": 1160}
SLIPS_PER_YEAR, SPEED_PER_YEAR, OWN_SD, PLAIN_SD = -0.35, -0.13, 0.5, 0.85
SWITCH_SLIPS, SWITCH_TIME = 0.2, 1.05  # added to a switch, and taken from a repeat


@dataclass(frozen=True)
class SidesTraits:
    slipping: float = 0  # added to each log-odds
    speed: float = 0  # in log time

    @classmethod
    def draw(cls, rng: Random) -> "SidesTraits":
        return cls(rng.gauss(0, PLAIN_SD), rng.gauss(0, SPEED_SD))

    @classmethod
    def of(cls, background: Background, rng: Random) -> "SidesTraits":
        older = background.age - 7
        slipping = rng.gauss(SLIPS_PER_YEAR * older + background.shared, OWN_SD)
        return cls(slipping, rng.gauss(SPEED_PER_YEAR * older, SPEED_SD))

    def shifted(self, logit: float) -> "SidesTraits":
        return replace(self, slipping=self.slipping + logit)


class SidesChild:
    def __init__(self, traits: SidesTraits, rng: Random, seat: int | None = None) -> None:
        self._traits = traits
        self._rng = rng
        self._mixed = False
        self._last_rule: str | None = None

    def __call__(self, scene: Scene) -> list[Press]:
        if not scene.targets:
            return []
        if scene.name not in RULES:
            if scene.name == "go_on":  # it shows who is coming
                arts = {getattr(item, "art", "") for item in scene.items(0)}
                self._mixed = arts >= set(CREATURES.values())
            return [tap(scene, "go", BUTTON_MS)]
        assert isinstance(scene.picture, Clearing) and scene.picture.stimulus
        stimulus, traits = scene.picture.stimulus, self._traits
        kind = "mixed" if self._mixed else stimulus.rule
        switch = 0
        if self._mixed:
            switch = 1 if stimulus.rule != self._last_rule else -1
        self._last_rule = stimulus.rule
        slips = happens(SLIPS[kind] + traits.slipping + SWITCH_SLIPS * switch, self._rng)
        side = other_side(stimulus.answer) if slips else stimulus.answer
        return [tap(scene, side, time_taken(MEDIAN_MS[kind] * SWITCH_TIME**switch, traits.speed, self._rng))]


SIMULATED = SimulatedChild(SidesTraits.draw, typical=SidesTraits(-1), player=SidesChild, draw_varied=SidesTraits.of)
