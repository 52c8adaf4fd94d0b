"""Only what a child means counts, and only while the window can be seen. On the virtual Stage."""

from random import Random

import pytest
from sqlalchemy import text

from fextask.files.languages import load_language
from fextask.play.overlay import HAND
from fextask.play.records import Ending, Lapse, Press, Status
from fextask.play.scene import Label
from fextask.play.screens import GO, HOME
from fextask.play.simulated import tap
from fextask.results.session_table import session_frame
from fextask.stages.virtual.drummer import DrummedStage
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.screens.layout import FULL_RING
from player.building.assets import own_words
from tests.support.playing import Scripted, enrolled, play, protocol, trials

ONE, THREE = protocol({"trials": 1}), protocol({"trials": 3, "response": "cauldron"})
X, Y = FULL_RING.cauldron(4)  # tile 8 appears here
STOPPED_BY_CHILD, COMPLETE = Ending(Status.STOPPED, "child"), Ending(Status.COMPLETE)


def at(target, *times_ms):
    return [Press(ms, x=target.x, y=target.y) for ms in times_ms]


def strays(*times_ms):
    return [Press(ms, x=800, y=200) for ms in times_ms]


def search_after(db, first, again_at_ms):
    """The search appears 300 ms after the first press. If no repeat answers it, key 0 does at 5 s."""
    repeats = [Press(ms - 300, first.key, first.x, first.y) for ms in again_at_ms]
    player = Scripted({"move": [first], "search": [*repeats, Press(5000, key="0")]})
    return trials(db, play(db, ONE, player, frame_ms=None)[1], "search_rt_ms")[0]


@pytest.mark.parametrize(
    ("again_at_ms", "rt"),
    [([500], 5000), ([500, 1200], 5000), ([1100], 800), ([500, 1600], 1300), ([700, 1400, 2100], 1800)],
)
def test_a_bouncing_finger_does_not_answer_the_search_but_a_fresh_or_insistent_tap_does(db, again_at_ms, rt):
    assert search_after(db, Press(900, x=X, y=Y), again_at_ms) == rt


@pytest.mark.parametrize(("again_at_ms", "rt"), [([500], 5000), ([700], 400)])
def test_nor_does_a_bouncing_key(db, again_at_ms, rt):
    assert search_after(db, Press(900, key="4"), again_at_ms) == rt


def test_a_quick_tap_on_another_tile_answers(db):
    player = Scripted({"move": [Press(900, x=X, y=Y)], "search": lambda scene: [tap(scene, "ingredient:0", 200)]})
    assert trials(db, play(db, ONE, player)[1], "chosen_ingredient", "search_rt_ms") == [(0, 200)]


def test_the_next_trial_may_have_the_same_answer_at_once(db):
    hurried = protocol({"trials": 2, "task": "tap", "ready_ms": 0, "gap_ms": 100})
    assert trials(db, play(db, hurried, Scripted({"move": [Press(200, key="4")]}))[1], "move_rt_ms") == [200, 200]


@pytest.mark.parametrize(
    ("while_asked", "then", "ending"),
    [
        ([], at(HOME, 500), STOPPED_BY_CHILD),
        (at(HAND, 100, 300, 500) + at(HOME, 900, 1200), at(HOME, 100), STOPPED_BY_CHILD),
        ([], strays(100) + at(HOME, 500), STOPPED_BY_CHILD),
        ([], strays(100, 200, 300) + at(HOME, 500, 800, 1100), STOPPED_BY_CHILD),
        ([], strays(100, 200, 300) + at(HOME, 5400), STOPPED_BY_CHILD),
        ([], [Press(100, key="tab")], STOPPED_BY_CHILD),
        ([], strays(100, 200) + at(HOME, 500, 800), COMPLETE),
        ([], [Press(100 * n, key=key) for n, key in enumerate(("a", "b", "h", "left"), 1)], COMPLETE),
    ],
    ids=["calm", "impatient", "one miss", "upset", "calmed down", "by switch", "drumming", "drumming keys"],
)
def test_a_child_who_means_to_stop_can(db, while_asked, then, ending):
    script = {("move", 2): at(HAND, 100), "invite": while_asked, ("stop_choice", 1): then + at(GO, 9000)}
    script["stop_choice"] = [Press(100, key="enter"), *at(GO, 9000)]  # redrawn with the house selected
    assert play(db, THREE, Scripted(script))[0] == ending


def test_no_plain_key_stops_or_spoils_from_the_pause_menu(db):
    keys = [Press(100 * n, key=key) for n, key in enumerate(("q", "x", "enter"), 1)]
    ending, session = play(db, THREE, Scripted({("gap", 1): [Press(9, key="escape")], "pause": keys}))
    assert (ending, trials(db, session, "outcome")) == (COMPLETE, ["answered"] * 3)


@pytest.mark.parametrize("keyboard", [False, True])
def test_a_drummer_gets_through_assent_and_a_whole_assessment(db, keyboard):
    stage = DrummedStage(Random(2), keyboard)
    assert play(db, load_protocol("witch-brief"), who=[enrolled(db, "anna")], stage=stage)[0].status is Status.COMPLETE


def test_every_lapse_has_its_words_on_the_laptop_or_in_the_player():
    assert set(Lapse) <= {*load_language("en").labels, *own_words()["en"]["labels"]}


@pytest.mark.parametrize("lapse", [Lapse.FROZEN, Lapse.COVERED, Lapse.UNFOCUSED])
def test_a_lapse_spoils_the_trial_and_pauses_once_with_its_reason(db, lapse):
    player = Scripted({("move", 2): [Press(50, key=lapse)], "pause": [Press(9, key=lapse), Press(99, key="enter")]})
    ending, session = play(db, THREE, player)
    assert (ending, trials(db, session, "outcome")) == (COMPLETE, ["answered", "spoiled", "answered"])
    (menu,) = player.scenes("pause")
    assert load_language("en").labels[lapse] in [item.text for item in menu.items(0) if isinstance(item, Label)]
    assert session_frame(db, Selection())["faults"][0] == lapse


def test_the_time_spent_frozen_is_not_active_time(db):
    class Sleeping(VirtualStage):
        def wait(self, until_ms):
            presses = super().wait(until_ms)
            self._now_ms += 3_600_000 * any(press.key == Lapse.FROZEN for press in presses)
            return presses

    player = Scripted({("move", 2): [Press(50, key=Lapse.FROZEN)], "pause": [Press(99, key="enter")]})
    play(db, THREE, stage=Sleeping(player))
    assert session_frame(db, Selection())["active_minutes"][0] < 1


def test_a_stored_trial_whose_dice_stayed_up_is_not_scored(db):
    _, session = play(db, THREE)
    with db.writing() as connection:
        connection.execute(text("UPDATE witch_trials SET slip_ms = CASE trial WHEN 1 THEN 30000 WHEN 2 THEN 900 END"))
    assert trials(db, session, "outcome", "correct") == [("spoiled", None), ("answered", 1), ("answered", 1)]


def test_a_window_without_the_keyboard_asks_for_a_press_before_anything_else(db):
    player = Scripted({"wake": at(GO, 60_000)})
    stage = VirtualStage(player)
    stage.has_keyboard = False
    assert play(db, THREE, who=[enrolled(db, "anna")], stage=stage)[0] == COMPLETE
    assert [scene.name for scene in player.seen[:3]] == ["wake", "invite", "assent"]


def test_a_touch_is_recorded_as_one_without_being_declared(db):
    player = Scripted({("move", 1): [Press(900, x=X, y=Y, touch=True)]})
    assert trials(db, play(db, THREE, player)[1], "input") == ["touch", "mouse", "mouse"]
