"""The real program in the real window, watched through Xvfb's frame buffer and pressed through XTEST."""

import time
from itertools import pairwise
from statistics import median

import pytest

from fextask.tasks.witch.play.screens.layout import CENTRE_Y, FULL_RING, tile_targets
from tests.support.window import (
    finished,
    give_assent,
    is_paused,
    response_begins,
    short_protocol,
    until,
)

pytestmark = pytest.mark.window


def test_real_clicks_and_keys_reach_the_export_with_their_rts(fextask, exported, launch, xvfb, tmp_path):
    path, puzzles = short_protocol(tmp_path, "trials = 6")
    fextask("child", "add", "007")
    fextask("consent", "007", "--grant", "tasks,research")
    process = launch("run", path, "--child", "007", "--seed", 7)
    give_assent(xvfb)
    expected, waits = [], []

    def press(trial, number, place, onset, wait_s):
        time.sleep(wait_s)
        waits.append(1000 * (time.perf_counter() - onset))
        if trial % 2:
            xvfb.hands.key(str(number))
        else:
            xvfb.hands.click(*place, button=3 if trial == 4 else 1)  # a long touch arrives as a right click

    for n, puzzle in enumerate(puzzles):
        cauldron = (puzzle.cauldron + (n in (1, 4))) % 10
        ingredient = (puzzle.ingredient + (n == 2)) % 10
        tile = tile_targets(False, False)[ingredient]
        onset = response_begins(xvfb)
        press(n, cauldron, FULL_RING.cauldron(cauldron), onset, 0.5 + 0.2 * n)
        press(n, ingredient, (tile.x, tile.y), xvfb.wait_for_patch(white=True), 0.8)
        xvfb.wait_for_patch(white=False)
        expected.append((str(cauldron), str(ingredient), "101101"[n], "keyboard" if n % 2 else "mouse"))
    assert "Accuracy" in finished(process)

    tables = exported("--child", "007")
    rows = tables["witch_trials"]
    assert [
        (row["chosen_cauldron"], row["chosen_ingredient"], row["cauldron_correct"], row["input"]) for row in rows
    ] == expected
    assert [row["correct"] for row in rows] == list("100101")
    # Loose enough for a busy machine, yet tight enough to tell every trial and screen from the others.
    assert [float(row[rt]) for row in rows for rt in ("move_rt_ms", "search_rt_ms")] == pytest.approx(waits, abs=95)
    assert [(row["child"], row["status"]) for row in tables["sessions"]] == [("007", "complete")]


def test_a_kill_loses_no_finished_trial_and_resume_completes_the_plan(exported, launch, xvfb, tmp_path):
    path, puzzles = short_protocol(tmp_path, 'trials = 5\nresponse = "cauldron"')

    def answer(puzzle):
        response_begins(xvfb)
        time.sleep(0.15)
        xvfb.hands.click(*FULL_RING.cauldron(puzzle.cauldron))

    process = launch("run", path, "--guest", "--seed", 7)
    for puzzle in puzzles[:3]:
        answer(puzzle)
    response_begins(xvfb)
    process.kill()
    process.wait()
    tables = exported()
    assert (len(tables["witch_trials"]), tables["sessions"][0]["status"]) == (3, "interrupted")

    process = launch("run", path, "--guest", "--resume")
    for puzzle in puzzles[3:]:
        answer(puzzle)
    finished(process)
    tables = exported()
    assert [(row["trial"], row["correct"]) for row in tables["witch_trials"]] == [(str(n), "1") for n in range(1, 6)]
    assert [(row["status"], row["runs"]) for row in tables["sessions"]] == [("complete", "2")]


def test_a_held_button_answers_nothing_and_escape_pauses(exported, launch, xvfb, tmp_path):
    path, _ = short_protocol(tmp_path, 'trials = 3\nresponse = "any"\nmove_deadline_ms = 600')
    process = launch("run", path, "--guest")
    xvfb.wait_for_patch(white=True)
    xvfb.hands.button(down=True)
    xvfb.wait_for_patch(white=False)
    xvfb.wait_for_patch(white=True)
    xvfb.hands.button(down=False)
    xvfb.hands.key("Escape")
    until(lambda: is_paused(xvfb))
    time.sleep(0.2)
    xvfb.hands.key("Control_L", "q")
    assert "--resume" in finished(process)
    tables = exported()
    assert [row["outcome"] for row in tables["witch_trials"]] == ["timeout", "spoiled"]
    assert (tables["sessions"][0]["status"], tables["sessions"][0]["stop_reason"]) == ("stopped", "adult")


@pytest.mark.parametrize(
    ("command", "fewest_trials"),
    [
        ("run witch-assess --guest", 70),
        ("run witch-coach --guest --language de --large-targets --reduced-motion", 33),
        ("play witch --players 3 --figures both --dice green,blue --beat-that", 12),
        ("play witch --way quick --players 4 --dice blue --input keyboard", 4),
    ],
)
@pytest.mark.slow
def test_each_kind_of_session_is_played_to_its_end_with_real_clicks(exported, launch, command, fewest_trials):
    finished(launch(*command.split(), "--seed", 1, robot=True, ROBOT_LOGIT="-50"))
    tables = exported()
    assert {row["status"] for row in tables["sessions"]} == {"complete"}
    assert len(tables["witch_trials"]) >= fewest_trials
    assert {row["correct"] for row in tables["witch_trials"]} == {"1"}


@pytest.mark.parametrize("options", ["--players 1", "--players 2 --witches sly --swap-rule --no-teach"])
@pytest.mark.slow
def test_a_whole_game_of_soup_is_played_with_real_clicks(exported, launch, options):
    finished(launch("play", "soup", *options.split(), "--seed", 1, robot=True))
    tables = exported()
    assert {row["ended"] for row in tables["soup_players"]} == {"finished"}
    assert {row["input"] for row in tables["soup_decisions"] if row["choice"] != "silent"} == {"mouse"}
    assert "1" in {row["caller"] for row in tables["soup_turns"]}


DESIGN = """
greet = false
[[block]]
figures = ["witch", "fex"]
dice = { orange = "rolled" }
teach = "none"
response = "cauldron"
trials = 6
dice_ms = 300
move_deadline_ms = 200
condition = [
  { name = "a", cue_ms = 100, delay_ms = 500 },
  { name = "b", cue_ms = [600, 1200], delay_ms = 3000, distractor = true },
  { name = "c", cue_ms = 1200, delay_ms = 8000 },
]
"""


@pytest.mark.slow
def test_the_cue_and_each_delay_are_on_screen_for_as_long_as_was_stored(exported, launch, xvfb, tmp_path):
    (tmp_path / "design.toml").write_text(DESIGN)
    process, seen = launch("run", tmp_path / "design.toml", "--guest"), []
    orange, purple, question = (
        (494, CENTRE_Y + 20),
        (567, CENTRE_Y + 38),
        [(512, CENTRE_Y + dy) for dy in range(-30, 31, 6)],
    )

    def on_screen():
        (red, green, blue), right = xvfb.pixel(*orange), xvfb.pixel(*purple)
        if red > 200 > green > 90 > blue:
            return "dice" if right[2] > right[0] > right[1] else "cue"
        return "move" if (255, 248, 230) in [xvfb.pixel(*point) for point in question] else "other"

    while process.poll() is None:
        if (now := on_screen()) != (seen[-1][0] if seen else None):
            seen.append((now, 1000 * time.perf_counter()))
        time.sleep(0.001)
    finished(process)
    lasted = [(name, end - start) for (name, start), (_, end) in pairwise(seen) if end - start > 30]
    cues = [n for n, (name, _) in enumerate(lasted) if name == "cue"]
    stored = exported()["witch_trials"]
    assert [[name for name, _ in lasted[n : n + 4]] for n in cues] == [["cue", "dice", "other", "move"]] * 6
    for key, later in (("planned_cue_ms", 0), ("planned_delay_ms", 2)):
        errors = [lasted[n + later][1] - int(row[key]) for n, row in zip(cues, stored, strict=True)]
        print(key, [round(error, 1) for error in errors])
        assert abs(median(errors)) < 50  # the right one of several durations; benchmarks/ judges precision


@pytest.mark.slow
def test_sides_and_span_are_played_with_real_clicks(exported, launch, tmp_path):
    blocks = {"sides": 'rule = "mixed"\ntrials = 5', "span": 'direction = "backward"\nlongest = 3'}
    for game, block in blocks.items():
        path = tmp_path / f"{game}.toml"
        path.write_text(f'game = "{game}"\ngreet = false\n[[block]]\n{block}\npractice = {{ to_pass = 1 }}')
        finished(launch("run", path, "--guest", robot=True, ROBOT_LOGIT="-50"))
    tables = exported()
    for name, trials in (("sides_trials", 6), ("span_trials", 5)):
        assert [(row["correct"], row["input"]) for row in tables[name]] == [("1", "mouse")] * trials
