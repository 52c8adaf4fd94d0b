"""The verdict on one child's change: which sessions decide it, its interval, and how it is put."""

import math

import pandas as pd
import pytest
from scipy import stats

from fextask.document.verdicts import change_sentences
from fextask.stats.change import change_in

B, T = "baseline", "treatment"
VARIANCE = 0.25 - 0.25**2  # which, with good and bad days, makes 0.25


def change(values, phases=None, **columns):
    usual = {"value": values, "variance": VARIANCE, "phase": phases, "trained": 0, "status": "complete", "flag": ""}
    return change_in(pd.DataFrame(usual | columns))


def said(found):
    return " ".join(change_sentences("Ability", found, trained=False))


def test_the_phases_means_are_compared_and_familiarisation_is_left_out():
    found = change([-9, 0.1, 0.2, 0.3, 0.25, 1, 2.5], ["familiarisation", B, B, B, T, T, "follow-up"])
    assert (found.before, found.after) == pytest.approx((0.2, 1.25))
    assert (found.sessions_before, found.sessions_after) == (3, 3)
    assert (found.nap.value, found.tau_u) == pytest.approx((8 / 9, (7 - 3) / 9))


def test_with_one_session_a_side_the_interval_rests_on_the_assumed_error():
    margin = stats.t.ppf(0.975, 20) * math.sqrt(0.25 + 0.25)
    found = change([0, 1], [B, T])
    assert (found.low, found.high) == pytest.approx((1 - margin, 1 + margin))
    verdicts = [change([0, after], [B, T]).verdict for after in (margin - 0.01, margin + 0.01, -margin - 0.01)]
    assert verdicts == ["unclear", "rise", "fall"]


def test_a_child_whose_scores_scatter_needs_a_larger_change():
    phases = [B] * 3 + [T] * 4
    steady, erratic = change([0, 0, 0, 1, 1, 1, 1], phases), change([-2, 0, 2, -1, 3, -1, 3], phases)
    pooled = (20 * 0.25 + 8 + 16) / 25
    assert erratic.high - 1 == pytest.approx(stats.t.ppf(0.975, 25) * math.sqrt(pooled * (1 / 3 + 1 / 4)))
    assert (steady.verdict, erratic.verdict) == ("rise", "unclear")


def test_one_bad_last_session_does_not_hide_a_lasting_gain():
    assert change([0, 0, 0, *[1.2] * 7, 0], [B] * 3 + [T] * 8).verdict == "rise"


@pytest.mark.parametrize(
    ("last", "counted", "reason"),
    [
        ({"status": "stopped"}, False, "1 session not finished"),
        ({"status": "interrupted"}, False, "1 session not finished"),
        ({"flag": "too_fast disengaged"}, False, "1 session flagged as disengaged"),
        ({"flag": "ended_early at_chance"}, True, ""),
    ],
)
def test_only_a_finished_and_engaged_session_decides(last, counted, reason):
    columns = {name: ["complete" if name == "status" else ""] * 2 + [cell] for name, cell in last.items()}
    found = change([0, 0, -5], [B, T, T], **columns)
    assert found.verdict == ("fall" if counted else "unclear")
    assert (f"Not counted in the verdict: {reason}" in said(found)) != counted


def test_training_ends_a_baseline_that_nobody_closed():
    found = change([0, 2, 2, 2], B, trained=[0, 1, 1, 1])
    assert (found.before, found.after) == (0, 2)
    assert "0.00 (1 session at baseline) to 2.00 (the mean of 3 sessions since" in said(found)


def test_a_session_from_before_the_baseline_is_not_the_baseline():
    found = change([-3, 0, 0.2], [None, B, T])
    assert found.before == 0 and "1 session from before the baseline" in said(found)


def test_without_marks_training_divides_the_series_and_without_training_its_middle():
    assert change([0, 1, 2, 3], trained=[0, 1, 1, 1]).after == 2
    halves = change([0, 1, 2, 3])
    assert (halves.before, halves.after) == (0.5, 2.5) and "split in half" in said(halves)


@pytest.mark.parametrize(
    ("phases", "status"),
    [([B, B, B], "complete"), ([B, B, T], ["complete", "complete", "stopped"]), (None, "stopped")],
)
def test_with_nothing_to_compare_there_is_no_verdict(phases, status):
    found = change([0, 3, 6], phases, status=status)
    assert (found.verdict, math.isnan(found.size)) == ("unclear", True)
    assert said(found).startswith("Change cannot be judged yet.")


def test_a_rise_is_never_put_down_to_treatment():
    assert "cannot separate treatment from practice" in said(change([0, 3], [B, T]))


@pytest.mark.parametrize(
    ("values", "explained"),
    [([0, 0, 0, 0.1, 0.1, 0.1], True), ([0.1, 0, 0.2, 0.1, 0.2, 0], False), ([0] * 6, False)],
)
def test_nap_and_tau_u_do_not_contradict_the_verdict_unexplained(values, explained):
    assert ("Go by the verdict" in said(change(values, [B] * 3 + [T] * 3))) == explained
