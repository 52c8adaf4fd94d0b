"""Deals and dice: fair ones for play, and balanced ones that give every child like chances."""

from collections.abc import Iterator
from random import Random

from fextask.play.protocol.chance import shuffled
from fextask.tasks.soup.play.rules.turns import COLOURS, EACH_COLOUR, Colour, Counts


def fair_deal(players: int, rng: Random) -> tuple[tuple[Colour, ...], tuple[Counts, ...]]:
    """Each seat's secret colour, and its hand."""
    return tuple(rng.sample(COLOURS, players)), _hands(shuffled(COLOURS * EACH_COLOUR, rng), players)


def balanced_deal(players: int, game: int, rng: Random) -> tuple[tuple[Colour, ...], tuple[Counts, ...]]:
    """Every hand as even as it can be. With four seats each holds two of its own colour and one, game by game."""
    colours = shuffled(COLOURS, rng)
    hands = _hands([colour for colour in colours for _ in range(EACH_COLOUR)], players)
    # Dealt in this order, seats 1 and 2 hold two of the first and third colours, and seats 3 and 4 of the others.
    owners = [colours[n] for n in ((0, 2, 1, 3) if game % 2 else (1, 3, 0, 2))]
    return tuple(owners[:players]), hands


def _hands(pile: list[Colour], players: int) -> tuple[Counts, ...]:
    return tuple(tuple(pile[seat::players].count(colour) for colour in COLOURS) for seat in range(players))


def die(balanced: bool, rng: Random) -> Iterator[Colour]:
    """One seat's rolls. A balanced die shows each colour once in every four."""
    while True:
        yield from shuffled(COLOURS, rng) if balanced else [rng.choice(COLOURS)]
