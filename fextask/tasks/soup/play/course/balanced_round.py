"""A game in which the witches' throws are balanced for judging.

It is played by the rules, with real hands. What is arranged is the deal, the witches' dice and what they throw. The
child's own die is balanced as usual, and their choices are free.
"""

import math
from collections import Counter
from collections.abc import Mapping
from random import Random

from fextask.play.protocol.chance import shuffled
from fextask.tasks.soup.play.course.arranging import PlannedThrow
from fextask.tasks.soup.play.course.round import Round
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.turns import COLOURS, EACH_COLOUR, Colour, Counts, Deal, held

CHILD = 1
_LAST_GAME_UP_TO = 5  # rounds, which a game seldom falls short of


class BalancedRound(Round):
    """`to_come` has each witch's remaining throws, by seat. They are taken from it as they are played."""

    def __init__(
        self, sitting: Sitting, block: int, seed: int, number: int, to_come: Mapping[int, list[PlannedThrow]]
    ) -> None:
        self._to_come = to_come
        self._now: PlannedThrow | None = None
        super().__init__(sitting, block, 1, seed, number)

    def _facts_of_tell(self, seat: int) -> dict[str, object]:
        """`tell_validity` is not what decides her tell here."""
        return super()._facts_of_tell(seat) | {"tell_validity": None}

    def _deal(self, seats: int, rng: Random) -> Deal:
        """The child starts, unless the last game ended part-way round the table. Each witch is then judged equally."""
        owners = tuple(rng.sample(COLOURS, seats))
        left = {seat: len(throws) for seat, throws in self._to_come.items()}
        starter = CHILD if len(set(left.values())) == 1 else max(left, key=left.__getitem__)
        rounds, limit = max(left.values()), self.sitting.turn_limit
        if _LAST_GAME_UP_TO < rounds <= 2 * _LAST_GAME_UP_TO:  # share them out, so that the last game is no stub
            limit = min(limit, seats * math.ceil(rounds / 2))
        return Deal(owners, self._hands(owners[0], seats, rng), starter, turn_limit=limit)

    def _hands(self, own: Colour, seats: int, rng: Random) -> tuple[Counts, ...]:
        """The child's is even. The rest of their colour goes to the witches who are soonest to throw it honestly."""
        size = EACH_COLOUR * len(COLOURS) // seats
        others = shuffled([colour for colour in COLOURS if colour is not own], rng)
        hands = {seat: Counter[Colour]() for seat in range(1, seats + 1)}
        hands[CHILD].update(([*others, own] * EACH_COLOUR)[:size])
        needs = sorted(
            (turn, seat)
            for seat, throws in self._to_come.items()
            for turn, throw in enumerate(throws)
            if throw.at_stake and not throw.bluff
        )
        takers = [seat for _, seat in needs] + list(self._to_come) * EACH_COLOUR
        for seat in takers[: EACH_COLOUR - hands[CHILD][own]]:
            hands[seat][own] += 1
        pile = [colour for lap in range(EACH_COLOUR) for colour in others if lap >= hands[CHILD][colour]]
        for seat in self._to_come:
            while hands[seat].total() < size:
                hands[seat][pile.pop()] += 1
        return tuple(tuple(hand[colour] for colour in COLOURS) for hand in hands.values())

    def _cannot_go_on(self) -> bool:
        """The game ends early when a witch has no throw left that her hand allows."""
        seat = self.game.actor
        assert seat
        return not any(self._to_come.values()) if seat == CHILD else self._next_throw(seat) is None

    def _next_throw(self, seat: int) -> PlannedThrow | None:
        return next((throw for throw in self._to_come[seat] if self._dice_for(seat, throw)), None)

    def _dice_for(self, seat: int, throw: PlannedThrow) -> list[Colour]:
        """The colours that the die may show, for her to make this throw."""
        own, hand = self.game.deal.owners[CHILD - 1], set(held(self.game.hands[seat - 1]))
        colours = [colour for colour in COLOURS if (colour is own) == throw.at_stake]
        if not throw.bluff:
            return [colour for colour in colours if colour in hand]
        hers = self.game.deal.owners[seat - 1]  # which she would not spoil
        return [colour for colour in colours if colour is not hers and hand - {colour}]

    def _roll(self, seat: int) -> Colour:
        if seat == CHILD:
            return super()._roll(seat)
        self._now = self._next_throw(seat)
        assert self._now
        self._to_come[seat].remove(self._now)
        return self._rng("roll", seat).choice(self._dice_for(seat, self._now))

    def _witch_picks(self, seat: int, kind: str) -> Colour:
        """She parts with the child's colour last, since honest throws into their cauldron need it."""
        if kind == "salt":
            return super()._witch_picks(seat, kind)
        rolled, hand = self.game.turns[-1].rolled, self.game.hands[seat - 1]
        assert rolled
        if kind == "throw" and self._now and not self._now.bluff:
            return rolled
        own, rng = self.game.deal.owners[CHILD - 1], self._rng(kind, seat)
        spare = [colour for colour in held(hand) if kind == "give" or colour is not rolled]
        return max(spare, key=lambda colour: (colour is not own, hand[colour.slot], rng.random()))

    def _shows_tell(self, seat: int) -> bool:
        return seat != CHILD and self._now is not None and self._now.tell
