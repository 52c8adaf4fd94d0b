"""Checking, placing and racing, and the order in which a child picks them."""

from collections import Counter
from random import Random

import pytest

from fextask.errors import ProtocolError
from fextask.play.records import Accommodations, Input, Press, Settings
from fextask.play.scene import MIN_TARGET, Style, target_at
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.results.over_time import score_children
from fextask.sessions.levels import next_level, set_level
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.course.plan import plan_block
from fextask.tasks.witch.play.course.posing import posed
from fextask.tasks.witch.play.course.race import Race
from fextask.tasks.witch.play.screens.activity_pictures import CheckPicture
from fextask.tasks.witch.play.screens.layout import FIREFLIES
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from tests.support.playing import BOTH, Scripted, child, enrolled, picking, play, protocol, trials

COACH = load_protocol("witch-coach")
STOP = [Press(1, key="ctrl+q")]


def reached(square, facing, pips):
    """The witch with the purple die alone. Cauldron c lies clockwise of square c."""
    return (square + pips) % 10 if facing == "cw" else (square - pips - 1) % 10


def test_the_witch_is_right_half_the_time_and_the_thumbs_are_marked_by_the_rules(db):
    player = Scripted({"move": lambda scene: [tap(scene, "right", 900)]})
    _, session = play(db, protocol({"activity": "check", "trials": 24}), player)
    rows = trials(db, session, "start_square", "start_facing", "pips", "flag_cauldron", "agreed", "correct")
    assert [correct for *_, correct in rows] == [reached(*row[:3]) == row[3] for row in rows]
    assert Counter(row[-2:] for row in rows) == {(1, 1): 12, (1, 0): 12}


def test_just_one_of_three_stones_leads_to_the_flag_and_only_the_last_one_tapped_counts(db):
    def tries_them_all(scene):
        if scene.picture.placed is None:
            return [tap(scene, scene.targets[0].name, 500)]
        last = scene.targets[2].name
        return [tap(scene, "go" if last == f"square:{scene.picture.placed}" else last, 1500)]

    _, session = play(db, protocol({"activity": "place", "trials": 24}), Scripted({"move": tries_them_all}))
    rows = trials(db, session, "offered_squares", "start_facing", "pips", "flag_cauldron", "chosen_square", "correct")
    for offered, facing, pips, flag, chosen, correct in rows:
        squares = [int(each) for each in offered.split()]
        [right] = [square for square in squares if reached(square, facing, pips) == flag]
        assert len(set(squares)) == 3 and chosen == squares[-1] and correct == (chosen == right)
    assert {row[-1] for row in rows} == {0, 1}


def test_the_pattern_of_the_stones_does_not_give_the_answer_away():
    block, rng = protocol(BOTH | {"activity": "place", "trials": 600}).blocks[0], Random(1)
    roles = Counter()
    for puzzle in posed(block, iter(plan_block(block, 600, rng)), rng):
        apart = {a: sorted(min((a - b) % 10, (b - a) % 10) for b in puzzle.starts) for a in puzzle.starts}
        roles[sorted(puzzle.starts, key=lambda each: sum(apart[each])).index(puzzle.figures[0].square)] += 1
    assert len(roles) == 3 and max(roles.values()) < 0.42 * 600


def test_a_race_that_is_resumed_begins_with_the_reminder(db):
    play(db, COACH, picking("race", script={("race", 4): STOP}))
    play(db, COACH, player := picking(), resume=True)
    assert next(scene.name for scene in player.seen if scene.name in ("go_on", "move")) == "go_on"


def test_nothing_gives_away_where_to_place_the_figure(db):
    player = Scripted()
    play(db, protocol({"activity": "place", "trials": 2, "figures_appear": "before", "counting_aid": True}), player)
    boards = [getattr(scene.picture, "board", None) or scene.picture for scene in player.seen]
    assert not any(each.figures or each.lit for each in boards if isinstance(each, BoardPicture))


@pytest.mark.parametrize("activity", ["check", "place"])
def test_a_child_who_never_slips_is_always_right_with_every_die(db, activity):
    _, session = play(db, protocol(BOTH | {"activity": activity, "trials": 24, "distractor": True}))
    assert set(trials(db, session, "task", "correct", "cauldron_correct")) == {(activity, 1, None)}


def test_both_are_played_by_keyboard(db):
    keys = {("move", 1): "2", ("move", 2): "2", ("move", 3): "enter"}
    player = Scripted({when: [Press(900, key=key)] for when, key in keys.items()})
    plan = protocol({"activity": "check", "trials": 1}, {"activity": "place", "trials": 1})
    _, session = play(db, plan, player, settings=Settings(input=Input.KEYBOARD))
    (agreed, *_), (_, offered, chosen) = trials(db, session, "agreed", "offered_squares", "chosen_square")
    assert agreed == 1 and chosen == int(offered.split()[1])


@pytest.mark.parametrize("large", [False, True])
def test_a_late_tap_on_a_firefly_is_no_thumb(large):
    thumbs = CheckPicture(BoardPicture()).targets(Style(large))
    edges = [(fly.x + side * fly.size / 2, fly.y) for fly in FIREFLIES for side in (-1, 1)]
    assert not any(target_at(thumbs, None, *edge) for edge in edges) and min(each.size for each in thumbs) >= MIN_TARGET


def test_the_child_picks_the_order_once_they_know_the_game_and_each_is_taught_with_a_guided_trial(db):
    anna = enrolled(db, "anna")
    first, second = (play(db, COACH, picking("place", "race", "check", "find"), [anna])[1] for _ in range(2))
    assert list(dict.fromkeys(trials(db, first, "activity"))) == ["find", "place", "race", "check"]
    assert list(dict.fromkeys(trials(db, second, "activity"))) == ["place", "race", "check", "find"]
    for activity in ("place", "check"):
        guided = [
            [row[1] for row in trials(db, each, "task", "guided") if row[0] == activity] for each in (first, second)
        ]
        assert guided[0][0] == 1 and sum(guided[1][1:]) == 0


def test_neither_the_level_nor_the_scores_read_checking_or_placing(db):
    def wrong_in_both(scene):
        right = usual(scene)
        if scene.name != "move" or isinstance(scene.picture, BoardPicture) or scene.targets[-1].name == "go":
            return right
        return [tap(scene, next(each.name for each in scene.targets if not each.holds(right[0].x, right[0].y)), 4000)]

    found = {}
    for name in ("right", "wrong"):
        who, usual = enrolled(db, name), child()
        set_level(db, who, COACH, 8)
        player = picking("find", "race", "check", fallback=wrong_in_both if name == "wrong" else usual)
        _, session = play(db, COACH, player, [who])
        marks = {row[1] for row in trials(db, session, "task", "correct") if row[0] != "move"}
        results = load_results(db, Selection([who.uuid]))
        accuracy = results.scores.set_index("measure").loc["accuracy", ["value", "n"]].tolist()
        profile = score_children(results.sessions, results.frames)["profiles"]["n"].tolist()
        found[name] = (marks, next_level(db, who, COACH), accuracy, profile)
    assert (found["right"][0], found["wrong"][0]) == ({1}, {0})
    assert found["right"][1:] == found["wrong"][1:] and found["right"][2] == [1, 24]


@pytest.mark.parametrize(
    ("right_so_far", "answers", "line"),
    [(11, [True] * 10, "race_first"), (14, [False] * 10, "race_second"), (0, [True, *[False] * 9], "race_second")],
)
def test_the_friend_keeps_within_a_hop_and_both_reach_the_finish(right_so_far, answers, line):
    race = Race(10, right_so_far, 14)
    *laps, last = (race.lap(each) for each in answers)
    assert all(abs(lap.after[0] - lap.after[1]) <= 1 and lap.after[1] >= lap.before[1] for lap in laps)
    assert (last.after, last.line) == ((21, 21), line)


def test_a_child_at_their_own_usual_pace_gets_there_with_the_friend():
    race = Race(8, 9, 12)
    assert [race.lap(each) for each in [True, True, True, False] * 2][-1].line == "race_together"


@pytest.mark.parametrize("name", ["witch-coach", "witch-coach-control"])
def test_nothing_moves_in_a_timed_phase_and_with_reduced_motion_nothing_slides(db, name):
    player = Scripted(fallback=child(-2))
    play(db, load_protocol(name), player, settings=Settings(accommodations=Accommodations(reduced_motion=True)))
    timed = [scene for scene in player.seen if scene.name in ("dice", "delay", "move", "search")]
    assert timed and not any(scene.picture.motion_ms or scene.cues or scene.line for scene in timed)
    moving = [
        scene for scene in player.seen if scene.name in ("race", "built", "free_play") and scene.picture.motion_ms
    ]
    assert {scene.name for scene in moving} == {"race", "built", "free_play"}
    for scene in moving:
        frames = {str(scene.items(scene.picture.motion_ms * n / 20)) for n in range(21)}
        assert len(frames) <= 4, scene.name


@pytest.mark.parametrize("stop", [("pick_activity", 2), ("race", 4), ("move", 18), ("story", 1)])
def test_a_resumed_session_goes_on_in_the_order_that_was_picked(db, stop):
    columns = ("activity", "level", "pips", "target_cauldron", "flag_cauldron", "offered_squares")
    whole = play(db, COACH, picking("race", "place"), [enrolled(db, "ben")])[1]
    anna = enrolled(db, "anna")
    _, session = play(db, COACH, picking("race", "place", script={stop: STOP}), [anna])
    play(db, COACH, picking("race", "place"), [anna], resume=True)
    played = trials(db, session, "outcome", *columns)
    if stop[0] == "move":  # the trial that was cut off is not given again, so the levels may differ
        assert [row[0] for row in played].count("spoiled") == 1
        assert list(dict.fromkeys(row[1] for row in played)) == ["find", "race", "place", "check"]
    else:
        assert [row[1:] for row in played] == trials(db, whole, *columns)


@pytest.mark.parametrize(
    ("blocks", "settings", "said"),
    [
        ([{"activity": "check", "response": "ingredient"}], {}, 'cannot have response = "ingredient"'),
        ([{"activity": "race", "practice": {}}], {}, "deals its own moves"),
        ([{"activity": "find"}, {}], {"child_picks_order": True}, "an activity of its own"),
        ([{"activity": "find"}, {"activity": "find"}], {"child_picks_order": True}, "an activity of its own"),
        ([{}], {"world": True, "shelf": True}, "takes the place of the shelf"),
        ([{}], {"world": True, "table": {"way": "turns", "players": 2}}, "for one child"),
    ],
)
def test_what_cannot_be_played_is_refused(blocks, settings, said):
    with pytest.raises(ProtocolError, match=said):
        protocol(*({"trials": 3} | block for block in blocks), **settings)
