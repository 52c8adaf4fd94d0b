"""The simulated children of Witches' Soup. They know nothing of the scoring, and see only the scenes."""

from fextask.play.simulated import SimulatedChild
from fextask.tasks.soup.play.simulated.child import SoupChild
from fextask.tasks.soup.play.simulated.traits import SoupTraits

__all__ = ["SIMULATED", "SoupChild", "SoupTraits"]

SIMULATED = SimulatedChild(draw=SoupTraits.draw, typical=SoupTraits(), player=SoupChild, draw_varied=SoupTraits.varied)
