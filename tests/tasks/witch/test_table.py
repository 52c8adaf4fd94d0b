"""The board game for several players."""

from collections import Counter
from itertools import pairwise, product

import pytest

from fextask.play.records import Input, Press, Settings, Status
from fextask.play.scene import Label
from fextask.store.played.recorder import stored_rows
from fextask.tasks.witch.play.protocol.board_game import board_game_protocol
from fextask.tasks.witch.play.rules.moves import Figure
from fextask.tasks.witch.play.screens.layout import KEY_SETS
from tests.support.playing import Scripted, child, enrolled, play, trials
from tests.support.witch import racers


def table(players, way, beat_that=False):
    return board_game_protocol(players, way, list(Figure), ["green", "blue"], beat_that)


@pytest.mark.parametrize(("players", "beat_that"), list(product([2, 3, 4], [False, True])))
def test_turns_gives_each_player_four_and_most_potions_wins(db, players, beat_that):
    player = Scripted(fallback=child(-1.5))
    ending, session = play(db, table(players, "turns", beat_that), player)
    rows = sorted(trials(db, session, "trial", "seat", "correct"))
    assert ending.status is Status.COMPLETE
    assert [row[1] for row in rows] == list(range(1, players + 1)) * 4
    potions = Counter(row[1] for row in rows if row[2])
    crowns = [item for item in player.seen[-1].picture.items if item.art == "crown"]
    assert len(crowns) == list(potions.values()).count(max(potions.values()))
    assert all(bool(scene.picture.figures) != beat_that for scene in player.scenes("dice"))


def test_figures_stay_where_the_last_turn_left_them(db):
    player = Scripted()
    play(db, table(2, "turns"), player)
    for acted, (_, after) in zip(player.scenes("act"), pairwise(player.scenes("move")), strict=False):
        assert acted.picture.move.end in after.picture.figures


@pytest.mark.parametrize(("players", "beat_that"), list(product([2, 3, 4], [False, True])))
def test_quick_ends_when_someone_has_four_potions(db, players, beat_that):
    player = Scripted(fallback=racers(*[-1.5] * players))
    _, session = play(db, table(players, "quick", beat_that), player)
    right = [row for row in trials(db, session, "trial", "seat", "correct") if row[2]]
    assert list(Counter(row[1] for row in right).values()).count(4) == 1
    assert max(Counter(row[0] for row in right).values()) == 1
    assert {scene.picture.cover for scene in player.scenes("move")} == {beat_that}


def test_in_quick_a_wrong_pick_puts_that_player_out_for_the_round(db):
    plan = table(2, "quick")
    _, probe = play(db, plan, racers(-50, -50))
    right = stored_rows(db, probe)["witch_trials"][0]["target_ingredient"]
    script = {
        ("move", 1): [Press(100, key=KEY_SETS[0][right - 1])],
        ("move", 2): [Press(100, key=KEY_SETS[0][right]), Press(300, key=KEY_SETS[1][right])],
    }
    _, session = play(db, plan, Scripted(script, racers(-50, -50)))
    assert [row[1:] for row in trials(db, session, "trial", "seat", "correct") if row[0] == 1] == [(1, 0), (2, 1)]


@pytest.mark.parametrize("key", ["z", "left", "right"])
def test_the_fourth_player_answers_with_keys_that_a_laptop_has_and_the_tiles_show_them(db, key):
    keys = ["z", "x", "c", "v", "b", "n", "left", "up", "down", "right"]
    player = Scripted({("move", 1): [Press(100, key=key)]}, racers(-50, -50, -50, -50))
    _, session = play(db, table(4, "quick"), player, settings=Settings(input=Input.KEYBOARD))
    assert (1, 4, keys.index(key)) in trials(db, session, "trial", "seat", "chosen_ingredient")
    shown = [item.text for item in player.scenes("move")[0].overlay if isinstance(item, Label)]
    assert shown[-40:] == list("1234567890QWERTYUIOPASDFGHJKLMZXCVBN←↑↓→")


def test_registered_children_get_their_own_trials_recorded_as_play(db, exported):
    play(db, table(3, "turns"), who=[enrolled(db, "anna"), None, enrolled(db, "ben")])
    tables = exported("--overwrite")
    assert [(row["child"], row["seat"], row["purpose"]) for row in tables["sessions"]] == [
        ("anna", "1", "play"),
        ("ben", "3", "play"),
    ]
    assert Counter(row["child"] for row in tables["witch_trials"]) == {"anna": 4, "ben": 4}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--dice", "gren"], 'Did you mean "green"?'),
        (["--dice", "orange"], "--figures both"),
        (["--child", "a", "--child", "a"], "named twice"),
        (["--players", "2", "--child", "a", "--child", "b", "--child", "c"], "3 were named"),
    ],
)
def test_a_game_that_cannot_be_set_up_is_refused(fextask, arguments, message):
    for code in "abc":
        fextask("child", "add", code)
    assert message in fextask("play", "witch", *arguments, refused=True)
