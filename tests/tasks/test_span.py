"""Span: its sequences, its stop rule, taps that go astray, and its scores."""

from random import Random

import pytest
from scipy import integrate, special, stats

from fextask.play.records import Accommodations, Ending, Press, Settings, Status
from fextask.play.simulated import tap
from fextask.tasks.protocols import load_protocol
from fextask.tasks.span.play.screens import PLACES
from fextask.tasks.span.play.simulated import SpanChild, SpanTraits
from tests.support.playing import Scripted, play
from tests.support.scores import scores

ASSESS = load_protocol("span-assess")


class Holding(SpanChild):
    """Is right up to a length, and never beyond it."""

    def __init__(self, forwards, backwards):
        super().__init__(SpanTraits(), Random(1))
        self.most = {False: forwards, True: backwards}

    def _recalled(self, backwards):
        order = self._seen[:: -1 if backwards else 1]
        return order if len(order) <= self.most[backwards] else order[::-1]


def scored(tables):
    return [row for row in tables["span_trials"] if row["practice"] == "0"]


def capacity(right, wrong):
    """The posterior mean, by quadrature."""

    def density(x):
        chances = [special.expit(x - n) for n in right] + [special.expit(n - x) for n in wrong]
        return stats.norm.pdf(x, 4, 2.5) * stats.gmean(chances) ** len(chances)

    return integrate.quad(lambda x: x * density(x), -10, 20)[0] / integrate.quad(density, -10, 20)[0]


def test_two_trials_at_each_length_until_both_are_wrong_and_their_scores(db, exported):
    player = Scripted(fallback=Holding(4, 3))
    assert play(db, ASSESS, player)[0] == Ending(Status.COMPLETE)
    tables = exported()
    assert [len(row["shown"].split()) for row in scored(tables)] == [2, 2, 3, 3, 4, 4, 5, 5, 2, 2, 3, 3, 4, 4]
    lit = [str(scene.picture.lit[0]) for scene in player.scenes("light")]
    assert lit == [each for row in tables["span_trials"] for each in row["shown"].split()]
    for row in scored(tables):
        wanted = row["shown"].split()[:: 1 if row["direction"] == "forward" else -1]
        assert row["correct"] == str(int(row["tapped"].split() == wanted)) and len(set(wanted)) == len(wanted)
    found = {name: float(row["value"]) for name, row in scores(tables).items()}
    forwards, backwards = capacity([2, 3, 4] * 2, [5, 5]), capacity([2, 3] * 2, [4, 4])
    assert found == pytest.approx(
        {"forward_span": 4, "forward_total": 24, "backward_span": 3, "backward_total": 12}
        | {"forward_capacity": forwards, "backward_capacity": backwards, "span_capacity": (forwards + backwards) / 2},
        abs=0.001,
    )


def test_the_longest_is_nine_and_a_child_who_cannot_reverse_still_gets_a_score(db, exported):
    play(db, ASSESS, Holding(9, 0))
    found = scores(exported())
    assert [found[name]["value"] for name in ("forward_span", "backward_span")] == ["9", "0"]
    assert found["span_capacity"]["value"] and found["span_capacity"]["flag"] == "practice_failed"


def test_a_bounce_and_taps_during_the_lights_are_no_answers(db, exported):
    usual = Holding(3, 3)

    def clumsy(scene):
        presses = usual(scene)
        if scene.name == "light" or (scene.name == "recall" and scene.picture.lit):
            x, y = PLACES[scene.picture.lit[-1]]
            presses = [Press(80, x=x, y=y), *presses]
        return presses

    play(db, ASSESS, clumsy)
    assert [scores(exported())[name]["value"] for name in ("forward_total", "backward_total")] == ["12", "12"]


def test_a_trial_that_is_broken_into_gives_way_to_a_new_sequence(db, exported):
    play(db, ASSESS, Scripted({("light", 10): [Press(100, "escape")]}, Holding(3, 2)))
    rows = [row for row in scored(exported()) if row["direction"] == "forward" and row["length"] == "3"]
    assert [row["outcome"] for row in rows] == ["spoiled", "answered", "answered"]
    assert rows[0]["shown"] != rows[1]["shown"]


def test_a_child_who_forgets_the_rest_times_out_and_keeps_the_taps(db, exported):
    play(db, ASSESS, Scripted({("recall", 6): []}, Holding(3, 2)))
    first = scored(exported())[0]
    assert (first["outcome"], first["correct"], first["tapped"]) == ("timeout", "0", first["shown"][0])


def test_a_part_that_was_cut_short_has_no_score(db, exported):
    play(db, ASSESS, Scripted({("ready", 14): [Press(100, "ctrl+q")]}, Holding(3, 5)))
    found = scores(exported())
    assert found["forward_span"]["value"] == "3"
    for name in ("backward_span", "backward_capacity", "span_capacity"):
        assert (found[name]["value"], found[name]["flag"]) == ("", "not_finished incomplete")


def test_select_then_confirm_lets_a_child_change_a_tap(db, exported):
    usual = Holding(2, 2)

    def careful(scene):
        if scene.name != "recall":
            return usual(scene)
        meant = usual(scene)[0]
        rings = [(item.x, item.y) for item in scene.overlay if getattr(item, "art", "") == "ring"]
        if not rings:
            return [
                tap(scene, next(each.name for each in scene.targets if (each.x, each.y) != (meant.x, meant.y)), 1200)
            ]
        return [Press(700, "enter")] if rings == [(meant.x, meant.y)] else [meant]

    play(db, ASSESS, careful, settings=Settings(accommodations=Accommodations(confirm=True)))
    assert [row["correct"] for row in scored(exported())] == ["1", "1", "0", "0"] * 2
