"""The computer witches: legal play, rates, and what the reasoner works out."""

from collections.abc import Callable
from dataclasses import replace
from math import comb
from random import Random

import pytest

from fextask.tasks.soup.play.rules.beliefs import beliefs
from fextask.tasks.soup.play.rules.deals import fair_deal
from fextask.tasks.soup.play.rules.reasoner import Reasoner
from fextask.tasks.soup.play.rules.turns import (
    COLOURS,
    Action,
    Awaiting,
    Colour,
    Deal,
    Game,
    apply,
    legal_actions,
    start,
)
from fextask.tasks.soup.play.rules.view import View, view
from fextask.tasks.soup.play.rules.witches import Habits, Strategy, move_of
from tests.support.soup_games import BLUE, DEAL, GREEN, RED, SWAPPING, YELLOW, thrown, turn

EVEN_PAIR = Deal((RED, YELLOW), ((3, 3, 3, 3),) * 2)


def action_of(strategy: Strategy, game: Game, rng: Random) -> Action:
    if game.awaiting is Awaiting.CALL:
        callers = (seat for seat in game.after(game.turns[-1].seat) if strategy.calls(view(game, seat), rng))
        return Action("call", seat=next(callers, None))
    seen = view(game, game.actor)
    if game.awaiting is not Awaiting.START:
        return Action(game.awaiting.value, move_of(strategy, seen, rng))
    swap = strategy.swap(seen, rng) if seen.swap_rule else None
    return Action("swap", *swap) if swap else Action("roll", rng.choice(COLOURS))


@pytest.mark.parametrize("strategy", [Habits(0, 0, 0, 0), Habits(1, 1, 1, 1), Habits(0.4, 0.2, 0.6), Reasoner()])
def test_every_move_is_legal(strategy: Strategy) -> None:
    for seed in range(36):
        rng = Random(seed)
        game = start(Deal(*fair_deal(2 + seed % 3, rng), swap_rule=bool(seed % 2)))
        while game.awaiting is not Awaiting.NOTHING:
            # Some moves are an erratic player's, to reach positions that her own play would not.
            action = action_of(strategy if rng.random() < 0.7 else Habits(0.5, 0.5, 0.5, 0.5), game, rng)
            assert action in legal_actions(game), seed
            game = apply(game, action)


def rate(happens: Callable[[Random], object]) -> float:
    rng = Random(1)
    return sum(bool(happens(rng)) for _ in range(3000)) / 3000


def test_habits_act_at_their_rates() -> None:
    witch, game = Habits(bluff=0.3, doubt=0.15, guard=0.7, swaps=0.45), start(SWAPPING)
    red, green, blue = (view(apply(game, Action("roll", colour)), 1) for colour in (RED, GREEN, BLUE))
    assert rate(lambda rng: witch.throw(green, rng) is not GREEN) == pytest.approx(0.3, abs=0.03)
    assert rate(lambda rng: witch.throw(red, rng) is not RED) == 0
    assert rate(lambda rng: witch.throw(blue, rng) is YELLOW) == 1  # forced, and she keeps her own colour
    spoon = thrown(game, GREEN, GREEN)
    bystander, owner, first = view(spoon, 2), view(spoon, 3), view(game, 1)
    assert rate(lambda rng: witch.calls(bystander, rng)) == pytest.approx(0.15, abs=0.03)
    assert rate(lambda rng: witch.calls(owner, rng)) == pytest.approx(0.7, abs=0.03)
    assert rate(lambda rng: witch.swap(first, rng)) == pytest.approx(0.45, abs=0.03)
    assert {witch.salt(first, Random(seed)) for seed in range(50)} == {YELLOW, GREEN, BLUE}


def test_the_chance_of_a_forced_first_throw_is_hypergeometric() -> None:
    # Seat 2 holds one red, so five of the 18 mushrooms that she cannot see are red.
    assert beliefs(view(thrown(start(DEAL), RED, RED), 2)).forced == pytest.approx(comb(13, 6) / comb(18, 6))


def test_she_counts_her_own_hand() -> None:
    def judging(*hands: tuple[int, ...]) -> View:
        return view(thrown(start(Deal((RED, YELLOW), hands, starter=2)), GREEN, BLUE), 1)

    all_greens, no_greens = judging((2, 2, 6, 2), (4, 4, 0, 4)), judging((4, 4, 0, 4), (2, 2, 6, 2))
    assert (beliefs(all_greens).forced, beliefs(no_greens).forced) == (1, 0)
    assert Reasoner().calls(all_greens, Random(0))
    assert not Reasoner().calls(no_greens, Random(0))


def test_she_counts_what_calls_have_shown() -> None:
    # Seat 1 holds five greens, and sees the sixth go into a cauldron.
    deal = Deal((RED, YELLOW, BLUE), ((1, 1, 5, 1), (2, 3, 1, 2), (3, 2, 0, 3)), starter=2)
    shown, unseen = turn(start(deal), GREEN, GREEN, caller=3, gift=RED), turn(start(deal), GREEN, GREEN)
    assert beliefs(view(thrown(shown, GREEN, RED), 1)).forced == 1
    assert beliefs(view(thrown(unseen, GREEN, RED), 1)).forced < 1


def test_she_remembers_her_gifts() -> None:
    def forced(gift: Colour) -> float:
        game = turn(start(DEAL), GREEN, GREEN, caller=2, gift=gift)
        return beliefs(view(thrown(game, RED, RED), 1)).forced

    assert forced(RED) == 0 < forced(YELLOW)


@pytest.mark.parametrize("guarded", [YELLOW, GREEN, BLUE])
def test_she_infers_an_owner_from_calls_and_salts_that_cauldron(guarded: Colour) -> None:
    game = start(replace(EVEN_PAIR, owners=(RED, guarded)))
    for rolled in (YELLOW, GREEN, BLUE) * 2:
        game = turn(game, rolled, rolled, *((2, RED) if rolled is guarded else (None, None)))
        game = turn(game, RED, rolled)
    owns = beliefs(view(game, 1)).others[2].owns
    assert owns[guarded.slot] > 0.7 and owns[RED.slot] == 0 and sum(owns) == pytest.approx(1)
    assert {Reasoner().salt(view(game, 1), Random(seed)) for seed in range(10)} == {guarded}


def test_she_infers_an_owner_from_honesty() -> None:
    game = start(replace(EVEN_PAIR, starter=2))
    for rolled, mushroom in [(GREEN, RED), (YELLOW, YELLOW), (BLUE, RED), (YELLOW, YELLOW)]:
        game = turn(game, rolled, mushroom, caller=1, gift=BLUE)
        game = turn(game, RED, GREEN if game.hands[0][GREEN.slot] else RED)
    assert beliefs(view(game, 1)).others[2].owns[YELLOW.slot] > 0.7


def test_she_learns_who_bluffs() -> None:
    def judging(sly: bool) -> View:
        game = start(replace(EVEN_PAIR, starter=2))
        for rolled in (GREEN, BLUE, RED):
            game = turn(game, rolled, YELLOW if sly else rolled, caller=1, gift=rolled)
            # Seat 1 levels the hands, so that both games stay close.
            game = turn(game, RED, BLUE, caller=2, gift=rolled) if sly else turn(game, rolled, rolled)
        return view(thrown(game, GREEN, GREEN), 1)

    sly, honest = judging(True), judging(False)
    assert beliefs(sly).bluffing(sly.turns[-1]) > 0.6
    assert beliefs(honest).bluffing(honest.turns[-1]) < 0.2
    assert Reasoner().calls(sly, Random(0))
    assert not Reasoner().calls(honest, Random(0))


def test_she_learns_who_calls_and_bluffs_only_the_trusting() -> None:
    def throwing(suspicious: bool) -> View:
        game = start(EVEN_PAIR)
        for rolled in (YELLOW, GREEN, BLUE):
            game = turn(game, rolled, rolled, caller=2, gift=rolled) if suspicious else turn(game, rolled, rolled)
            # Seat 1 calls in return, so that both games stay close.
            game = turn(game, RED, RED, caller=1, gift=rolled) if suspicious else turn(game, RED, RED)
        return view(apply(game, Action("roll", YELLOW)), 1)

    suspicious, trusting = throwing(True), throwing(False)
    assert beliefs(suspicious).others[2].calls[YELLOW.slot] > 0.7
    assert beliefs(trusting).others[2].calls[YELLOW.slot] < 0.2
    assert Reasoner().throw(suspicious, Random(0)) is YELLOW
    assert Reasoner().throw(trusting, Random(0)) is not YELLOW


def test_she_keeps_her_own_colour_for_her_own_cauldron() -> None:
    game = start(DEAL)
    assert Reasoner().throw(view(apply(game, Action("roll", RED)), 1), Random(0)) is RED
    owing = view(turn(game, GREEN, RED, caller=2), 2)  # seat 2 holds two yellow, her own, and two blue
    assert {Reasoner().give(owing, Random(seed)) for seed in range(10)} == {BLUE}


def test_she_swaps_only_when_she_lacks_her_own_colour() -> None:
    lacking = start(Deal((RED, YELLOW), ((0, 4, 4, 4), (6, 2, 2, 2)), swap_rule=True))
    assert Reasoner().swap(view(lacking, 1), Random(0)) in [(colour, 2) for colour in (YELLOW, GREEN, BLUE)]
    assert Reasoner().swap(view(start(replace(EVEN_PAIR, swap_rule=True)), 1), Random(0)) is None
