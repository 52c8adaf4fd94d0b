from itertools import pairwise

import pytest

from fextask.play.records import Press
from fextask.tasks.witch.play.rules.slips import Slip
from tests.support.playing import ALL_DICE, Scripted, child, enrolled, play, protocol, trials
from tests.support.unshipped import once_shipped

TRAIN = once_shipped("witch-train")


def test_training_climbs_one_rule_at_a_time_teaches_each_once_and_carries_on(db):
    anna, levels, rules, lines, shelves = enrolled(db, "anna"), [], [], [], []
    for seed in range(3):
        player = Scripted()
        _, session = play(db, TRAIN, player, [anna], seed)
        levels += trials(db, session, "level")
        rules += [
            (row[0], *(face is not None for face in row[1:])) for row in trials(db, session, "mixed", "arrow", "look")
        ]
        lines += player.lines
        shelves.append(player.seen[-1].picture.bottles)
    assert (levels[0], levels[-1]) == (1, 28)
    assert {b - a for a, b in pairwise(levels)} == {0, 1}
    assert all(sum(after) - sum(before) <= 1 for before, after in pairwise(rules))
    assert [lines.count(line) for line in ("witch_hello", "fex_hello")] == [1, 1]
    assert lines.count("witch_turn") > 1  # recalled in a later session
    assert shelves == [3, 6, 9]


def test_another_child_starts_from_the_beginning(db):
    play(db, TRAIN, who=[enrolled(db, "anna")])
    assert trials(db, play(db, TRAIN, who=[enrolled(db, "ben")])[1], "level")[0] == 1


def test_levels_shorten_the_dice_and_lengthen_the_delay_and_errors_undo_that(db):
    _, session = play(db, TRAIN, Scripted({("move", n): [] for n in range(12, 37)}))
    times = trials(db, session, "level", "planned_dice_ms", "planned_delay_ms")
    assert sorted(set(times)) == [(1, 3500, 500), (2, 3000, 1000), (3, 2500, 1500), (4, 2000, 2000)]
    assert times[-1][0] == 1


def test_the_shelf_grows_alike_whatever_the_answers_and_in_the_control(db):
    for plan, script in ((TRAIN, {"move": []}), (once_shipped("witch-control"), {})):
        player = Scripted(script)
        play(db, plan, player)
        assert player.seen[-1].picture.bottles == 3


def test_the_control_has_visible_dice_and_no_reversals(db):
    _, session = play(db, once_shipped("witch-control"))
    assert set(trials(db, session, "covered", "figure", "arrow", "look", "start_facing")) == {
        (0, "witch", None, None, "cw")
    }


def test_a_resumed_training_session_stands_where_it_stood(db):
    def script(extra):
        return Scripted({("move", 4): [], ("move", 9): []} | extra)

    _, whole = play(db, TRAIN, script({}))
    _, session = play(db, TRAIN, script({("gap", 20): [Press(1, key="ctrl+q")]}))
    play(db, TRAIN, resume=True)
    assert trials(db, session, "level", "board", "pips") == trials(db, whole, "level", "board", "pips")


@pytest.mark.parametrize(
    ("slip", "block", "lines"),
    [
        (Slip.SIDE, {"dice": {"blue": "hat"}}, {"witch_hat"}),
        (Slip.DIRECTION, {"dice": {"green": "rolled"}}, {"witch_green", "witch_turn"}),
        (Slip.OTHER_RULES, {"figures": ["fex"]}, {"fex"}),
        (Slip.WRONG_FIGURE, {"figures": ["witch", "fex"], "dice": ALL_DICE}, {"star", "moon"}),
        (Slip.COUNT, {}, {"count"}),
        (Slip.SEARCH_RULE, {"figures": ["fex"]}, {"twin"}),
    ],
)
def test_after_an_error_the_missed_rule_is_shown(db, slip, block, lines):
    player = Scripted(fallback=child(planted={slip: 1}))
    play(db, protocol({"trials": 8, "pips": [2, 3], "feedback": "explain"} | block), player)
    assert (len(player.lines), set(player.lines)) == (8, lines)
