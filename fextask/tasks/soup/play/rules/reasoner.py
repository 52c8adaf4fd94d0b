"""The witch who reasons. She weighs what may follow each choice by her beliefs, and takes the best prospect."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from math import exp
from random import Random
from typing import TypeVar

from fextask.tasks.soup.play.rules.beliefs import SLOTS, Beliefs, beliefs
from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, held
from fextask.tasks.soup.play.rules.view import View

LEAD = 1.8  # log odds of winning for each point of lead
RACE = 0.6  # log odds of finishing first for each mushroom fewer
OWN = 1.2  # points for holding her own colour when the die shows it: one gained, and a forced bluff spared
VARIETY = 0.05  # points for each colour in hand, which spares her forced bluffs

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class Reasoner:
    def swap(self, view: View, rng: Random) -> tuple[Colour, int] | None:
        now, mushrooms = _Position.of(view), held(view.hand)
        rolling = sum(max(now.throwing(colour, rolled) for colour in mushrooms) for rolled in COLOURS) / len(COLOURS)
        offers = [(colour, seat) for colour in mushrooms for seat in now.beliefs.others]
        offer = _best(offers, lambda each: now.swapping(*each), rng)
        return offer if now.swapping(*offer) > rolling else None

    def throw(self, view: View, rng: Random) -> Colour:
        now, rolled = _Position.of(view), view.turns[-1].rolled
        assert rolled
        return _best(held(view.hand), lambda colour: now.throwing(colour, rolled), rng)

    def calls(self, view: View, rng: Random) -> bool:
        now, turn = _Position.of(view), view.turns[-1]
        assert turn.rolled
        bluff = now.beliefs.bluffing(turn)
        honest, spoilt = now.dropping(turn.rolled, 1), now.dropping(turn.rolled, -1)
        caught = now.passing(None, turn.seat)

        def after_call(caller: int) -> float:
            wrong = honest.passing(turn.seat, caller) if view.hand_sizes[turn.seat - 1] else honest
            return bluff * caught.passing(caller, turn.seat).prospect() + (1 - bluff) * wrong.prospect()

        unchallenged = bluff * spoilt.prospect() + (1 - bluff) * honest.prospect()
        return after_call(now.seat) > now.awaiting_calls(turn.seat, turn.rolled, after_call, unchallenged)

    def give(self, view: View, rng: Random) -> Colour:
        now = _Position.of(view)
        return _best(held(view.hand), lambda colour: now.without(colour).hand_worth(), rng)

    def salt(self, view: View, rng: Random) -> Colour:
        now = _Position.of(view)
        rivals = [colour for colour in COLOURS if colour is not view.colour]
        return _best(rivals, lambda colour: now.owned(colour.slot) * exp(LEAD * now.soups[colour.slot]), rng)


def _best(choices: Iterable[Choice], worth: Callable[[Choice], float], rng: Random) -> Choice:
    return max(choices, key=lambda choice: (round(worth(choice), 9), rng.random()))


@dataclass(frozen=True)
class _Position:
    """The table as she believes it to be, or as it would be after a move."""

    seat: int
    own: int  # her colour's slot
    beliefs: Beliefs
    soups: list[float]
    sizes: dict[int, int]
    hand: list[float]

    @classmethod
    def of(cls, view: View) -> "_Position":
        assert view.seat and view.colour
        believed = beliefs(view)
        sizes = dict(enumerate(view.hand_sizes, 1))
        return cls(view.seat, view.colour.slot, believed, believed.soups, sizes, list(view.hand))

    def owned(self, slot: int) -> float:
        return sum(player.owns[slot] for player in self.beliefs.others.values())

    def hand_worth(self) -> float:
        """In points. Her own colour counts only as far as the game may last for the die to show it."""
        rolled = 1 - 0.75 ** min(self.sizes.values())
        own = rolled * min(1, self.hand[self.own]) + rolled**3 * min(1, max(0, self.hand[self.own] - 1))
        return OWN * own + VARIETY * (1 - 0.75 ** self.sizes[self.seat]) * sum(min(1, count) for count in self.hand)

    def prospect(self) -> float:
        """A rough chance of winning, over who may finish first and so place the potion and the salt."""
        over = 0 in self.sizes.values()
        race = {seat: float(size == 0) if over else exp(-RACE * size) for seat, size in self.sizes.items()}
        soup = self.soups[self.own] + (0 if over else self.hand_worth())
        owned = [self.owned(slot) for slot in SLOTS]
        odds = [chance * exp(LEAD * points) for chance, points in zip(owned, self.soups, strict=True)]
        point, chance = exp(LEAD), 0.0
        for finisher, weight in race.items():
            if finisher == self.seat:
                mine, theirs = exp(LEAD * (soup + 1)), sum(odds) - max(odds) * (1 - 1 / point)
            else:  # their salt may land anywhere
                owns = self.beliefs.others[finisher].owns
                potion = (point - 1) * sum(owns[slot] * exp(LEAD * self.soups[slot]) for slot in SLOTS)
                mine, theirs = exp(LEAD * (soup - 1 / 3)), sum(odds) + potion
            chance += weight * (1 + mine) / (len(race) + mine + theirs)  # 1 each for the floor of no points
        return chance / sum(race.values())

    def throwing(self, colour: Colour, rolled: Colour) -> float:
        dropped = self.without(colour).dropping(rolled, 1 if colour is rolled else -1)

        def after_call(caller: int) -> float:
            if colour is not rolled:
                return self.passing(caller, self.seat).prospect()
            return (dropped.passing(self.seat, caller) if dropped.sizes[self.seat] else dropped).prospect()

        return self.awaiting_calls(self.seat, rolled, after_call, dropped.prospect())

    def swapping(self, colour: Colour, partner: int) -> float:
        return self.passing(partner, self.seat).without(colour).passing(None, partner).prospect()

    def awaiting_calls(self, thrower: int, rolled: Colour, called: Callable[[int], float], uncalled: float) -> float:
        """Her prospect when the others answer a throw in turn."""
        silent, prospect = 1.0, 0.0
        for seat in sorted(self.beliefs.others.keys() - {thrower}, key=lambda seat: (seat - thrower) % len(self.sizes)):
            calls = self.beliefs.others[seat].calls[rolled.slot]
            prospect += silent * calls * called(seat)
            silent *= 1 - calls
        return prospect + silent * uncalled

    def dropping(self, cauldron: Colour, points: int) -> "_Position":
        return replace(self, soups=_plus(self.soups, cauldron.slot, points))

    def without(self, colour: Colour) -> "_Position":
        sizes = self.sizes | {self.seat: self.sizes[self.seat] - 1}
        return replace(self, sizes=sizes, hand=_plus(self.hand, colour.slot, -1))

    def passing(self, giver: int | None, receiver: int) -> "_Position":
        """One mushroom changes hands, or with no giver comes off the spoon."""
        sizes, hand = self.sizes | {receiver: self.sizes[receiver] + 1}, self.hand
        if giver:
            sizes[giver] -= 1
        if giver == self.seat:
            spare = max(SLOTS, key=lambda slot: (hand[slot] > 0, slot != self.own, hand[slot]))
            hand = _plus(hand, spare, -1)
        elif giver and receiver == self.seat:
            theirs = self.beliefs.others[giver].hand
            hand = [have + count / max(1, sum(theirs)) for have, count in zip(hand, theirs, strict=True)]
        return replace(self, sizes=sizes, hand=hand)


def _plus(counts: list[float], slot: int, change: int) -> list[float]:
    return [*counts[:slot], counts[slot] + change, *counts[slot + 1 :]]
