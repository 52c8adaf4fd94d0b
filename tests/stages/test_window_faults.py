"""What children and laptops do to the real window."""

import signal
import subprocess
import time
from random import Random

import pytest

from fextask.play.overlay import HAND
from fextask.play.screens import GO, HOME
from fextask.tasks.witch.play.screens.layout import FULL_RING, tile_targets
from tests.support.window import finished, is_paused, offered_green, response_begins, short_protocol, until

pytestmark = pytest.mark.window

CAULDRONS = 'trials = 3\nresponse = "cauldron"\n'


def answer(xvfb, *keys):
    for key in keys:
        response_begins(xvfb)
        time.sleep(0.1)
        xvfb.hands.key(key)


def test_a_held_key_answers_once(exported, launch, xvfb, tmp_path):
    process = launch("run", short_protocol(tmp_path, CAULDRONS + "move_deadline_ms = 900")[0], "--guest")
    response_begins(xvfb)
    time.sleep(0.1)
    xvfb.hands.hold("3")
    finished(process)
    tables = exported()
    assert [row["outcome"] for row in tables["witch_trials"]] == ["answered", "timeout", "timeout"]
    assert tables["sessions"][0]["input_method"] == "x11"


@pytest.mark.slow
def test_a_second_tap_does_not_answer_the_search(exported, launch, xvfb, tmp_path):
    process = launch("run", short_protocol(tmp_path, "trials = 1")[0], "--guest")
    tiles, bottom = tile_targets(False, False), FULL_RING.cauldron(4)
    assert tiles[8].holds(*bottom)
    response_begins(xvfb)
    time.sleep(0.1)
    xvfb.hands.click(*bottom)
    time.sleep(0.5)
    xvfb.hands.click(*bottom)
    time.sleep(0.5)
    xvfb.hands.click(tiles[0].x, tiles[0].y)
    finished(process)
    assert [(row["chosen_cauldron"], row["chosen_ingredient"]) for row in exported()["witch_trials"]] == [("4", "0")]


@pytest.mark.parametrize("during", ["dice", "move"])
def test_a_freeze_spoils_the_trial_and_pauses(exported, launch, xvfb, tmp_path, during):
    process = launch("run", short_protocol(tmp_path, CAULDRONS)[0], "--guest")
    xvfb.wait_for_patch(white=True) if during == "dice" else response_begins(xvfb)
    time.sleep(0.1)
    process.send_signal(signal.SIGSTOP)
    time.sleep(1.5)
    xvfb.hands.key("5")  # the child tries to answer a frozen screen
    process.send_signal(signal.SIGCONT)
    until(lambda: is_paused(xvfb))
    time.sleep(0.1)
    xvfb.hands.key("Return")
    answer(xvfb, "1", "2")
    assert "paused by itself" in finished(process)
    tables = exported()
    assert [(row["outcome"], row["chosen_cauldron"]) for row in tables["witch_trials"]] == [
        ("spoiled", ""),
        ("answered", "1"),
        ("answered", "2"),
    ]
    assert tables["sessions"][0]["faults"] == "window_frozen"


@pytest.mark.parametrize("size", [(1024, 768), (500, 600)], ids=["whole", "part"])
def test_a_covering_window_spoils_the_trial_and_the_picture_comes_back(exported, launch, xvfb, tmp_path, size):
    process = launch("run", short_protocol(tmp_path, CAULDRONS + "move_deadline_ms = 900")[0], "--guest")
    response_begins(xvfb)
    with xvfb.covered(*size):
        time.sleep(1.5)
        assert not is_paused(xvfb)
    until(lambda: is_paused(xvfb))
    xvfb.hands.key("Return")
    answer(xvfb, "1", "2")
    finished(process)
    tables = exported()
    assert [row["outcome"] for row in tables["witch_trials"]] == ["spoiled", "answered", "answered"]
    assert tables["sessions"][0]["faults"] == "window_covered"


@pytest.mark.slow
def test_drumming_stops_nothing_but_the_child_still_can(exported, launch, xvfb, tmp_path):
    process = launch("run", short_protocol(tmp_path, CAULDRONS.replace("3", "4"))[0], "--guest")
    rng = Random(1)

    def drum(last):
        for _ in range(3):
            xvfb.hands.click(rng.uniform(200, 800), rng.uniform(80, 140))
        last()
        time.sleep(0.3)

    xvfb.wait_for_patch(white=True)
    xvfb.hands.key("Escape")
    until(lambda: is_paused(xvfb))
    drum(lambda: xvfb.hands.key("q"))
    drum(lambda: xvfb.hands.click(720, 370))  # the adult's house
    assert is_paused(xvfb)
    xvfb.hands.key("Return")
    for then in ([GO], [HOME, HOME]):
        xvfb.wait_for_patch(white=True)
        xvfb.hands.click(HAND.x, HAND.y)
        until(lambda: offered_green(xvfb))
        drum(lambda: xvfb.hands.click(HOME.x, HOME.y))
        assert offered_green(xvfb)
        for button in then:
            xvfb.hands.click(button.x, button.y)
    finished(process)
    assert exported()["sessions"][0]["stop_reason"] == "child"


@pytest.mark.slow
def test_the_digit_row_of_a_french_keyboard_answers_without_shift(exported, launch, xvfb, tmp_path):
    xvfb.hands.key("Shift_L")  # the first fake press resets the layout
    subprocess.run(["setxkbmap", "fr"], env=xvfb.env, check=True)
    process = launch("run", short_protocol(tmp_path, CAULDRONS + "move_deadline_ms = 2000")[0], "--guest")
    answer(xvfb, "1", "2", "0")  # the places of &, é and à
    finished(process)
    assert [row["chosen_cauldron"] for row in exported()["witch_trials"]] == ["1", "2", "0"]


def test_polling_is_recorded_when_it_is_used(exported, launch, xvfb, tmp_path):
    process = launch("run", short_protocol(tmp_path, CAULDRONS)[0], "--guest", FEXTASK_INPUT="polling")
    answer(xvfb, "1", "2", "3")
    finished(process)
    tables = exported()
    assert [row["chosen_cauldron"] for row in tables["witch_trials"]] == ["1", "2", "3"]
    assert tables["sessions"][0]["input_method"] == "polling"


@pytest.mark.slow
@pytest.mark.parametrize("xvfb", [(1024 + 1280, 800)], indirect=True)
def test_a_second_screen_can_be_chosen_and_a_third_is_refused(launch, xvfb):
    xvfb.split(1024)
    process = launch("rig", "--wait", 0, "--screen", 1, "--json")
    until(lambda: xvfb.pixel(1024 + 640, 400) != (0, 0, 0))
    assert xvfb.pixel(512, 400) == (0, 0, 0)
    assert "1280 x 800 pixels" in finished(process)
    process = launch("run", "witch-timing", "--guest", "--screen", 2)
    assert "no screen 2: this computer has screens 0 to 1" in " ".join(process.communicate(timeout=60)[0].split())
