"""The counting aid and the distractor, as a researcher would use them."""

import math

import numpy as np
import pytest
from scipy.special import expit

import fextask as package
from fextask import scoring
from fextask.errors import ProtocolError
from fextask.play.records import Press
from fextask.tasks.witch.play.screens.layout import FIREFLIES, cauldron_targets
from tests.support.playing import BOTH, Scripted, play, protocol, trials, varied_child

AID = {"counting_aid": True, "response": "cauldron", "trials": 6}
FLIES = {"distractor": True, "delay_ms": 3000, "response": "cauldron", "trials": 3}


def lit_from_the_figure(db, block):
    player = Scripted()
    play(db, protocol(AID | block), player)
    found = set()
    for scene in player.scenes("move"):
        [start] = scene.picture.figures
        ahead = 1 if start.facing == "cw" else -1
        found.add(frozenset(((square - start.square) * ahead % 10, dots) for square, dots in scene.picture.lit))
    return found


def test_the_stones_count_from_the_figure_and_give_away_neither_the_roll_nor_the_direction(db):
    assert lit_from_the_figure(db, {"pips": [1, 3]}) == {frozenset({(1, 1), (2, 2), (3, 3)})}
    for rules in ({"figures": ["fex"]}, {"dice": {"green": "rolled"}}):
        assert lit_from_the_figure(db, rules | {"pips": [1, 2]}) == {frozenset({(1, 1), (2, 2), (9, 1), (8, 2)})}


def on_the_firefly(after_ms):
    return lambda scene: [Press(after_ms, x=scene.pastime.x, y=scene.pastime.y)]


@pytest.mark.parametrize(
    ("act", "taps"),
    [(on_the_firefly(600), 4), (on_the_firefly(2900), 0), ([Press(800, "space")], 3), ([Press(500, x=512, y=414)], 0)],
    ids=["each", "too late", "by key", "a miss"],
)
def test_fireflies_are_counted_and_never_change_the_delay(db, act, taps):
    player = Scripted({"delay": act})
    _, session = play(db, protocol(FLIES), player)
    assert trials(db, session, "distractor", "distractor_taps", "correct") == [(1, taps, 1)] * 3
    assert trials(db, session, "slip_ms") == pytest.approx([0] * 3, abs=0.01)
    assert len({scene.pastime for scene in player.scenes("delay")[: taps + 1]}) == taps + 1


def test_a_late_tap_on_a_firefly_cannot_reach_a_cauldron():
    cauldrons = [each for each in cauldron_targets(large=True) if each.name]
    gaps = [math.dist((a.x, a.y), (b.x, b.y)) - (a.size + b.size) / 2 for a in FIREFLIES for b in cauldrons]
    assert min(gaps) > 0


def test_both_are_taught_and_a_guided_trial_has_no_fireflies(db):
    player = Scripted()
    _, session = play(db, protocol(AID | FLIES | {"teach": "full", "practice": {"to_pass": 1}}), player)
    assert {"stones", "firefly"} <= set(player.lines)
    assert trials(db, session, "guided", "counting_aid", "distractor")[:2] == [(1, 1, 0), (0, 1, 1)]


@pytest.mark.parametrize(
    ("block", "said"),
    [
        (AID | BOTH, "which of two figures"),
        (FLIES | {"delay_ms": 499}, "delay_ms to at least 500"),
        (FLIES | {"cover": False}, "Set cover = true"),
        (FLIES | {"response": "ingredient"}, "taken for an answer"),
        (FLIES | {"adaptive": {"stages": [{}], "delay_ms": [400, 2000]}}, "delay_ms to at least 500"),
    ],
)
def test_what_cannot_work_is_refused(block, said):
    with pytest.raises(ProtocolError, match=said):
        protocol(block)


@pytest.mark.parametrize(
    ("block", "logits", "expected"),
    [
        (AID | {"pips": [3]}, {"miscount": 0}, 1 - expit(-1.5)),
        (FLIES | {"delay_ms": 1000}, {"forget": -0.5}, 1 - expit(-0.5 - 0.35 + 0.15 + 0.7) * 5 / 6),
    ],
    ids=["aid", "distractor"],
)
def test_they_bear_on_a_varied_child_as_defined(db, block, logits, expected):
    with db.writing():
        _, session = play(db, protocol(block | {"trials": 300}), varied_child(logits=logits))
    assert np.mean(trials(db, session, "correct")) == pytest.approx(expected, abs=0.06)


def test_trials_from_before_these_columns_score_as_they_did():
    tables = package.simulate("witch-demo", children=1)
    older = tables["witch_trials"].drop(columns=["counting_aid", "distractor", "distractor_taps", "focus"])
    found = scoring.score_sessions(
        tables["sessions"].drop(columns=["answered", "form", "played", "sequence", "clock_suspect"]), older
    )
    assert found["value"].tolist() == pytest.approx(tables["scores"]["value"].tolist(), abs=1e-5, nan_ok=True)
