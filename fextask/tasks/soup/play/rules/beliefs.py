"""What a seat can infer from its view: who holds what, whose cauldron is whose, and how each player behaves.

Lists by colour are in the order of `COLOURS`.
"""

from dataclasses import dataclass
from itertools import permutations
from math import prod

from fextask.tasks.soup.play.rules.turns import COLOURS, EACH_COLOUR, Colour, Turn
from fextask.tasks.soup.play.rules.view import View

SLOTS = range(len(COLOURS))
HONESTY = 0.6  # for counting, the share of unseen throws that are taken to be what they claim

# Priors: characters that are equally likely before play, each a rate at others' cauldrons and at one's own.
Characters = tuple[tuple[float, float], ...]
BLUFFERS: Characters = ((0.03, 0.01), (0.1, 0.01), (0.25, 0.02), (0.6, 0.02), (0.95, 0.02), (0.65, 0.65))
CALLERS: Characters = ((0.04, 0.08), (0.12, 0.25), (0.15, 0.7), (0.3, 0.45), (0.5, 0.55), (0.55, 0.85), (0.93, 0.97))

# The cauldron, whether the player bluffed (or called) there, and the chance that they had no choice.
Evidence = list[tuple[int, bool, float]]


@dataclass(frozen=True)
class Rival:
    hand: list[float]  # expected mushrooms of each colour
    owns: list[float]  # the chance of owning each cauldron
    bluffs: list[float]  # the chance of a voluntary bluff into each cauldron
    calls: list[float]  # the chance of a call on a throw into each cauldron


@dataclass(frozen=True)
class Beliefs:
    others: dict[int, Rival]
    soups: list[float]  # each cauldron's expected matching mushrooms less the rest
    forced: float  # the chance that the throw on the spoon, if it is another's, was forced

    def bluffing(self, turn: Turn) -> float:
        """The chance that another's throw, now on the spoon, is a bluff."""
        assert turn.rolled
        return self.forced + (1 - self.forced) * self.others[turn.seat].bluffs[turn.rolled.slot]


class _Count:
    """Follows the mushrooms turn by turn: those known to be in each hand, and those that could be anywhere."""

    def __init__(self, view: View) -> None:
        self.me = view.seat
        self.known = {seat: [0.0] * len(COLOURS) for seat in _others(view)}
        self.loose = [float(EACH_COLOUR - count) for count in _dealt(view)]

    def lacks(self, seat: int, size: int, slot: int) -> float:
        """The chance that a hand of this size has none of a colour."""
        known, loose = self.known[seat], sum(self.loose)
        rest = loose - self.loose[slot]
        missed = prod(max(0, rest - n) / max(1, loose - n) for n in range(round(size - sum(known))))
        return max(0, 1 - known[slot]) * missed

    def hand(self, seat: int, size: int) -> list[float]:
        share = max(0, size - sum(self.known[seat])) / max(1, sum(self.loose))
        return [known + share * loose for known, loose in zip(self.known[seat], self.loose, strict=True)]

    def follow(self, turn: Turn, forced: float, sizes: dict[int, int]) -> None:
        if turn.rolled and turn.dropped and turn.mushroom is None:
            honest = HONESTY * (1 - forced)
            guess = [honest if colour is turn.rolled else (1 - honest) / 3 for colour in COLOURS]
            self._take(turn.seat, guess)
        elif turn.mushroom:  # a caught bluff goes back to its thrower
            self._move(turn.seat, None if turn.dropped else turn.partner or turn.seat, turn.mushroom)
        if turn.giver and turn.gift:
            self._move(turn.giver, turn.receiver, turn.gift)
        elif turn.giver and self.me not in (turn.giver, turn.receiver):
            self._blur(turn.giver, sizes[turn.giver])
            if turn.partner:
                self._blur(turn.seat, sizes[turn.seat])

    def _move(self, giver: int, receiver: int | None, mushroom: Colour) -> None:
        self._take(giver, [float(colour is mushroom) for colour in COLOURS])
        if receiver in self.known:
            self.known[receiver][mushroom.slot] += 1

    def _take(self, seat: int, mushroom: list[float]) -> None:
        if known := self.known.get(seat):
            for slot, part in enumerate(mushroom):
                self.loose[slot] = max(0, self.loose[slot] - max(0, part - known[slot]))
                known[slot] = max(0, known[slot] - part)

    def _blur(self, seat: int, size: int) -> None:
        """Any of this hand's mushrooms may be the one that it gave away unseen."""
        for slot in SLOTS:
            lost = self.known[seat][slot] / max(1, size)
            self.known[seat][slot] -= lost
            self.loose[slot] += lost


def beliefs(view: View) -> Beliefs:
    assert view.seat and view.colour
    players, others = len(view.hand_sizes), _others(view)
    count = _Count(view)
    sizes = dict.fromkeys(range(1, players + 1), EACH_COLOUR * len(COLOURS) // players)
    throws: dict[int, Evidence] = {seat: [] for seat in others}
    answers: dict[int, Evidence] = {seat: [] for seat in sizes}
    unseen, soups, forced = [], [0.0] * len(COLOURS), 0.0
    for turn in view.turns:
        if turn.rolled:
            slot, honest = turn.rolled.slot, turn.mushroom is turn.rolled
            forced = count.lacks(turn.seat, turn.hand_size, slot) if turn.seat in others else 0.0
            if not (turn.dropped or turn.caller):
                break  # still on the spoon
            for seat in _answered(turn, players):
                answers[seat].append((slot, seat == turn.caller, 0.0))
            if turn.caller and turn.seat in others:
                throws[turn.seat].append((slot, not honest, min(forced, 0.95)))  # her count may be wrong
            if turn.mushroom is None:
                unseen.append((turn.seat, slot, forced))
            elif turn.dropped:
                soups[slot] += 1 if honest else -1
            sizes[turn.seat] -= turn.dropped
        count.follow(turn, forced, sizes)
        if turn.rolled and turn.giver and turn.receiver:
            sizes[turn.giver] -= 1
            sizes[turn.receiver] += 1

    free = [slot for slot in SLOTS if slot != view.colour.slot]
    bluffers = {seat: {own: _fit(BLUFFERS, throws[seat], own) for own in free} for seat in others}
    callers = {seat: {own: _fit(CALLERS, answers[seat], own) for own in free} for seat in others}
    owns = _owners({seat: {own: bluffers[seat][own][0] * callers[seat][own][0] for own in free} for seat in others})
    table = {
        seat: Rival(
            count.hand(seat, view.hand_sizes[seat - 1]),
            owns[seat],
            _rates(bluffers[seat], owns[seat]),
            _rates(callers[seat], owns[seat]),
        )
        for seat in others
    }
    for seat, slot, no_choice in unseen:
        soups[slot] += 2 * (1 - no_choice) * (1 - table[seat].bluffs[slot]) - 1
    return Beliefs(table, soups, forced)


def _others(view: View) -> list[int]:
    return [seat for seat in range(1, len(view.hand_sizes) + 1) if seat != view.seat]


def _dealt(view: View) -> list[int]:
    """The seat's first hand, worked back from all that it has thrown, given and been given."""
    hand = list(view.hand)
    for turn in view.turns:
        if turn.mushroom and turn.seat == view.seat and (turn.dropped or not turn.caller):
            hand[turn.mushroom.slot] += 1
        if turn.mushroom and turn.partner == view.seat:
            hand[turn.mushroom.slot] -= 1
        if turn.gift:
            hand[turn.gift.slot] += 1 if turn.giver == view.seat else -1
    return hand


def _answered(turn: Turn, players: int) -> list[int]:
    """A call hides the answers of those who sit after the caller."""
    seats = [(turn.seat + n - 1) % players + 1 for n in range(1, players)]
    return seats[: seats.index(turn.caller) + 1] if turn.caller else seats


def _fit(characters: Characters, evidence: Evidence, own: int) -> tuple[float, float, float]:
    """If a player owns this cauldron: the likelihood of what they did, and their mean rates elsewhere and there."""
    total = away = home = 0.0
    for elsewhere, there in characters:
        weight = 1.0
        for slot, did, forced in evidence:
            refrains = (1 - forced) * (1 - (there if slot == own else elsewhere))
            weight *= 1 - refrains if did else refrains
        weight += 1e-40  # so that a very long game cannot underflow
        total, away, home = total + weight, away + weight * elsewhere, home + weight * there
    return total, away / total, home / total


def _owners(likelihoods: dict[int, dict[int, float]]) -> dict[int, list[float]]:
    """Weighs every way of sharing out the cauldrons, as no two players own the same."""
    owns = {seat: [0.0] * len(COLOURS) for seat in likelihoods}
    for slots in permutations(next(iter(likelihoods.values())), len(owns)):
        sharing = list(zip(owns, slots, strict=True))
        weight = prod(likelihoods[seat][slot] for seat, slot in sharing)
        for seat, slot in sharing:
            owns[seat][slot] += weight
    return {seat: [weight / sum(weights) for weight in weights] for seat, weights in owns.items()}


def _rates(fits: dict[int, tuple[float, float, float]], owns: list[float]) -> list[float]:
    return [sum(owns[own] * (home if own == slot else away) for own, (_, away, home) in fits.items()) for slot in SLOTS]
