"""The rules of Witches' Soup. Chance moves like a player, so a game is its deal and its list of actions.

Seats count from 1. A hand or a cauldron is a count of each colour, in the order of `COLOURS`.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any, NamedTuple

EACH_COLOUR = 6


class Colour(StrEnum):
    RED = "red"
    YELLOW = "yellow"
    GREEN = "green"
    BLUE = "blue"

    @property
    def slot(self) -> int:
        return COLOURS.index(self)


COLOURS = tuple(Colour)
Counts = tuple[int, ...]


class Bluff(StrEnum):
    NONE = "none"
    VOLUNTARY = "voluntary"
    FORCED = "forced"


class Awaiting(StrEnum):
    START = "start"  # a roll, or a swap
    THROW = "throw"
    CALL = "call"
    GIVE = "give"  # a penalty, or the other half of a swap
    SALT = "salt"
    NOTHING = "nothing"


class Action(NamedTuple):
    """roll, throw, give and salt take a colour; swap a colour and the partner; call the caller, or nobody.

    halt ends the game as the turn limit does, for a sitting that has run out of time. So does serve, once the
    witches have no arranged throw left to make.
    """

    kind: str
    colour: Colour | None = None
    seat: int | None = None

    @classmethod
    def from_plain(cls, plain: Iterable[Any]) -> "Action":
        kind, colour, seat = plain
        return cls(kind, colour and Colour(colour), seat)


@dataclass(frozen=True)
class Deal:
    owners: tuple[Colour, ...]  # each seat's secret colour
    hands: tuple[Counts, ...]
    starter: int = 1
    swap_rule: bool = False
    turn_limit: int = 60


@dataclass(frozen=True, slots=True)
class Turn:
    seat: int
    hand_size: int  # before the turn
    rolled: Colour | None = None  # None for a swap
    mushroom: Colour | None = None  # on the spoon, or offered in a swap
    bluff: Bluff | None = None
    caller: int | None = None
    dropped: bool = False
    partner: int | None = None
    giver: int | None = None  # who owes a penalty or a swap's return...
    receiver: int | None = None
    gift: Colour | None = None  # ...and what they gave


@dataclass(frozen=True, slots=True)
class Game:
    deal: Deal
    hands: tuple[Counts, ...]
    pots: tuple[Counts, ...]  # in the order of COLOURS
    awaiting: Awaiting = Awaiting.START
    turns: tuple[Turn, ...] = ()  # the last may be under way
    actions: tuple[Action, ...] = ()
    finisher: int | None = None  # stays None in a game that reached its limit
    salt: Colour | None = None

    @property
    def seats(self) -> range:
        return range(1, len(self.hands) + 1)

    @property
    def actor(self) -> int | None:
        """Who must act. While a call is awaited, anyone but the thrower may."""
        if self.awaiting is Awaiting.START:
            return (self.deal.starter - 1 + len(self.turns)) % len(self.hands) + 1
        if self.awaiting is Awaiting.THROW:
            return self.turns[-1].seat
        if self.awaiting is Awaiting.GIVE:
            return self.turns[-1].giver
        return self.finisher if self.awaiting is Awaiting.SALT else None

    def after(self, seat: int) -> list[int]:
        """The other seats, clockwise from this one."""
        return [(seat + n - 1) % len(self.hands) + 1 for n in range(1, len(self.hands))]


def start(deal: Deal) -> Game:
    players = len(deal.hands)
    fair = {sum(hand) for hand in deal.hands} == {EACH_COLOUR * len(COLOURS) // max(players, 1)}
    whole = all(sum(counts) == EACH_COLOUR for counts in zip(*deal.hands, strict=True))
    if not (2 <= players <= 4 and fair and whole and len(set(deal.owners)) == len(deal.owners) == players):
        raise ValueError(f"not a deal of Witches' Soup: {deal}")
    return Game(deal, deal.hands, ((0,) * len(COLOURS),) * len(COLOURS))


def replay(deal: Deal, actions: Iterable[Action]) -> Game:
    game = start(deal)
    for action in actions:
        game = apply(game, action)
    return game


def held(hand: Counts) -> list[Colour]:
    return [colour for colour, count in zip(COLOURS, hand, strict=True) if count]


def legal_actions(game: Game) -> list[Action]:
    if game.awaiting is Awaiting.CALL:
        return [Action("call", seat=seat) for seat in (None, *game.after(game.turns[-1].seat))]
    if (actor := game.actor) is None:
        return []
    if game.awaiting is Awaiting.SALT:
        return [Action("salt", colour) for colour in COLOURS]
    mushrooms = held(game.hands[actor - 1])
    if game.awaiting is not Awaiting.START:
        return [Action(game.awaiting.value, colour) for colour in mushrooms]
    swaps = [Action("swap", colour, seat) for colour in mushrooms for seat in game.after(actor) if game.deal.swap_rule]
    return [*(Action("roll", colour) for colour in COLOURS), *swaps, Action("halt"), Action("serve")]


def apply(game: Game, action: Action) -> Game:
    if action not in legal_actions(game):
        raise ValueError(f"{action} is not legal while the game awaits {game.awaiting}")
    actor = game.actor
    game = replace(game, actions=(*game.actions, action))
    if action.kind == "call":
        return _call(game, action.seat)
    if action.kind in ("halt", "serve", "salt"):
        return replace(game, awaiting=Awaiting.NOTHING, salt=action.colour)
    assert actor and action.colour
    hand = game.hands[actor - 1]
    if action.kind == "roll":
        return replace(game, awaiting=Awaiting.THROW, turns=(*game.turns, Turn(actor, sum(hand), action.colour)))
    game = replace(game, hands=_add(game.hands, actor - 1, action.colour, -1))
    if action.kind == "swap":
        swap = Turn(actor, sum(hand), mushroom=action.colour, partner=action.seat, giver=action.seat, receiver=actor)
        return replace(game, awaiting=Awaiting.GIVE, turns=(*game.turns, swap))
    if action.kind == "give":
        return _give(game, action.colour)
    rolled = game.turns[-1].rolled
    bluff = Bluff.NONE
    if action.colour is not rolled:
        bluff = Bluff.VOLUNTARY if rolled in held(hand) else Bluff.FORCED
    return replace(_noting(game, mushroom=action.colour, bluff=bluff), awaiting=Awaiting.CALL)


def _call(game: Game, caller: int | None) -> Game:
    turn = game.turns[-1]
    assert turn.rolled and turn.mushroom
    if caller and turn.bluff is not Bluff.NONE:
        game = _noting(game, caller=caller, giver=caller, receiver=turn.seat)
        return replace(game, hands=_add(game.hands, turn.seat - 1, turn.mushroom, 1), awaiting=Awaiting.GIVE)
    game = replace(_noting(game, caller=caller, dropped=True), pots=_add(game.pots, turn.rolled.slot, turn.mushroom, 1))
    if caller and any(game.hands[turn.seat - 1]):
        return replace(_noting(game, giver=turn.seat, receiver=caller), awaiting=Awaiting.GIVE)
    return _end_turn(game)


def _give(game: Game, colour: Colour) -> Game:
    turn = game.turns[-1]
    assert turn.receiver and turn.mushroom
    hands = _add(game.hands, turn.receiver - 1, colour, 1)
    if turn.partner:  # the swap is simultaneous: the partner chose before receiving
        hands = _add(hands, turn.partner - 1, turn.mushroom, 1)
    return _end_turn(replace(_noting(game, gift=colour), hands=hands))


def _end_turn(game: Game) -> Game:
    finisher = next((seat for seat in game.seats if not any(game.hands[seat - 1])), None)
    if finisher:
        return replace(game, awaiting=Awaiting.SALT, finisher=finisher)
    return replace(game, awaiting=Awaiting.NOTHING if len(game.turns) >= game.deal.turn_limit else Awaiting.START)


def _noting(game: Game, **facts: Any) -> Game:
    return replace(game, turns=(*game.turns[:-1], replace(game.turns[-1], **facts)))


def _add(piles: tuple[Counts, ...], pile: int, colour: Colour, count: int) -> tuple[Counts, ...]:
    changed = tuple(have + count * (each is colour) for each, have in zip(COLOURS, piles[pile], strict=True))
    return (*piles[:pile], changed, *piles[pile + 1 :])


def scores(game: Game) -> tuple[int, ...]:
    """By seat. Mushrooms still in hand count for nothing."""
    points = []
    for seat, colour in zip(game.seats, game.deal.owners, strict=True):
        pot = game.pots[colour.slot]
        soup = pot[colour.slot] - (sum(pot) - pot[colour.slot])
        points.append(max(0, soup + (seat == game.finisher) - (colour is game.salt)))
    return tuple(points)


def winners(game: Game) -> tuple[int, ...]:
    points = scores(game)
    return tuple(seat for seat in game.seats if points[seat - 1] == max(points))
