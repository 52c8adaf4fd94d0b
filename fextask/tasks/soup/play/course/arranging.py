"""Throws that are arranged in advance: those that the child watches, and those that are balanced for judging."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from random import Random

from fextask.play.protocol.chance import evenly, shuffled
from fextask.tasks.soup.play.course.steps import OpenThrow
from fextask.tasks.soup.play.protocol.model import KINDS_OF_THROW, Witch
from fextask.tasks.soup.play.rules.turns import COLOURS


def open_throws(witches: dict[int, Witch], each: int, rng: Random) -> list[OpenThrow]:
    """The witches take turns. Every child sees the same numbers of bluffs and of tells, in another order."""
    by_witch = [_open_throws_of(seat, witch, each, rng) for seat, witch in witches.items()]
    return [throw for turns in zip(*by_witch, strict=True) for throw in turns]


def _open_throws_of(seat: int, witch: Witch, count: int, rng: Random) -> list[OpenThrow]:
    bluffs = witch.bluffs_in(count)
    kinds = []
    for bluffing, number in ((True, bluffs), (False, count - bluffs)):
        tells = round(number * (witch.tell_validity if bluffing else 1 - witch.tell_validity))
        kinds += [(bluffing, witch.tell != "none" and n < tells) for n in range(number)]
    throws = []
    for (bluffing, tell), rolled in zip(shuffled(kinds, rng), evenly(COLOURS, count, rng), strict=True):
        mushroom = rng.choice([colour for colour in COLOURS if colour is not rolled]) if bluffing else rolled
        throws.append(OpenThrow(seat, rolled, mushroom, tell))
    return throws


@dataclass(frozen=True)
class PlannedThrow:
    tell: bool
    at_stake: bool  # the die shows the child's colour
    bluff: bool


def balanced_throws(witch: Witch, count: int, rng: Random) -> list[PlannedThrow]:
    """Each four in a row have a tell or none, with the child's cauldron or another.

    Her bluffs go first to the throws with a tell. So a tell means as much as that balance and her record allow.
    """
    laps = count // KINDS_OF_THROW
    laps_in_turn = shuffled(range(laps), rng)
    stakes_in_turn = shuffled((True, False), rng)
    likeliest_first: Sequence[tuple[bool, int, bool]] = list(product((True, False), laps_in_turn, stakes_in_turn))
    bluffs = set(likeliest_first[: witch.bluffs_in(count)])
    return [
        PlannedThrow(tell, at_stake, (tell, lap, at_stake) in bluffs)
        for lap in range(laps)
        for tell, at_stake in shuffled(list(product((True, False), repeat=2)), rng)
    ]
