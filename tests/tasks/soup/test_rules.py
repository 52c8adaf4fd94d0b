"""The rules of Witches' Soup: worked examples, then properties of random games."""

import json
from collections import Counter
from dataclasses import replace
from itertools import islice
from random import Random
from typing import Any

import pytest

from fextask.tasks.soup.play.rules.deals import balanced_deal, die, fair_deal
from fextask.tasks.soup.play.rules.turns import (
    COLOURS,
    Action,
    Awaiting,
    Bluff,
    Colour,
    Counts,
    Deal,
    Game,
    apply,
    legal_actions,
    replay,
    scores,
    start,
    winners,
)
from fextask.tasks.soup.play.rules.view import view
from tests.support.soup_games import (
    BLUE,
    DEAL,
    GREEN,
    RED,
    SWAPPING,
    YELLOW,
    _pair,
    indistinguishable,
    random_game,
    thrown,
    turn,
)

EMPTY = (0, 0, 0, 0)
ONE_RED = ((1, 0, 0, 0), (0, 2, 0, 0), (0, 0, 2, 0), (0, 0, 0, 1))


def position(hands: tuple[Counts, ...], pots: tuple[Counts, ...] = (EMPTY,) * 4, **deal: Any) -> Game:
    """Late in a game. Mushrooms that do not matter are left out."""
    return Game(replace(DEAL, owners=DEAL.owners[: len(hands)], **deal), hands, pots)


def test_an_uncalled_throw_drops_unseen_into_the_rolled_cauldron() -> None:
    game = turn(start(DEAL), GREEN, RED)
    assert game.hands == ((2, 2, 1, 0), *DEAL.hands[1:])
    assert game.pots == (EMPTY, EMPTY, (1, 0, 0, 0), EMPTY)
    assert [view(game, seat).turns[0].mushroom for seat in (1, 2, 3, 4, None)] == [RED, None, None, None, None]
    assert (view(game, 2).hand_sizes, view(game, 2).pot_sizes) == ((5, 6, 6, 6), (0, 0, 1, 0))


def test_turns_go_clockwise_from_the_starter() -> None:
    game = start(replace(DEAL, starter=3))
    for _ in range(5):
        game = turn(game, GREEN if game.actor == 3 else YELLOW, GREEN)
    assert [each.seat for each in game.turns] == [3, 4, 1, 2, 3]


@pytest.mark.parametrize(("rolled", "bluff"), [(RED, Bluff.NONE), (GREEN, Bluff.VOLUNTARY), (BLUE, Bluff.FORCED)])
def test_a_bluff_is_forced_only_without_the_rolled_colour(rolled: Colour, bluff: Bluff) -> None:
    assert thrown(start(DEAL), rolled, RED).turns[0].bluff is bluff


@pytest.mark.parametrize("rolled", [GREEN, BLUE])
def test_a_caught_bluff_goes_back_and_the_caller_gives_one(rolled: Colour) -> None:
    game = turn(start(DEAL), rolled, RED, caller=3, gift=BLUE)
    assert game.hands == ((3, 2, 1, 1), (1, 2, 1, 2), (1, 1, 2, 1), (1, 1, 2, 2))
    assert (game.pots, game.actor) == ((EMPTY,) * 4, 2)
    seen = [view(game, seat).turns[0] for seat in (1, 2, 3, 4, None)]
    assert [each.mushroom for each in seen] == [RED] * 5
    assert [each.gift for each in seen] == [BLUE, None, BLUE, None, None]
    assert [each.bluff for each in seen[1:]] == [None] * 4


def test_an_honest_throw_drops_and_the_thrower_must_give_one() -> None:
    game = turn(start(DEAL), GREEN, GREEN, caller=4)
    assert (game.actor, legal_actions(game)) == (1, [Action("give", RED), Action("give", YELLOW)])
    game = apply(game, Action("give", YELLOW))
    assert game.hands == ((3, 1, 0, 0), (1, 2, 1, 2), (1, 1, 2, 2), (1, 2, 2, 2))
    assert game.pots == (EMPTY, EMPTY, (0, 0, 1, 0), EMPTY)


@pytest.mark.parametrize(("rolled", "caller"), [(RED, None), (GREEN, None), (RED, 2)])
def test_the_last_mushroom_in_a_cauldron_finishes_with_nothing_to_give(rolled: Colour, caller: int | None) -> None:
    game = turn(position(ONE_RED), rolled, RED, caller)
    assert (game.awaiting, game.finisher, game.actor) == (Awaiting.SALT, 1, 1)
    assert game.hands == (EMPTY, *ONE_RED[1:])
    assert legal_actions(game) == [Action("salt", colour) for colour in COLOURS]


def test_a_bluff_caught_on_the_last_mushroom_does_not_finish() -> None:
    game = turn(position(ONE_RED), GREEN, RED, caller=2, gift=YELLOW)
    assert (game.awaiting, game.finisher, game.hands[0]) == (Awaiting.START, None, (1, 1, 0, 0))


def test_a_hand_emptied_by_either_penalty_finishes() -> None:
    caller = turn(position(ONE_RED), GREEN, RED, caller=4, gift=BLUE)
    thrower = turn(position(ONE_RED, starter=2), YELLOW, YELLOW, caller=3, gift=YELLOW)
    assert (caller.awaiting, caller.finisher, caller.actor) == (Awaiting.SALT, 4, 4)
    assert (thrower.awaiting, thrower.finisher, thrower.actor) == (Awaiting.SALT, 2, 2)


def test_a_swap_is_simultaneous_is_the_whole_turn_and_never_finishes() -> None:
    game = apply(position(ONE_RED, swap_rule=True), Action("swap", RED, 4))
    assert (game.actor, legal_actions(game)) == (4, [Action("give", BLUE)])
    assert view(game, 4).turns[0].mushroom is None
    game = apply(game, Action("give", BLUE))
    assert game.hands == ((0, 0, 0, 1), (0, 2, 0, 0), (0, 0, 2, 0), (1, 0, 0, 0))
    assert (game.awaiting, game.finisher, game.actor) == (Awaiting.START, None, 2)
    seen = [view(game, seat).turns[0] for seat in (1, 4, 2)]
    assert [(each.mushroom, each.gift) for each in seen] == [(RED, BLUE), (RED, BLUE), (None, None)]


@pytest.mark.parametrize(
    ("salt", "points", "best"),
    [
        (YELLOW, (3, 2, 0, 0), (1,)),
        (RED, (2, 3, 0, 0), (2,)),
        (GREEN, (3, 3, 0, 0), (1, 2)),
        (BLUE, (3, 3, 0, 0), (1, 2)),
    ],
)
def test_potion_salt_floor_and_ties(salt: Colour, points: tuple[int, ...], best: tuple[int, ...]) -> None:
    # Red 3 - 1 with the last throw, and the potion; yellow 3; green 1 - 3; blue 0, whatever is in hand.
    pots = ((2, 0, 0, 1), (0, 3, 0, 0), (2, 0, 1, 1), EMPTY)
    game = apply(turn(position(ONE_RED, pots), RED, RED), Action("salt", salt))
    assert (scores(game), winners(game), legal_actions(game)) == (points, best, [])


def test_the_floor_comes_after_the_potion_and_an_unowned_cauldron_scores_for_nobody() -> None:
    game = turn(position(ONE_RED[:2], ((0, 2, 0, 0), EMPTY, (0, 0, 5, 0), EMPTY)), RED, RED)
    game = apply(game, Action("salt", GREEN))
    assert (scores(game), winners(game)) == ((0, 0), (1, 2))


def test_a_game_at_its_limit_or_halted_is_scored_without_potion_or_salt() -> None:
    limited = turn(turn(start(replace(DEAL, turn_limit=2)), RED, RED), YELLOW, YELLOW, caller=1, gift=RED)
    halted = apply(turn(turn(start(DEAL), RED, RED), YELLOW, YELLOW), Action("halt"))
    for game in (limited, halted):
        assert (game.awaiting, game.finisher, game.salt, scores(game)) == (Awaiting.NOTHING, None, None, (1, 1, 0, 0))
    assert DEAL.turn_limit == 60


def test_finishing_on_the_last_allowed_turn_earns_the_potion() -> None:
    assert scores(apply(turn(position(ONE_RED, turn_limit=1), RED, RED), Action("salt", BLUE))) == (2, 0, 0, 0)


ROLL, BLUFF = Action("roll", BLUE), Action("throw", RED)


@pytest.mark.parametrize(
    ("deal", "before", "action"),
    [
        (DEAL, [], BLUFF),
        (DEAL, [], Action("roll")),
        (DEAL, [], Action("salt", RED)),
        (DEAL, [], Action("swap", RED, 2)),
        (SWAPPING, [], Action("swap", RED, 1)),
        (SWAPPING, [], Action("swap", BLUE, 2)),
        (SWAPPING, [ROLL], Action("swap", RED, 2)),
        (DEAL, [ROLL], ROLL),
        (DEAL, [ROLL], Action("throw", BLUE)),
        (DEAL, [ROLL], Action("call", seat=2)),
        (DEAL, [ROLL, BLUFF], Action("call", seat=1)),
        (DEAL, [ROLL, BLUFF], Action("call", seat=5)),
        (DEAL, [ROLL, BLUFF, Action("call", seat=2)], Action("call", seat=3)),
        (DEAL, [ROLL, BLUFF, Action("call", seat=2)], ROLL),
        (DEAL, [ROLL, BLUFF, Action("call")], Action("call", seat=2)),
        (DEAL, [Action("halt")], ROLL),
    ],
)
def test_illegal_actions_are_refused(deal: Deal, before: list[Action], action: Action) -> None:
    game = replay(deal, before)
    with pytest.raises(ValueError, match="not legal"):
        apply(game, action)


@pytest.mark.parametrize(
    "deal",
    [
        Deal((RED,), ((6, 6, 6, 6),)),
        Deal((RED, RED), ((3, 3, 3, 3),) * 2),
        Deal((RED, BLUE, GREEN), ((3, 3, 3, 3),) * 2),
        Deal((RED, BLUE), ((4, 3, 3, 3), (2, 3, 3, 3))),
        Deal((RED, BLUE), ((4, 2, 3, 3),) * 2),
    ],
)
def test_impossible_deals_are_refused(deal: Deal) -> None:
    with pytest.raises(ValueError, match="not a deal"):
        start(deal)


def check_mushrooms(game: Game) -> None:
    piles = game.hands + game.pots
    counts = list(map(sum, zip(*piles, strict=True)))
    if game.awaiting is Awaiting.CALL or (game.awaiting is Awaiting.GIVE and game.turns[-1].partner):
        assert game.turns[-1].mushroom
        counts[game.turns[-1].mushroom.slot] += 1
    assert counts == [6, 6, 6, 6] and min(map(min, piles)) >= 0, game


def test_random_games_keep_their_mushrooms_end_replay_and_keep_their_secrets() -> None:
    kinds = set()
    for seed in range(1000):
        rng = Random(seed)
        positions = list(islice(random_game(rng), 4 * 60 + 2))  # the deal, four actions a turn at most, and the salt
        for game in positions:
            check_mushrooms(game)
        assert game.awaiting is Awaiting.NOTHING, seed
        assert game.hands[game.finisher - 1] == EMPTY if game.finisher else len(game.turns) == game.deal.turn_limit
        assert replay(game.deal, map(Action.from_plain, json.loads(json.dumps(game.actions)))) == game, seed
        kinds.add((len(game.hands), game.deal.swap_rule, game.finisher is None))
        one, other, seat = _pair(positions, rng) or indistinguishable(rng)
        assert view(one, seat) == view(other, seat), seed
    assert len(kinds) == 3 * 2 * 2


def test_indistinguishable_games_differ_in_every_kind_of_secret() -> None:
    moments, differences = set(), Counter[str]()
    for seed in range(250):
        game, other, seat = indistinguishable(Random(seed))
        assert view(game, seat) == view(other, seat), seed
        assert view(game, None) == view(other, None), seed
        assert game.deal.owners != other.deal.owners and game.deal.hands != other.deal.hands
        moments.add(game.awaiting)
        differences.update(hands=game.hands != other.hands, pots=game.pots != other.pots)
        for one, two in zip(game.turns, other.turns, strict=True):
            differences.update(
                gift=one.gift != two.gift,
                offer=bool(one.partner) and one.mushroom != two.mushroom,
                choice=bool(one.caller) and one.bluff != two.bluff,
            )
    assert moments == set(Awaiting)
    assert min(differences.values()) >= 10, differences


@pytest.mark.parametrize("players", [2, 3, 4])
def test_balanced_hands_are_as_even_as_they_can_be(players: int) -> None:
    for number in range(40):
        game = start(Deal(*balanced_deal(players, number, Random(number))))
        assert {count for hand in game.hands for count in hand} == {2: {3}, 3: {2}, 4: {1, 2}}[players]


def test_four_balanced_seats_hold_two_of_their_colour_and_one_by_turns() -> None:
    drawn = set()
    for number in range(1, 61):
        owners, hands = balanced_deal(4, number, Random(number))
        assert [hand[own.slot] for own, hand in zip(owners, hands, strict=True)] == [2 if number % 2 else 1] * 4
        drawn.add(owners[0])
    assert drawn == set(COLOURS)


def test_fair_deals_favour_no_colour_and_are_not_evened_out() -> None:
    deals = [fair_deal(4, Random(seed)) for seed in range(2000)]
    for colour in COLOURS:
        assert sum(owners[0] is colour for owners, _ in deals) / 2000 == pytest.approx(1 / 4, abs=0.04)
        # Six mushrooms of 24 miss a colour with chance C(18, 6) / C(24, 6).
        assert sum(not hands[0][colour.slot] for _, hands in deals) / 2000 == pytest.approx(18564 / 134596, abs=0.03)


@pytest.mark.parametrize(("balanced", "complete"), [(True, 1), (False, 24 / 256)])
def test_only_a_balanced_die_shows_each_colour_once_in_every_four(balanced: bool, complete: float) -> None:
    rolls = list(islice(die(balanced, Random(1)), 8000))
    fours = [tuple(rolls[n : n + 4]) for n in range(0, 8000, 4)]
    share = sum(len(set(four)) == 4 for four in fours) / 2000
    assert share == pytest.approx(complete, abs=0 if balanced else 0.025)
    assert len(set(fours)) >= 24
    assert [rolls.count(colour) / 8000 for colour in COLOURS] == pytest.approx([1 / 4] * 4, abs=0.02)
