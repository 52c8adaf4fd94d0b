"""Games of Witches' Soup, worked and random."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from random import Random

from fextask.tasks.soup.play.rules.deals import fair_deal
from fextask.tasks.soup.play.rules.turns import (
    COLOURS,
    Action,
    Awaiting,
    Colour,
    Deal,
    Game,
    apply,
    legal_actions,
    replay,
    start,
)

RED, YELLOW, GREEN, BLUE = COLOURS
DEAL = Deal((RED, YELLOW, GREEN, BLUE), ((3, 2, 1, 0), (1, 2, 1, 2), (1, 1, 2, 2), (1, 1, 2, 2)))
SWAPPING = replace(DEAL, swap_rule=True)


def thrown(game: Game, rolled: Colour, mushroom: Colour) -> Game:
    return apply(apply(game, Action("roll", rolled)), Action("throw", mushroom))


def turn(game: Game, rolled: Colour, mushroom: Colour, caller: int | None = None, gift: Colour | None = None) -> Game:
    game = apply(thrown(game, rolled, mushroom), Action("call", seat=caller))
    return apply(game, Action("give", gift)) if gift else game


def random_game(rng: Random) -> Iterator[Game]:
    """Every position of one game, with 2 to 4 players, with or without the swap rule."""
    players, doubt = rng.choice([2, 3, 4]), rng.uniform(0, 0.6)
    limit = 60 if rng.random() < 0.3 else rng.randint(1, 12)  # most are short, for speed
    game = start(Deal(*fair_deal(players, rng), rng.randint(1, players), rng.random() < 0.5, limit))
    yield game
    while actions := [action for action in legal_actions(game) if action.kind not in ("halt", "serve")]:
        # Left to chance alone, calls and swaps would take most games to their limit.
        if game.awaiting is Awaiting.CALL:
            actions = [action for action in actions if action.seat] if rng.random() < doubt else [Action("call")]
        elif game.awaiting is Awaiting.START and rng.random() < 0.8:
            actions = [action for action in actions if action.kind == "roll"]
        game = apply(game, rng.choice(actions))
        yield game


def indistinguishable(rng: Random) -> tuple[Game, Game, int]:
    """Two legal games, stopped at any point, and a seat that has seen the same in both.

    Others' colours and dealt hands always differ. Mushrooms are followed one by one, and those that the seat never
    saw trade colours, so this does not rely on `view` to say what is hidden.
    """
    while True:
        if pair := _pair(list(random_game(rng)), rng):
            return pair


def _pair(positions: list[Game], rng: Random) -> tuple[Game, Game, int] | None:
    """None if, try as it may, the seat has seen too much for another deal to fit."""
    for _ in range(20):
        game = rng.choice(positions if rng.random() < 0.8 else positions[-2:])  # the salt and the end come only once
        seat = rng.choice(game.seats)
        deal, actions = _recoloured(game, seat, rng)
        if deal.hands != game.deal.hands:
            return game, replay(deal, actions), seat
    return None


def _recoloured(game: Game, seat: int, rng: Random) -> tuple[Deal, list[Action]]:
    colours = [colour for hand in game.deal.hands for colour in COLOURS for _ in range(hand[colour.slot])]
    size = len(colours) // len(game.seats)
    dealt = {each: range((each - 1) * size, each * size) for each in game.seats}
    hands = {each: list(mushrooms) for each, mushrooms in dealt.items()}
    seen, moved = set(dealt[seat]), []

    def take(holder: int, colour: Colour) -> int:
        mushroom = rng.choice([each for each in hands[holder] if colours[each] is colour])
        hands[holder].remove(mushroom)
        moved.append(mushroom)
        return mushroom

    for each in game.turns:
        if each.mushroom is None:
            break
        played = take(each.seat, each.mushroom)
        if each.caller:
            seen.add(played)
            if not each.dropped:
                hands[each.seat].append(played)
        if each.gift and each.giver and each.receiver:
            hands[each.receiver].append(take(each.giver, each.gift))
            if each.partner:
                hands[each.partner].append(played)
        seen.update(hands[seat])

    unseen = [mushroom for mushroom in range(len(colours)) if mushroom not in seen]
    changed = dict(enumerate(colours)) | {
        mushroom: colours[source] for mushroom, source in zip(unseen, rng.sample(unseen, len(unseen)), strict=True)
    }
    owners = mine = game.deal.owners
    while owners == mine or owners[seat - 1] is not mine[seat - 1]:
        owners = tuple(rng.sample(COLOURS, len(mine)))
    counts = [Counter(changed[mushroom] for mushroom in mushrooms) for mushrooms in dealt.values()]
    deal = replace(game.deal, owners=owners, hands=tuple(tuple(hand[colour] for colour in COLOURS) for hand in counts))
    moves = (changed[mushroom] for mushroom in moved)
    actions = [a._replace(colour=next(moves)) if a.kind in ("throw", "swap", "give") else a for a in game.actions]
    return deal, actions
