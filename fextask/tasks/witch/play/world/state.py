"""One child's world, as it is carried from session to session.

It only ever grows. So the worlds of a laptop and of a tablet that have not heard of each other can be joined, and
nothing is lost. What was built in both is paid for once.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Self

from fextask.play import journey
from fextask.play.log import State
from fextask.tasks.witch.play.world.catalogue import (
    BY_NAME,
    COMPANIONS,
    GARDEN,
    PLACES,
    PRICE,
    THINGS,
    Place,
    Thing,
)

KEY = "world"
ON_OFFER = 3
POTIONS_IN_A_BOTTLE = 11  # a bottle on the shelf stood for a block of this many trials


@dataclass(frozen=True)
class World:
    companion: str | None = None
    built: frozenset[Thing] = frozenset()
    earned: int = 0  # potions, including those that are spent
    pages_told: int = 0

    @classmethod
    def of(cls, state: State) -> Self:
        if KEY not in state:
            return cls.from_shelf(state.get("shelf", 0))
        stored = state[KEY]
        bits = int(stored["built"], 16)
        built = frozenset(thing for number, thing in enumerate(THINGS) if bits >> number & 1)
        companion = stored["companion"] if stored["companion"] in COMPANIONS else None
        return cls(companion, built, stored["earned"], stored["pages_told"])

    @classmethod
    def from_shelf(cls, bottles: int) -> Self:
        """For a child who trained with `shelf` and `journey`. Their friends move in, with any crowns."""
        treats = [*journey.FRIENDS, *(f"crown_{friend}" for friend in journey.FRIENDS)][: journey.treats_at(bottles)]
        return cls(built=frozenset(BY_NAME[name] for name in treats), earned=bottles * POTIONS_IN_A_BOTTLE)

    def as_state(self) -> dict[str, Any]:
        """The things are bits, because a whole ticket must fit a QR code."""
        bits = sum(1 << number for number, thing in enumerate(THINGS) if thing in self.built)
        plain = {"companion": self.companion, "built": f"{bits:x}", "earned": self.earned}
        return {KEY: plain | {"pages_told": self.pages_told}}

    @property
    def potions(self) -> int:
        """Those that are left to spend."""
        return self.earned - PRICE * len(self.built)

    def things_in(self, place: Place) -> list[Thing]:
        return [thing for thing in THINGS if thing in self.built and thing.place is place]

    @property
    def places(self) -> list[Place]:
        """Those that the child can visit."""
        return [place for place in PLACES if place is GARDEN or self.things_in(place)]

    @property
    def friends(self) -> list[str]:
        return [thing.art for thing in THINGS if thing in self.built and thing.kind == "friend"]

    def offers(self) -> list[Thing]:
        """From the first place that is not finished. They take turns, so that chance plays no part."""
        pool: list[Thing] = []
        missing = (thing for thing in THINGS if thing not in self.built)
        for _, things in groupby(missing, key=lambda thing: thing.kind == "crown" or thing.place):
            if len(pool) < ON_OFFER:
                pool += things
        if len(pool) <= ON_OFFER:
            return pool
        first = (ON_OFFER - 1) * len(self.built) % len(pool)
        return (pool * 2)[first : first + ON_OFFER]


def gathered(state: State, sessions: Sequence[tuple[State, State]]) -> State:
    """`state`, with all that was earned and built in these sessions. Each is its starting and its final state."""
    states = [state, *(end for _, end in sessions)]
    bottles = sum(end.get("shelf", 0) - start.get("shelf", 0) for start, end in sessions)
    worlds = [World.from_shelf(bottles), *map(World.of, states)]
    built = frozenset().union(*(each.built for each in worlds))
    added_up = worlds[0].earned + sum(_earned_in(start, end) for start, end in sessions)
    world = World(
        companion=next((each.companion for each in worlds if each.companion), None),
        built=built,
        # Adding up falls short where some of the sessions are not here.
        earned=max(added_up, PRICE * len(built), *(each.earned for each in worlds)),
        pages_told=max(each.pages_told for each in worlds),
    )
    return state if world == World() else {**state, **world.as_state()}


def _earned_in(start: State, end: State) -> int:
    return World.of(end).earned - World.of(start).earned if KEY in end else 0
