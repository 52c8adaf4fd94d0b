"""Scoring a table of trials alone: our own, and other labs' Hearts and Flowers and Corsi blocks."""

import math

import pandas as pd
import pytest

import fextask
from fextask import scoring


def values(scores, child="a"):
    return scores[scores["child"] == child].set_index("measure")["value"]


@pytest.mark.parametrize(
    ("task", "protocol", "table"),
    [
        ("witch", "witch-brief", "witch_trials"),
        ("soup", "soup-assess", "soup_decisions"),
        ("sides", "sides-assess", "sides_trials"),
        ("span", "span-assess", "span_trials"),
    ],
)
def test_an_exported_table_gives_the_exported_scores(task, protocol, table):
    tables = fextask.simulate(protocol, children=2, sessions=1 + (task == "span"))
    scores = scoring.score_trials(task, tables[table].sample(frac=1, random_state=0))
    both = tables["scores"].merge(scores, on=["child", "session", "measure"])
    assert len(both) == len(tables["scores"]) == len(scores)
    assert both["value_y"].to_numpy() == pytest.approx(both["value_x"].to_numpy(), nan_ok=True, abs=1e-5)


@pytest.fixture
def hearts_and_flowers():
    """12 right hearts at 500 ms; 12 flowers at 700, of which 2 are wrong; 24 mixed, of which the last timed out."""
    rows = (
        [("Hearts", "heart", 1, 500)] * 12 + [("Flowers", "flower", 1, 700)] * 10 + [("Flowers", "flower", 0, 650)] * 2
    )
    mixed = [("heart", 1000), ("heart", 800), ("flower", 1000), ("flower", 800)] * 6
    rows += [("Mixed", rule, 1, rt_ms) for rule, rt_ms in mixed[:-1]] + [("Mixed", "flower", 0, 0)]
    trials = pd.DataFrame(rows, columns=["block", "rule", "correct", "rt_ms"]).assign(child="a")
    return trials.assign(trial=trials.groupby("block").cumcount() + 1)


def test_hearts_and_flowers(hearts_and_flowers):
    found = values(scoring.score_trials("sides", hearts_and_flowers))
    assert found["sides_control"] == pytest.approx(math.log((33 + 1) / (3 + 1)))
    assert found[["sides_opposite_accuracy", "sides_mixed_accuracy"]].tolist() == pytest.approx([10 / 12, 23 / 24])
    assert found[["sides_inhibition_cost_ms", "sides_switch_cost_ms"]].tolist() == [200, 200]


def test_corsi_blocks_in_two_waves():
    answers = [(2, 1), (2, 1), (3, 1), (3, 1), (4, 1), (4, 0), (5, 0), (5, 0)]
    rows = [
        ("a", wave, "Forward", length + more, right)
        for wave, more in (("pre", 0), ("post", 1))
        for length, right in answers
    ]
    scores = scoring.score_trials(
        "span", pd.DataFrame(rows, columns=["child", "session", "direction", "length", "correct"])
    )
    found = scores.pivot(index="measure", columns="session", values="value")
    assert found.loc[["forward_span", "forward_total"], ["pre", "post"]].to_numpy().tolist() == [[4, 5], [20, 25]]
    assert 3.5 < found.loc["forward_capacity", "pre"] < 4.5 and found.loc["span_capacity"].isna().all()


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda t: t.assign(rt_ms=t["rt_ms"] / 1000), "looks like seconds"),
        (lambda t: t.assign(rule="circle"), 'holds "circle"'),
        (lambda t: t.assign(block="hearts"), "other rule than their block"),
        (lambda t: t.assign(correct="yes"), "not stored as a number"),
        (lambda t: t.rename(columns={"child": "Child"}), 'Did you mean "Child"'),
        (lambda t: t.drop(columns="rule"), 'no column "rule"'),
    ],
)
def test_a_table_that_cannot_be_read_is_refused_with_its_cause(hearts_and_flowers, change, cause):
    with pytest.raises(fextask.FextaskError, match=cause):
        scoring.score_trials("sides", change(hearts_and_flowers))
