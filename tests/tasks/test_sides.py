"""Sides: its plan, its practice and stop rules, and its scores."""

import math
import re
from collections import Counter
from itertools import groupby, pairwise
from random import Random
from statistics import median

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fextask as package
from fextask.errors import ProtocolError
from fextask.play.records import Accommodations, Ending, Input, Press, Settings, Status
from fextask.play.simulated import tap
from fextask.scoring import icc
from fextask.tasks.games import parse_protocol
from fextask.tasks.protocols import load_protocol
from fextask.tasks.sides.play.course import stimuli
from fextask.tasks.sides.play.simulated import SidesChild, SidesTraits
from tests.support.analysis_scripts import script
from tests.support.playing import Scripted, enrolled, play, protocol
from tests.support.scores import scores

ASSESS = load_protocol("sides-assess")
OTHER = {"left": "right", "right": "left"}


def child(acts=None, slipping=-50):
    return Scripted(acts, SidesChild(SidesTraits(slipping), Random(1)))


def own_side(scene):
    return [tap(scene, scene.picture.stimulus.side, 600)]


def other_side(scene):
    return [tap(scene, OTHER[scene.picture.stimulus.side], 600)]


@given(st.integers(0, 10**9), st.integers(1, 12))
def test_a_mixed_block_is_balanced_and_no_answer_comes_four_times_running(seed, eights):
    listed = stimuli("mixed", 1 + 8 * eights, Random(seed))
    cells = Counter((*each, each.rule == before.rule) for before, each in pairwise(listed))
    assert list(cells.values()) == [eights] * 8
    answers = [side if rule == "same" else OTHER[side] for rule, side in listed]
    assert max(len(list(run)) for _, run in groupby(answers)) <= 3


def test_scores_agree_with_the_exported_trials(db, exported):
    assert play(db, ASSESS, child(slipping=-1))[0] == Ending(Status.COMPLETE)
    tables = exported()
    rows = [row for row in tables["sides_trials"] if row["practice"] == "0"]
    assert Counter(row["block"] for row in rows) == {"1": 12, "2": 12, "3": 33}
    for row in rows:
        assert row["correct"] == str(
            int(row["response"] == (row["side"] if row["rule"] == "same" else OTHER[row["side"]]))
        )
    right = sum(row["correct"] == "1" for row in rows[12:])
    control, mixed = (scores(tables)[name] for name in ("sides_control", "sides_mixed_rt_ms"))
    assert 33 < right < 45
    log_odds, error = math.log((right + 1) / (46 - right)), math.sqrt(1 / (right + 1) + 1 / (46 - right))
    found = [float(control[name]) for name in ("value", "ci_low", "ci_high")]
    assert found == pytest.approx([log_odds, log_odds - 1.96 * error, log_odds + 1.96 * error], abs=1e-3)
    times = [float(row["rt_ms"]) for row in rows[25:] if row["correct"] == "1"]
    assert float(mixed["value"]) == pytest.approx(median(times), abs=0.01)


def test_a_child_who_cannot_pass_the_first_practice_hears_it_three_times_and_is_thanked(db, exported):
    player = child({"same": other_side})
    assert play(db, ASSESS, player)[0] == Ending(Status.COMPLETE, "practice_not_passed")
    assert player.lines.count("sides_same") == 3 and player.lines[-1] == "finale"
    control = scores(exported())["sides_control"]
    assert control["value"] == "" and {"ended_early", "practice_failed"} <= set(control["flag"].split())


def test_a_child_who_always_taps_the_creature_is_scored_flagged_and_given_no_time_for_it(db, exported):
    def on_the_creature(scene):
        return [Press(600, x=240 if scene.picture.stimulus.side == "left" else 784, y=270)]

    play(db, ASSESS, child({"same": on_the_creature, "opposite": on_the_creature}))
    found = scores(exported())
    assert [float(found[f"sides_{rule}_accuracy"]["value"]) for rule in ("same", "opposite")] == [1, 0]
    assert found["sides_opposite_rt_ms"]["flag"].split() == ["too_inaccurate", "practice_failed"]


def test_a_child_who_stops_answering_is_not_kept_to_the_end(db, exported):
    player = child({("opposite", n): [] for n in range(8, 99)})
    assert play(db, ASSESS, player)[0] == Ending(Status.COMPLETE, "stop_rule")
    tables = exported()
    assert [row["outcome"] for row in tables["sides_trials"][-9:]] == ["answered"] + ["timeout"] * 8
    assert scores(tables)["sides_control"]["flag"].split() == ["too_few_answered", "ended_early", "disengaged"]


def test_an_anticipation_a_pause_and_a_marked_trial_are_not_scored(db, exported):
    pause, spoil = [Press(300, "escape")], [Press(300, "ctrl+x")]
    acts = {("same", 7): lambda scene: [tap(scene, "left", 150)], ("same", 9): pause, ("ready", 12): spoil}
    play(db, ASSESS, child(acts))
    tables = exported()
    assert [n for n, row in enumerate(tables["sides_trials"], 1) if row["outcome"] == "spoiled"] == [9, 11]
    assert [scores(tables)["sides_same_accuracy"][name] for name in ("value", "n")] == ["1", "9"]


@pytest.mark.parametrize("keys", [{"left": "f", "right": "j"}, {"left": "left", "right": "right"}])
def test_it_is_played_by_keys_and_with_longer_deadlines(db, exported, keys):
    def slowly(scene):
        return [Press(4000, keys[scene.picture.stimulus.answer])]

    settings = Settings(input=Input.KEYBOARD, accommodations=Accommodations(deadline_factor=2, large_targets=True))
    play(db, ASSESS, child({"same": slowly, "opposite": slowly}), settings=settings)
    assert {(row["correct"], row["input"], row["rt_ms"]) for row in exported()["sides_trials"]} == {
        ("1", "keyboard", "4000")
    }


@pytest.mark.parametrize(("game", "block"), [("sides", {"rule": "same"}), ("span", {"direction": "forward"})])
def test_an_untrained_task_cannot_be_training(game, block):
    with pytest.raises(ProtocolError, match="must stay untrained"):
        parse_protocol({"name": "x", "game": game, "purpose": "training", "block": [block]}, "x")
    with pytest.raises(ProtocolError, match="a round has only 2 trials"):
        parse_protocol({"name": "x", "game": game, "block": [block | {"practice": {"trials": 2, "to_pass": 3}}]}, "x")


@pytest.mark.parametrize(
    ("later", "clinician", "parents"),
    [(-50, "better, by more", "better than before"), (0.5, "cannot tell", "we cannot tell")],
)
def test_reports_judge_change_apart_from_the_trained_game(db, fextask, tmp_path, later, clinician, parents):
    anna = enrolled(db, "anna")
    with db.writing():
        play(db, ASSESS, child(slipping=0.5), [anna])
        play(db, protocol({"trials": 2}, purpose="training"), who=[anna])
        play(db, ASSESS, child(slipping=later), [anna])
    for audience, verdict in (("clinician", clinician), ("parents", parents)):
        fextask("report", "anna", "--for", audience, "-o", tmp_path / f"{audience}.html")
        assert f"Sides (stopping and switching): {verdict}" in (tmp_path / f"{audience}.html").read_text("utf-8")
    assert "trained task" not in fextask("analyze", "--child", "anna", "--protocol", "sides-assess")


def test_a_cohort_gets_its_retest_reliability(fextask, tmp_path):
    fextask("simulate", "sides-assess", "--children", 12, "--sessions", 2, "--seed", 1)
    scored = package.load(tmp_path / "test.db")["scores"].query("measure == 'sides_control'")
    expected = icc(scored.groupby("child")["value"].apply(list).tolist()).value
    assert re.search(rf"Retest ICC +all +{expected:.2f}", fextask("analyze"))
    table = script("reliability", tmp_path, tmp_path / "test.db", "--protocol", "sides-assess")
    assert table.query("measure == 'sides_control' and ages == 'all'")["value"].item() == pytest.approx(expected)
