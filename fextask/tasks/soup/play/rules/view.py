"""What one seat can know. Computer witches and screens get only this."""

from dataclasses import dataclass, replace

from fextask.tasks.soup.play.rules.turns import Awaiting, Bluff, Colour, Counts, Game, Turn


@dataclass(frozen=True, slots=True)
class View:
    seat: int | None  # None for an onlooker, who has no colour and no hand
    colour: Colour | None
    hand: Counts
    hand_sizes: tuple[int, ...]
    pot_sizes: tuple[int, ...]
    turns: tuple[Turn, ...]  # with None for all that this seat did not see
    awaiting: Awaiting
    actor: int | None
    finisher: int | None
    swap_rule: bool
    turn_limit: int


def view(game: Game, seat: int | None) -> View:
    return View(
        seat=seat,
        colour=game.deal.owners[seat - 1] if seat else None,
        hand=game.hands[seat - 1] if seat else (0, 0, 0, 0),
        hand_sizes=tuple(map(sum, game.hands)),
        pot_sizes=tuple(map(sum, game.pots)),
        turns=tuple(_seen(turn, seat) for turn in game.turns),
        awaiting=game.awaiting,
        actor=game.actor,
        finisher=game.finisher,
        swap_rule=game.deal.swap_rule,
        turn_limit=game.deal.turn_limit,
    )


def _seen(turn: Turn, seat: int | None) -> Turn:
    gift = turn.gift if seat and seat in (turn.giver, turn.receiver) else None
    if seat == turn.seat:
        return turn if gift is turn.gift else replace(turn, gift=gift)
    shown = turn.caller is not None or (turn.partner is not None and seat == turn.partner and turn.gift is not None)
    # A call shows the mushroom, but not whether the thrower had a choice.
    bluff = Bluff.NONE if turn.caller and turn.bluff is Bluff.NONE else None
    return replace(turn, mushroom=turn.mushroom if shown else None, bluff=bluff, gift=gift)
