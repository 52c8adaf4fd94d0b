"""The runner, on the virtual Stage, where every time is known exactly."""

import pytest
from sqlalchemy import text

from fextask.errors import FextaskError
from fextask.play.records import Ending, Press, Status
from fextask.play.simulated import tap
from fextask.results.session_table import session_frame
from fextask.store.played.recorder import stored_rows
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import session_lock
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.screens.layout import FULL_RING
from tests.support.playing import BOTH, Scripted, child, enrolled, play, protocol, trials

STIMULUS = ("trial", "block", "figure", "start_square", "pips", "arrow", "look", "transition", "board")


def key(name, after_ms=100):
    return [Press(after_ms, key=name)]


def test_each_rt_runs_from_its_own_screen(db):
    player = Scripted({"move": key("3", 1234), "search": key("7", 567)})
    _, session = play(db, protocol({"trials": 1}), player)
    assert trials(db, session, "chosen_cauldron", "chosen_ingredient", "move_rt_ms", "search_rt_ms", "input") == [
        (3, 7, 1234, 567, "keyboard")
    ]


def test_every_phase_and_press_is_kept(db):
    block = {"trials": 1, "ready_ms": 500, "dice_ms": 1000, "delay_ms": 250, "feedback": "move", "response": "cauldron"}
    _, session = play(db, protocol(block), Scripted({"dice": key("4", 40)}), frame_ms=None)
    phases = stored_rows(db, session)["witch_trials"][0]["phases"]
    assert [phase["name"] for phase in phases] == ["ready", "dice", "delay", "move", "act", "potion"]
    assert [phase["onset_ms"] for phase in phases[:4]] == [0, 500, 1500, 1750]
    assert phases[1]["presses"] == [{"at_ms": 540, "key": "4"}]
    assert trials(db, session, "correct") == [1]


def test_a_time_out_is_wrong_and_has_no_rt(db):
    late = {("move", 1): key("1", 2001), ("move", 2): key("1", 1999), "search": []}
    _, session = play(db, protocol({"trials": 2, "move_deadline_ms": 2000}), Scripted(late))
    assert trials(db, session, "outcome", "correct", "move_rt_ms", "search_rt_ms") == [
        ("timeout", 0, None, None),
        ("timeout", 0, 1999, None),
    ]


def test_counting_with_a_finger_does_not_answer(db):
    def count_then_answer(scene):
        squares = [Press(100 * (n + 1), x=FULL_RING.at(n)[0], y=FULL_RING.at(n)[1]) for n in range(10)]
        return [*squares, tap(scene, "cauldron:5", 3000)]

    _, session = play(db, protocol({"trials": 1, "response": "cauldron"}), Scripted({"move": count_then_answer}))
    assert trials(db, session, "chosen_cauldron", "move_rt_ms") == [(5, 3000)]


def test_a_press_just_before_the_onset_does_not_answer(db):
    player = Scripted({"delay": key("1", 499), "move": key("2", 900)})
    _, session = play(db, protocol({"trials": 1, "response": "cauldron", "delay_ms": 500}), player)
    assert trials(db, session, "chosen_cauldron", "move_rt_ms") == [(2, 900)]


@pytest.mark.parametrize(("hz", "frames"), [(60, 13), (75, 16), (120, 25), (144, 30)])
def test_durations_are_whole_frames(db, hz, frames):
    _, session = play(db, protocol({"trials": 3, "dice_ms": 210}), frame_ms=1000 / hz)
    assert trials(db, session, "dice_ms") == pytest.approx([frames * 1000 / hz] * 3, abs=0.001)


def test_the_timing_protocol_starts_at_once_and_ties_the_patch_to_the_dice(db):
    player = Scripted()
    _, session = play(db, load_protocol("witch-timing"), player, frame_ms=None)
    assert [(scene.name, scene.patch) for scene in player.seen] == [
        ("dice", True),
        ("move", False),
        ("gap", False),
    ] * 60
    assert set(trials(db, session, "dice_ms", "correct", "outcome")) == {(200, None, "answered")}


def test_escape_pauses_and_the_pause_is_not_active_time(db):
    player = Scripted({("move", 2): key("escape"), "pause": key("enter", 3_600_000)})
    ending, session = play(db, protocol({"trials": 3}), player)
    assert ending == Ending(Status.COMPLETE)
    assert trials(db, session, "outcome", "after_break") == [("answered", 1), ("spoiled", 0), ("answered", 1)]
    assert session_frame(db, Selection())["active_minutes"][0] < 1


def test_a_pause_before_the_dice_spoils_nothing(db):
    _, session = play(db, protocol({"trials": 2}), Scripted({("ready", 2): key("escape"), "pause": key("enter")}))
    assert trials(db, session, "outcome") == ["answered", "answered"]


def test_a_stopped_session_resumes_with_the_same_plan(db):
    plan, anna = protocol({"trials": 4}, {"trials": 6, **BOTH}), enrolled(db, "anna")
    _, whole = play(db, plan, seed=5)
    ending, session = play(db, plan, Scripted({("gap", 6): key("escape"), "pause": key("ctrl+q")}), [anna], seed=5)
    assert (ending, len(trials(db, session, "trial"))) == (Ending(Status.STOPPED, "adult"), 6)

    edited_since = protocol({"trials": 1})
    assert play(db, edited_since, who=[anna], resume=True) == (Ending(Status.COMPLETE), session)
    assert trials(db, session, *STIMULUS) == trials(db, whole, *STIMULUS)
    with pytest.raises(FextaskError, match="no unfinished"):
        play(db, plan, who=[anna], resume=True)


def crashed(db, plan, scene, who=None):
    with pytest.raises(ZeroDivisionError):
        play(db, plan, Scripted({scene: lambda _: 1 / 0}), who)
    return session_frame(db, Selection()).iloc[-1]


@pytest.mark.parametrize(("scene", "kept"), [(("move", 3), 2), (("act", 3), 3), (("potion", 3), 3)])
def test_a_crash_keeps_every_answered_trial(db, scene, kept):
    plan = protocol({"trials": 5, "feedback": "move"})
    row = crashed(db, plan, scene)
    assert (row["status"], len(trials(db, row["session"], "trial"))) == ("interrupted", kept)
    play(db, plan, resume=True)
    assert trials(db, row["session"], "trial") == [1, 2, 3, 4, 5]


def test_resume_takes_only_that_childs_session_and_only_when_it_is_not_running(db):
    plan, anna, ben = protocol({"trials": 3}), enrolled(db, "anna"), enrolled(db, "ben")
    row = crashed(db, plan, ("move", 2), [anna])
    for other in (ben, None):
        with pytest.raises(FextaskError, match="no unfinished"):
            play(db, plan, who=[other], resume=True)
    with session_lock(db, row["session"]), pytest.raises(FextaskError, match="still running"):
        play(db, plan, who=[anna], resume=True)


def test_a_plan_that_no_longer_matches_is_not_resumed(db):
    plan = protocol({"trials": 3})
    crashed(db, plan, ("move", 2))
    with db.writing() as connection:
        connection.execute(text("UPDATE witch_trials SET pips = pips + 1"))
    with pytest.raises(FextaskError, match="planned differently"):
        play(db, plan, resume=True)


def test_simulated_rts_grow_with_pips_reversals_and_switches(db):
    with db.writing():
        _, session = play(db, protocol({"trials": 2400, "response": "cauldron", **BOTH}), child())
    rows = trials(db, session, "move_rt_ms", "pips", "figure", "look", "transition")

    def mean(column, value):
        chosen = [row[0] for row in rows if row[column] == value]
        return sum(chosen) / len(chosen)

    assert mean(1, 6) > mean(1, 3) > mean(1, 1)
    assert mean(2, "fex") > mean(2, "witch")
    assert mean(3, "hat") > mean(3, "face")
    assert mean(4, "switch") > mean(4, "repeat")


def test_a_middling_simulated_child_slips_at_the_stated_rate(db):
    with db.writing():
        _, session = play(db, protocol({"trials": 3000, "response": "cauldron"}), child(-2.4))
    # Neither a miscount nor a forgotten die (each 8.3%), or a lucky guess of 1 in 6: 0.917 * (0.917 + 0.083 / 6).
    assert sum(trials(db, session, "correct")) / 3000 == pytest.approx(0.853, abs=0.02)
