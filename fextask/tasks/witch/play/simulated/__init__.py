"""The simulated children of Clumsy Witch. They know nothing of the scoring, and see only the scenes."""

from random import Random

from fextask.play.simulated import Player, SimulatedChild
from fextask.tasks.witch.play.simulated.plain import MEAN_LOGIT, PROCESSES, WitchChild, WitchTraits
from fextask.tasks.witch.play.simulated.varied import VariedChild, VariedTraits


def _player(traits: WitchTraits, rng: Random, seat: int) -> Player:
    if isinstance(traits, VariedTraits):
        return VariedChild(traits, rng, seat)
    return WitchChild(traits, rng, seat)


SIMULATED = SimulatedChild(
    draw=WitchTraits.draw,
    typical=WitchTraits(dict.fromkeys(PROCESSES, MEAN_LOGIT - 1)),
    player=_player,
    draw_varied=VariedTraits.of,
)
