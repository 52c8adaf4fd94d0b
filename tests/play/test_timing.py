"""Frame arithmetic, what may happen in a timed phase, and the rig check. Speed itself is for benchmarks/."""

import json
import sys
from dataclasses import replace
from itertools import count, cycle
from random import Random

import pytest
from sqlalchemy import event

from fextask.files.languages import load_language
from fextask.play.records import Press, Verdict
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.stages.virtual.stage import VirtualStage
from fextask.stages.window import checks
from fextask.stages.window.clock import press_time
from fextask.stages.window.rig import long_checks
from fextask.stages.window.window import frame_ms_from
from fextask.store.played.selection import Selection
from tests.support.playing import Scripted, play, protocol, trials
from tests.support.unshipped import once_shipped
from tests.support.window import finished, short_protocol

RATES = [(60, 12), (75, 15), (120, 24), (144, 29)]  # and the frames nearest to 200 ms
TIMED = {"trials": 10, "ready_ms": 0, "dice_ms": 200, "delay_ms": 100, "response": "cauldron"}  # four flips a trial


@pytest.mark.parametrize(("hz", "frames"), RATES)
@pytest.mark.parametrize(
    ("drops", "dice_late", "slip"),
    [([0, 0, 0, 0], 0, 0), ([2, 0, 0, 1], 0, 0), ([0, 1, 0, 0], 1, 1), ([0, 1, 3, 0], 1, 3)],
)
def test_a_dropped_frame_lengthens_only_the_phase_before_it_and_is_marked(db, hz, frames, drops, dice_late, slip):
    frame = 1000 / hz
    player = Scripted({"move": [Press(700, key="1")]})
    _, session = play(db, protocol(TIMED), player, frame_ms=frame, dropped_frames=cycle(drops).__next__)
    for row in trials(db, session, "dice_ms", "slip_ms", "move_rt_ms"):
        assert row == pytest.approx(((frames + dice_late) * frame, slip * frame, 700), abs=0.001)


def test_a_session_gets_a_timing_summary(db):
    drops = iter([0, 2, 0, 0, 0, 0, 1, 0] + [0] * 32)
    play(db, protocol(TIMED), frame_ms=10, dropped_frames=drops.__next__)
    scores = load_results(db, Selection()).scores.set_index("measure")
    assert scores.loc[["timing_slipped", "timing_worst_slip_ms"], "value"].tolist() == pytest.approx([0.2, 20])
    assert "badly_timed" in scores.loc["ability", "flag"]


@pytest.mark.parametrize("hz", [60, 75, 120, 144])
def test_the_refresh_rate_is_found_despite_jitter_and_drops(hz):
    rng = Random(hz)
    intervals = [1000 / hz * (2 if n in (3, 14) else 1) + rng.gauss(0, 0.1) for n in range(24)]
    assert 1000 / frame_ms_from(intervals) == pytest.approx(hz, rel=0.01)


@pytest.mark.parametrize("intervals", [[0.2, 1.7] * 12, [16.0, 17.5] * 12, [100.0] * 24, [5, 5, 40, 40, 19, 19] * 4])
def test_flips_that_do_not_wait_are_not_taken_for_vertical_sync(intervals):
    assert frame_ms_from(intervals) is None


@pytest.mark.parametrize(
    ("seen", "stamp", "began"),
    [(1000.7, 1000, 1000.7), (1020.7, 1000, 1000.5), (2**32 + 5.0, 2**32 - 3, 2**32 - 2.5), (1000.7, 900_000, 1000.7)],
    ids=["read at once", "read late", "across the wrap", "another clock"],
)
def test_a_press_that_was_read_late_takes_the_x_servers_time(seen, stamp, began):
    assert press_time(seen, stamp) == pytest.approx(began)


@pytest.mark.parametrize("name", ["witch-assess", "witch-train", "witch-coach", "witch-timing"])
def test_nothing_is_written_or_loaded_while_a_timed_scene_is_on_screen(db, name):
    player, during = Scripted(), []
    stage = VirtualStage(player)
    stage.prepare = lambda *_: during.append(player.seen[-1].name if player.seen else None)
    event.listen(db._engine, "before_cursor_execute", lambda *_: stage.prepare())
    play(db, once_shipped(name), stage=stage)
    assert "gap" in during and not {"dice", "delay", "move", "chosen", "search"} & set(during)


@pytest.mark.window
def test_the_real_window_uploads_nothing_and_collects_no_garbage_in_a_timed_phase(launch, tmp_path):
    path, _ = short_protocol(tmp_path, 'trials = 12\nchant = true\nfeedback = "explain"')
    aided = 'trials = 3\nteach = "none"\ncounting_aid = true\ndistractor = true\ndelay_ms = 1000\n'
    path.write_text(f"sounds = true\n{path.read_text()}\n[[block]]\n{aided}")
    log = tmp_path / "work.json"
    finished(launch("run", path, "--guest", "--input", "keyboard", robot=True, ROBOT_WORK=str(log)))
    work = json.loads(log.read_text())
    assert work["upload"] and work["collection"]
    assert not {"dice", "delay", "move", "chosen", "search"} & {*work["upload"], *work["collection"]}


def rig(script, arrives=lambda number: 1, **stage):
    """`arrives` gives the delay of each press of the burst, or None for one that is lost."""
    answers = {"rig_pointer": lambda scene: [tap(scene, "go", 500)], "rig_keyboard": [Press(500, key="space")]}
    player = Scripted(answers | {"rig_sound": [Press(500, key="y")]} | script, lambda scene: [])
    virtual, numbers = VirtualStage(player, **stage), count(1)

    def post_space():
        if (delay_ms := arrives(next(numbers))) is not None:
            virtual._coming.append(Press(virtual.now_ms() + delay_ms, key="space"))
        return True

    return {check.name: check for check in long_checks(virtual, load_language("en"), 10_000, post_space)}


def test_the_rig_check_passes_a_good_machine_and_gives_a_bad_one_remedies():
    assert {check.status for check in rig({}).values()} == {"ok"}
    faulty = {"rig_pointer": [Press(9, x=500, y=400)], "rig_keyboard": [], "rig_sound": [Press(500, key="n")]}
    found = rig(faulty, dropped_frames=cycle([0] * 19 + [1]).__next__)
    statuses = {"dropped frames": "warn", "mouse or touch": "fail", "keyboard": "not checked", "sound": "fail"}
    assert found.pop("burst of presses").finding.startswith("100 of 100")
    assert {name: check.status for name, check in found.items()} == statuses
    assert all(check.remedy for check in found.values()) and found["dropped frames"].finding.startswith("9 of 180")


@pytest.mark.parametrize(
    ("arrives", "status", "finding"),
    [
        (lambda number: None if number == 60 else 1, "fail", "99 of 100"),
        (lambda number: None if number > 40 else 1, "fail", "40 of 50"),
        (lambda number: 120 if number == 60 else 1, "warn", "slowest took 120 ms"),
    ],
)
def test_the_burst_shows_presses_that_are_lost_or_late(arrives, status, finding):
    burst = rig({}, arrives)["burst of presses"]
    assert burst.status == status and finding in burst.finding


@pytest.mark.parametrize(
    ("statuses", "answer"),
    [
        ({}, "Yes, for training, games and assessment, with reaction times."),
        (
            {"dropped frames": "warn"},
            "Yes for training, games and accuracy, but not for comparing reaction times (drop",
        ),
        ({"sound": "warn"}, "an adult must read the captions out"),
        ({"keyboard": "not checked"}, "with reaction times. Not checked: keyboard."),
        ({"keyboard": "not checked", "mouse or touch": "not checked"}, "Cannot tell"),
        ({"sound": "warn", "burst of presses": "fail"}, "No, not yet. Put this right first: burst of presses."),
    ],
)
def test_the_rig_check_ends_in_one_answer(statuses, answer):
    found = [replace(check, status=Verdict(statuses.get(name, "ok"))) for name, check in rig({}).items()]
    assert answer in checks.overall(found).finding


@pytest.mark.parametrize(
    ("frame_ms", "pixels", "points", "statuses"),
    [
        (1000 / 59.94, (2880, 1800), (1440, 900), ["ok", "ok", "ok"]),
        (1000 / 30, (1920, 1080), (1536, 864), ["warn", "ok", "warn"]),
        (None, (800, 600), (800, 600), ["not checked", "warn", "warn"]),
    ],
)
def test_refresh_rate_sync_and_scaling_are_judged(frame_ms, pixels, points, statuses):
    assert [check.status for check in checks.screen_checks(frame_ms, pixels, points)] == statuses


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a display")
def test_the_rig_check_fails_without_a_display(fextask):
    assert "no display" in fextask("rig", refused=True)


@pytest.mark.window
def test_the_rig_check_in_the_real_window(launch):
    printed = " ".join(finished(launch("rig", "--wait", 0)).split())
    assert "vertical sync warn" in printed and "scaling ok 1024 x 768" in printed and "database folder ok" in printed
    assert "100 of 100" in printed and "Can I use this computer? Cannot tell" in printed
