import csv
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fextask.tasks.witch.play.rules.board import deal_board
from fextask.tasks.witch.play.rules.moves import Direction, Figure, Look, Placement, Roll, Search, Sign, move, mover
from fextask.tasks.witch.play.rules.slips import Slip, slipped

directions, looks = st.sampled_from(Direction), st.sampled_from(Look)
placements = st.builds(Placement, st.sampled_from(Figure), st.integers(0, 9), directions)
rolls = st.builds(Roll, st.integers(1, 6), st.none() | directions, st.none() | looks)


def test_the_worked_moves():
    cases = list(csv.DictReader(Path(__file__).with_name("witch_cases.csv").read_text().splitlines()))
    assert len(cases) == 36
    for case in cases:
        start = Placement(Figure(case["figure"]), int(case["start_square"]), Direction(case["start_facing"]))
        arrow, look = Direction(case["arrow"]) if case["arrow"] else None, Look(case["look"]) if case["look"] else None
        made = move(start, Roll(int(case["pips"]), arrow, look))
        expected = int(case["end_square"]), case["end_facing"], int(case["target_cauldron"]), case["search"]
        assert (made.end.square, made.end.facing, made.cauldron, made.search) == expected, case


@given(placements, rolls)
def test_a_move_ends_beside_its_cauldron_after_as_many_squares_as_pips(start, roll):
    made = move(start, roll)
    assert made.end.square in ((start.square + roll.pips) % 10, (start.square - roll.pips) % 10)
    assert made.cauldron in (made.end.square, (made.end.square - 1) % 10)
    assert made.end.facing == (roll.arrow or start.facing)


@given(placements, rolls, st.integers(0, 9))
def test_the_ring_has_no_special_place(start, roll, shift):
    shifted = replace(start, square=(start.square + shift) % 10)
    assert move(shifted, roll).cauldron == (move(start, roll).cauldron + shift) % 10


@given(placements, st.builds(Roll, st.integers(1, 6), directions, looks))
def test_with_green_and_blue_fex_is_the_witch_with_the_arrow_flipped(start, roll):
    fex = move(replace(start, figure=Figure.FEX), roll)
    witch = move(replace(start, figure=Figure.WITCH), replace(roll, arrow=roll.arrow.opposite))
    assert fex.cauldron == witch.cauldron


@given(placements, rolls)
def test_the_wrong_side_is_a_miscount_by_one(start, roll):
    miscounts = {slipped([start], roll, (), miscount).cauldron for miscount in (-1, 1)}
    assert slipped([start], roll, {Slip.SIDE}).cauldron in miscounts


@given(placements, rolls)
def test_both_directions_reach_the_same_square_only_with_five_pips(start, roll):
    same = slipped([start], roll, {Slip.DIRECTION}).end.square == move(start, roll).end.square
    assert same == (roll.pips == 5)


def test_the_orange_die_calls_one_figure():
    witch, fex = Placement(Figure.WITCH, 2, Direction.CW), Placement(Figure.FEX, 2, Direction.CCW)
    assert [mover([witch, fex], Roll(1, sign=sign)) for sign in (Sign.STAR, Sign.MOON)] == [witch, fex]
    with pytest.raises(ValueError, match="orange"):
        mover([witch, fex], Roll(1))


@given(st.randoms(use_true_random=True))
def test_each_ingredient_is_missing_once_and_a_twin_once(rng):
    board = deal_board(rng)
    for cauldron in board:
        assert sorted(Counter(cauldron.pieces).values()) == [1] * 8 + [2]
        assert cauldron.find(Search.MISSING) not in cauldron.pieces
        assert cauldron.pieces.count(cauldron.find(Search.TWIN)) == 2
    for search in Search:
        assert sorted(cauldron.find(search) for cauldron in board) == list(range(10))
