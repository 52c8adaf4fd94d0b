"""The picture and the code with which a child signs in."""

from collections import Counter
from collections.abc import Collection
from random import SystemRandom

from fextask.stages.browser.ticket import ANIMALS, CODE_LENGTH, CODE_PICTURES, COLOURS, SignIn


def least_used(taken: Collection[SignIn]) -> SignIn:
    """Every animal is given before any is repeated, and then in another colour. The code is random."""
    animals = Counter(each.animal for each in taken)
    colours = Counter(each.colour for each in taken)
    pictures = Counter((each.animal, each.colour) for each in taken)
    animal = min(ANIMALS, key=lambda each: animals[each])
    colour = min(COLOURS, key=lambda each: (pictures[animal, each], colours[each]))
    return SignIn(animal=animal, colour=colour, code=tuple(SystemRandom().sample(CODE_PICTURES, CODE_LENGTH)))
