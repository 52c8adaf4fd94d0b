"""What makes one simulated child play Witches' Soup as they do. The figures are assumptions, not findings."""

import math
from dataclasses import dataclass, replace
from random import Random

from fextask.play.simulated import SPEED_SD, VARIED_AGES, Background, chance_of

_MEANS_AND_SDS = {"bluff": (-1, 1), "doubt": (-1, 0.7), "tell": (1.5, 1.5), "reputation": (1, 1), "guard": (1, 1)}
_GROW_WITH_AGE = ("bluff", "tell", "reputation", "guard")
WITH_AGE = 0.4  # their correlation with it
LAPSING, LAPSING_PER_YEAR, LAPSING_SD = -3.0, -0.3, 0.5  # log-odds, at seven; the background's shared part is added
LEARNING, LEARNING_SD = -1.4, 0.7  # log-odds, which give rates from about .06 to .5
SLOWER_PER_YEAR = 1.08  # under seven


@dataclass(frozen=True)
class SoupTraits:
    """Log-odds. The defaults are a naive child, who bluffs and calls now and then whatever there is to see."""

    bluff: float = -1.0
    doubt: float = -1.0
    tell: float = 0.0  # added to doubt with a tell, and taken from it without, half each
    reputation: float = 0.0  # times how often they believe that this witch bluffs, less a half
    guard: float = 0.0  # added to doubt, and taken from bluff, when the child's own cauldron is rolled
    speed: float = 0.0
    lapse: float = 0.0  # the share of throws that they judge by a toss of a coin
    # How far each mushroom that is shown moves their belief in a witch. Without it, they count perfectly.
    learning: float | None = None
    # What a test or a benchmark can plant.
    adapts: float = 0.0  # added to bluff, times a half less how often the table has called their throws
    for_partner: float = 0.0  # added to bluff when they cook for the partner

    @classmethod
    def draw(cls, rng: Random) -> "SoupTraits":
        habits = {name: rng.gauss(*spread) for name, spread in _MEANS_AND_SDS.items()}
        return replace(cls(), **habits, speed=rng.gauss(0, SPEED_SD))

    @classmethod
    def varied(cls, background: Background, rng: Random) -> "SoupTraits":
        """As widely spread as the plain children, with part of that spread due to age."""
        plain = cls.draw(rng)
        own = Random(repr(plain))  # so that the other tasks' traits, which `rng` gives next, do not depend on these
        youngest, oldest = VARIED_AGES
        age = (background.age - (youngest + oldest) / 2) * math.sqrt(12) / (oldest - youngest)  # in SDs
        grown = {}
        for name in _GROW_WITH_AGE:
            mean, sd = _MEANS_AND_SDS[name]
            grown[name] = mean + (getattr(plain, name) - mean) * math.sqrt(1 - WITH_AGE**2) + sd * WITH_AGE * age
        lapsing = own.gauss(LAPSING + LAPSING_PER_YEAR * (background.age - 7) + background.shared, LAPSING_SD)
        return replace(
            plain,
            **grown,
            speed=plain.speed + math.log(SLOWER_PER_YEAR) * max(7 - background.age, 0),
            lapse=chance_of(lapsing),
            learning=chance_of(own.gauss(LEARNING, LEARNING_SD)),
        )

    def shifted(self, logit: float) -> "SoupTraits":
        """Good days and learning change slips, and these are habits."""
        return self
