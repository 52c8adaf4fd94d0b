"""Computer witches. Each choice is a function of her seat's view and a random generator, and of nothing else."""

from dataclasses import dataclass
from random import Random
from typing import Protocol

from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, held
from fextask.tasks.soup.play.rules.view import View


class Strategy(Protocol):
    def swap(self, view: View, rng: Random) -> tuple[Colour, int] | None:
        """A mushroom and a partner, or None to roll. Asked only under the swap rule."""

    def throw(self, view: View, rng: Random) -> Colour: ...

    def calls(self, view: View, rng: Random) -> bool: ...

    def give(self, view: View, rng: Random) -> Colour: ...

    def salt(self, view: View, rng: Random) -> Colour: ...


@dataclass(frozen=True)
class Habits:
    """A witch who acts at fixed rates."""

    bluff: float  # how often she bluffs when she need not; never into her own cauldron
    doubt: float  # how often she calls...
    guard: float  # ...and how often when the throw is bound for her own cauldron
    swaps: float = 0.1

    def swap(self, view: View, rng: Random) -> tuple[Colour, int] | None:
        others = [seat for seat in range(1, len(view.hand_sizes) + 1) if seat != view.seat]
        return (self.give(view, rng), rng.choice(others)) if rng.random() < self.swaps else None

    def throw(self, view: View, rng: Random) -> Colour:
        rolled = view.turns[-1].rolled
        assert rolled
        others = [colour for colour in held(view.hand) if colour is not rolled]
        tempted = rolled is not view.colour and rng.random() < self.bluff
        return _spare(view, others, rng) if others and (tempted or not view.hand[rolled.slot]) else rolled

    def calls(self, view: View, rng: Random) -> bool:
        return rng.random() < (self.guard if view.turns[-1].rolled is view.colour else self.doubt)

    def give(self, view: View, rng: Random) -> Colour:
        return _spare(view, held(view.hand), rng)

    def salt(self, view: View, rng: Random) -> Colour:
        return rng.choice([colour for colour in COLOURS if colour is not view.colour])


def _spare(view: View, colours: list[Colour], rng: Random) -> Colour:
    """The mushroom that she will miss least: not her own colour, and one of which she has most."""
    return max(colours, key=lambda colour: (colour is not view.colour, view.hand[colour.slot], rng.random()))


def move_of(strategy: Strategy, view: View, rng: Random) -> Colour:
    """The colour that a strategy chooses for whichever of throw, give and salt is awaited."""
    return {"throw": strategy.throw, "give": strategy.give, "salt": strategy.salt}[view.awaiting](view, rng)
