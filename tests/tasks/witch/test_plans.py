from collections import Counter
from itertools import groupby, pairwise, product
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.course.plan import plan_block
from tests.support.playing import BOTH, play, protocol, trials

seeds = st.integers(0, 10**9)


def planned(seed, **block):
    return plan_block(protocol(block).blocks[0], block["trials"], Random(seed))


def spread(values, levels):
    counts = Counter(values)
    return max(counts.values()) - min(counts[level] for level in levels)


def longest_run(values):
    return max(len(list(run)) for _, run in groupby(values))


@given(seeds, st.integers(2, 100))
def test_a_mixed_block_is_balanced_at_any_length(seed, count):
    puzzles = planned(seed, trials=count, **BOTH)
    assert spread([each.figure for each in puzzles], ["witch", "fex"]) <= 1
    assert spread([each.roll.look for each in puzzles], ["face", "hat"]) <= 2
    assert spread([each.roll.arrow for each in puzzles], ["cw", "ccw"]) <= 2
    assert spread([each.roll.arrow == each.move.start.facing for each in puzzles], [True, False]) <= 2
    assert spread([each.roll.pips for each in puzzles], range(1, 7)) <= 2
    assert spread([each.cauldron for each in puzzles], range(10)) <= 1
    assert longest_run(each.cauldron for each in puzzles) == 1
    assert longest_run(each.figure for each in puzzles) <= 4
    assert all(len({placed.square for placed in each.figures}) == 2 for each in puzzles)


@pytest.mark.parametrize(("share", "switches"), [(0, 0), (0.25, 10), (0.5, 20), (0.75, 30), (1, 39)])
def test_the_share_of_switches_is_exact(share, switches):
    figures = [each.figure for each in planned(3, trials=40, switch_share=share, **BOTH)]
    assert sum(a != b for a, b in pairwise(figures)) == switches


@given(seeds)
def test_witch_switch_matches_switches_and_repeats_cell_for_cell(seed):
    block = load_protocol("witch-switch").blocks[2]
    puzzles = plan_block(block, block.trials, Random(seed))
    switched = [False, *(a.figure != b.figure for a, b in pairwise(puzzles))]
    cells = {
        (each.figure, switch, each.roll.pips, each.roll.look, each.roll.arrow == each.move.start.facing)
        for each, switch in zip(puzzles, switched, strict=True)
    }
    assert len(cells) == len(puzzles) == 2 * 2 * 4 * 2 * 2


@given(seeds)
def test_on_a_kept_board_each_move_starts_where_the_last_ended(seed):
    puzzles = planned(seed, trials=12, board="kept", figures_appear="before", dice={"green": "rolled"})
    assert puzzles[0].move.start.facing == "cw"
    assert all(b.move.start == a.move.end and a.board == b.board for a, b in pairwise(puzzles))
    assert longest_run(each.cauldron for each in puzzles) <= 2


def test_a_seed_repeats_its_plan_and_another_seed_does_not():
    assert planned(1, trials=20, **BOTH) == planned(1, trials=20, **BOTH) != planned(2, trials=20, **BOTH)


def test_seeds_counterbalance_the_order_of_blocks():
    orders = [[block.name for block in load_protocol("witch-switch").ordered(seed)] for seed in (1, 2, 3)]
    assert orders[0] == orders[2] == ["witch", "fex", "mixed", "mixed", "fex", "witch"]
    assert orders[1] == ["fex", "witch", "mixed", "mixed", "witch", "fex"]


def test_every_rule_set_is_played_rightly_by_a_child_who_sees_only_the_scenes(db):
    who = [(["witch"], "out"), (["witch"], "star"), (["fex"], "out"), (["fex"], "moon"), (["witch", "fex"], "rolled")]
    faces = product(who, ["out", "rolled", "ccw"], ["out", "rolled", "hat"], ["before", "after"])
    for n, ((figures, orange), green, blue, appear) in enumerate(faces):
        dice = {"green": green, "blue": blue, "orange": orange}
        block = {"figures": figures, "dice": dice, "figures_appear": appear, "trials": 4, "teach": "full"}
        block |= {
            "response": ["two-step", "cauldron", "ingredient"][n % 3],
            "facing": "home" if n % 4 == 0 else "either",
        }
        with db.writing():
            _, session = play(db, protocol(block), seed=n)
        rows = trials(db, session, "correct", "arrow", "look")
        assert [row[0] for row in rows] == [1] * 4, block
        assert {row[1] for row in rows} <= {"out": {None}, "rolled": {"cw", "ccw"}, "ccw": {"ccw"}}[green]
        assert {row[2] for row in rows} == {"out": {None}, "rolled": {"face", "hat"}, "hat": {"hat"}}[blue]
