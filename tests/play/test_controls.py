"""The adult's controls, the child's stop hand, speech and the accommodations."""

from dataclasses import replace

import pytest

from fextask.files.languages import load_language
from fextask.play.overlay import CONFIRM, HAND
from fextask.play.records import Accommodations, Ending, Input, Press, Settings, Status
from fextask.play.scene import HEIGHT, Label, Style
from fextask.play.simulated import tap
from fextask.results.session_table import session_frame
from fextask.stages.virtual.stage import VirtualStage
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.screens.layout import FULL_RING
from tests.support.playing import Scripted, child, play, protocol, trials

ONE = protocol({"trials": 1, "response": "cauldron"})
THREE = protocol({"trials": 3, "response": "cauldron"})
LEFT, RIGHT = Press(100, x=20, y=20), Press(900, x=1000, y=20)


def keys(*names):
    return [Press(100 * n, key=name) for n, name in enumerate(names, 1)]


def button(name):
    return lambda scene: [tap(scene, name, 500)]


def aided(**aids):
    return Settings(accommodations=Accommodations(**aids))


def test_the_adult_can_do_everything_by_touch(db):
    script = {("move", 2): [LEFT, RIGHT], ("pause", 1): button("repeat"), ("gap", 2): [LEFT, replace(RIGHT, at_ms=200)]}
    script |= {("pause", 2): button("spoil"), ("move", 4): [LEFT, RIGHT], ("pause", 3): button("stop")}
    player = Scripted(script)
    ending, session = play(db, protocol({"trials": 6, "response": "cauldron"}), player)
    assert ending == Ending(Status.STOPPED, "adult")
    assert trials(db, session, "outcome", "correct") == [("answered", 1)] + [("spoiled", None)] * 3
    assert "witch" in player.lines


@pytest.mark.parametrize(
    "presses",
    [
        [LEFT],
        [replace(RIGHT, at_ms=50), LEFT],
        [LEFT, replace(RIGHT, at_ms=2200)],
        [LEFT, Press(500, x=500, y=400), RIGHT],
        keys("q", "x", "r"),
    ],
)
def test_a_childs_stray_presses_do_not_break_in(db, presses):
    player = Scripted({"move": lambda scene: [*presses, tap(scene, "cauldron:1", 5000)]})
    _, session = play(db, ONE, player)
    assert trials(db, session, "outcome", "move_rt_ms") == [("answered", 5000)]


def test_the_spoil_key_marks_the_trial_on_screen_or_else_the_last(db):
    _, session = play(db, THREE, Scripted({("move", 2): keys("ctrl+x"), ("gap", 2): keys("ctrl+x")}))
    assert trials(db, session, "outcome") == ["answered", "spoiled", "spoiled"]


@pytest.mark.parametrize(
    ("choice", "ending", "count"), [("home", Ending(Status.STOPPED, "child"), 2), ("go", Ending(Status.COMPLETE), 3)]
)
def test_the_child_can_ask_to_stop_and_can_think_again(db, choice, ending, count):
    player = Scripted({("move", 2): [Press(100, x=HAND.x, y=HAND.y)], "stop_choice": button(choice)})
    got, session = play(db, THREE, player)
    assert (got, len(trials(db, session, "trial"))) == (ending, count)


def test_input_is_locked_while_an_instruction_plays_and_replay_repeats_it(db):
    stamps = []
    player = Scripted({"lesson": keys("enter"), "invite": keys("enter"), ("go_on", 1): button("replay")})
    stage = VirtualStage(lambda scene: (stamps.append(stage.now_ms()), player(scene))[1])
    play(db, protocol({"trials": 1, "teach": "full"}), stage=stage)
    clips = load_language("en").clips
    for scene, onset, following in zip(player.seen, stamps, stamps[1:], strict=False):
        assert scene.line is None or following - onset > clips[scene.line].duration_ms
    assert player.lines.count("witch_hello") == 2


@pytest.mark.parametrize(("language", "sound", "shown"), [("en", True, False), ("en", False, True), ("de", True, True)])
def test_a_line_that_cannot_be_played_is_shown_and_that_is_recorded(db, language, sound, shown):
    player = Scripted()
    play(db, load_protocol("witch-demo"), player, settings=Settings(language), sound=sound)
    texts = [item.text for item in player.seen[0].overlay if isinstance(item, Label)]
    assert texts == [load_language(language).speech["welcome"]] * shown
    assert session_frame(db, Selection())["sound"][0] == (not shown)


def test_a_speaker_that_fails_mid_session_costs_only_the_sound(db):
    player = Scripted()
    stage = VirtualStage(player)
    stage.play = lambda clip: len(player.lines) < 3
    stage.faults = lambda: ["sound_lost"] if len(player.lines) >= 3 else []
    assert play(db, load_protocol("witch-demo"), stage=stage)[0].status is Status.COMPLETE
    assert any(isinstance(item, Label) for item in player.seen[-1].overlay)
    assert session_frame(db, Selection())["sound"][0] == 0


def test_select_then_confirm_times_the_selection_that_was_confirmed(db):
    def change_mind(scene):
        return [tap(scene, "cauldron:2", 700)]

    script = {("move", 1): change_mind, ("move", 2): lambda scene: [tap(scene, "cauldron:6", 500)]}
    script[("move", 3)] = [Press(900, x=CONFIRM.x, y=CONFIRM.y)]
    _, session = play(db, ONE, Scripted(script), settings=aided(confirm=True), frame_ms=None)
    assert trials(db, session, "chosen_cauldron", "move_rt_ms") == [(6, 1200)]
    assert session_frame(db, Selection())["accommodations"][0] == "confirm"


def test_arrow_keys_and_enter_answer(db):
    script = {("move", 1): keys("right"), ("move", 2): keys("left"), ("move", 3): keys("enter")}
    _, session = play(db, ONE, Scripted(script), settings=Settings(input=Input.KEYBOARD))
    assert trials(db, session, "chosen_cauldron", "input") == [(9, "keyboard")]


@pytest.mark.parametrize(("filter_ms", "chosen"), [(0, 1), (800, 2)])
def test_the_repeat_filter_drops_a_tremor(db, filter_ms, chosen):
    player = Scripted({"search": [Press(100, key="1"), Press(2000, key="2")]})
    _, session = play(db, protocol({"trials": 1}), player, settings=aided(repeat_filter_ms=filter_ms))
    assert trials(db, session, "chosen_ingredient") == [chosen]


@pytest.mark.parametrize(
    ("aids", "row"),
    [
        ({}, ("timeout", None, None)),
        ({"deadline_factor": 2}, ("answered", 30_000, "keyboard")),
        ({"adult_entry": True}, ("answered", None, "adult")),
    ],
)
def test_a_slow_answer_counts_with_a_longer_deadline_or_when_the_adult_enters_it(db, aids, row):
    _, session = play(db, ONE, Scripted({"move": [Press(30_000, key="1")]}), settings=aided(**aids))
    assert trials(db, session, "outcome", "move_rt_ms", "input") == [row]


@pytest.mark.parametrize(("large", "chosen"), [(False, None), (True, 2)])
def test_large_targets_take_a_near_miss(db, large, chosen):
    x, y = FULL_RING.cauldron(2)
    _, session = play(db, ONE, Scripted({"move": [Press(900, x=x - 100, y=y)]}), settings=aided(large_targets=large))
    assert trials(db, session, "chosen_cauldron") == [chosen]


def test_touch_is_recorded_as_touch(db):
    play(db, ONE, settings=Settings(input=Input.TOUCH))
    assert session_frame(db, Selection())["input"][0] == "touch"


@pytest.mark.parametrize("name", ["witch-assess", "witch-basic"])
def test_targets_are_big_enough_timed_scenes_are_still_and_reduced_motion_never_slides(db, name):
    player = Scripted(fallback=child(-1.5))
    play(db, load_protocol(name), player)
    for scene in player.seen:
        assert all(target.size >= 0.09 * HEIGHT for target in scene.targets)
        assert not (scene.picture.motion_ms and (scene.targets or scene.name in ("dice", "delay")))
    acted = player.scenes("act")[0].picture
    frames = [
        {tuple(acted.draw(at_ms, Style(calm=calm))) for at_ms in range(0, int(acted.motion_ms), 16)}
        for calm in (True, False)
    ]
    assert len(frames[0]) <= acted.move.steps + 3 < len(frames[1])
