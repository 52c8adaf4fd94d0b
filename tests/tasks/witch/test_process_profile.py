"""The process model: its chances against hand-worked ones, and the profile of children with one known weakness."""

import numpy as np
import pytest
from scipy.special import expit

import fextask as package
from fextask.tasks.witch.data.scores.process.chances import case_of, coefficients, terms
from fextask.tasks.witch.data.scores.process.choices import Choices
from fextask.tasks.witch.data.scores.process.likelihood import Evidence
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import Rule
from tests.support.playing import BOTH, enrolled, play, protocol, varied_child

MIXED = BOTH | {"response": "cauldron", "feedback": "none"}
SLIGHT = dict.fromkeys(("forget", "reversal", "perseverate", "miscount"), -3.5)


def tables_after(db, *players, trials=150, block=MIXED):
    anna = enrolled(db, "anna")
    with db.writing():
        for seed, player in enumerate(players):
            play(db, protocol(block | {"trials": trials}), player, [anna], seed)
    return package.load(db.path)


def standing_out(tables):
    return tables["profiles"].query("stands_out == 1")["process"].tolist()


def chances(forgetting, missing, miscounting, *, arrow=0, unlearned=0):
    """Of each cauldron, counted from her square, for the witch facing clockwise with three pips."""
    cases = case_of(*map(np.array, (False, 1, 3, arrow, 0)), np.arange(10))
    rates = [terms(np.array(rate), n)[0] for rate, n in ((forgetting, 3), (missing, 3), (miscounting, 1))]
    return np.einsum("frco,f,r,c->o", coefficients()[:, :, :, unlearned, cases], *rates)


def test_each_slip_sends_the_witch_where_the_rules_say():
    right = int(chances(0, 0, 0).argmax())
    assert np.roll(chances(0, 0, 0.2), 1 - right)[:3] == pytest.approx([0.1, 0.8, 0.1])
    assert np.roll(chances(0.6, 0, 0), 2 - right)[:6] == pytest.approx([0.1, 0.1, 0.5, 0.1, 0.1, 0.1])
    turned = int(chances(0, 0, 0, arrow=-1).argmax())
    assert chances(0, 0.3, 0, arrow=-1)[[turned, right]] == pytest.approx([0.7, 0.3])
    assert chances(0, 0.3, 0, arrow=1)[right] == pytest.approx(1)
    assert chances(0, 0, 0, arrow=-1, unlearned=4)[right] == 1  # the green die's rule
    assert chances(0.3, 0.2, 0.1, arrow=-1).sum() == pytest.approx(1)


def test_the_slopes_are_those_of_a_plainly_written_likelihood(db):
    tables = tables_after(db, varied_child(drifting=-2, logits=dict.fromkeys(SLIGHT, -1.5)), trials=30)
    choices = Choices.of(Trials(tables["sessions"], tables["witch_trials"], "trial", game="witch"))
    evidence = Evidence(choices, np.zeros(30, int), np.ones(30, int), np.zeros(30), np.array([0, 0, 0.8, 0]))

    def by_trial(logits):
        return np.tile(logits[:, None], 30)

    def log_likelihood(logits):
        drifts, guesses = expit(logits[4:])
        steps = np.array([[1 - drifts, drifts], [0.25, 0.75]])
        attention = np.array([1.0, 0.0])
        for chance in evidence._if_trying(by_trial(logits))[0]:
            attention = attention @ steps * [(1 - guesses) * chance + guesses / 10, 1 / 10]
        return np.log(attention.sum())

    at = np.array([-2, -1, -1.5, -2.5, -3, -2])
    nudged = [(log_likelihood(at + 1e-5 * axis) - log_likelihood(at - 1e-5 * axis)) / 2e-5 for axis in np.eye(6)]
    assert evidence.slopes(by_trial(at)).sum(axis=1) == pytest.approx(nudged, abs=1e-4)


@pytest.mark.parametrize(
    ("slip", "process"),
    [("forget", "memory"), ("reversal", "inhibition"), ("perseverate", "flexibility"), ("miscount", "counting")],
)
def test_one_weakness_stands_out_alone_and_its_interval_holds_the_truth(db, slip, process):
    tables = tables_after(db, varied_child(logits=SLIGHT | {slip: -1.2}, learned=set(Rule)), trials=400)
    row = tables["profiles"].set_index("process").loc[process]
    assert standing_out(tables) == [process] and row["ci_low"] < 1.2 < row["ci_high"]


def test_drifting_off_is_not_called_forgetting(db):
    assert standing_out(tables_after(db, varied_child(drifting=-1.5, logits=SLIGHT))) == ["lapses"]


@pytest.mark.parametrize("rule", Rule)
def test_an_unlearned_rule_is_named_and_flagged_and_is_not_called_a_weakness(db, rule):
    tables = tables_after(db, varied_child(never_learns=frozenset({rule})), trials=60)
    status = tables["rules"].set_index("rule")["status"]
    assert status.to_dict() == {each: "not_learned" if each is rule else "learned" for each in Rule}
    assert "rule_not_learned" in tables["scores"]["flag"][0] and "disengaged" not in tables["scores"]["flag"][0]
    assert standing_out(tables) == []


def test_a_rule_that_is_learned_later_counts_as_learned(db):
    tables = tables_after(db, varied_child(never_learns=frozenset({Rule.FEX})), varied_child(), trials=30)
    assert set(tables["rules"]["status"]) == {"learned"}


def test_with_too_few_trials_the_profile_says_how_many_more_it_needs(db):
    tables = tables_after(db, varied_child(), trials=25, block={"response": "cauldron"})
    needed = tables["profiles"].set_index("process")["needed"].to_dict()
    assert needed == {"memory": 15, "inhibition": 20, "flexibility": 10, "counting": 15, "lapses": 15}
    assert tables["profiles"]["value"].isna().all() and set(tables["rules"]["status"]) == {"not_tested"}


def test_with_enough_trials_the_profile_is_given_over_time(db):
    tables = tables_after(db, varied_child(logits=SLIGHT | {"miscount": -0.5}), varied_child(1, logits=SLIGHT))
    earlier, later = tables["profile_periods"].query("process == 'counting'").to_dict("records")
    assert earlier["ci_high"] < later["ci_low"]
    assert [earlier["first_session"], later["last_session"]] == tables["sessions"]["session"].tolist()


def test_what_was_measured_before_a_child_improved_is_not_taken_for_a_weakness(db):
    anna = enrolled(db, "anna")
    with db.writing():
        for block, logit in (({"response": "cauldron"}, -1), (MIXED, -3)):
            player = varied_child(logits=dict.fromkeys(SLIGHT, logit), learned=set(Rule))
            play(db, protocol(block | {"trials": 300}), player, [anna])
    assert standing_out(package.load(db.path)) == []


@pytest.mark.parametrize(
    ("planted", "disengaged"),
    [({"guesses_after": 12}, True), ({"silent_after": 12}, True), ({}, False), ({"logits": {"miscount": 1}}, False)],
    ids=["guesses", "falls silent", "attentive", "weak but trying"],
)
def test_giving_up_is_told_from_trying_and_failing(db, planted, disengaged):
    scores = tables_after(db, varied_child(**{"logits": SLIGHT} | planted), trials=24)["scores"]
    assert scores["flag"].str.contains("disengaged").any() == disengaged


def test_an_export_from_before_these_tables_still_loads(db, fextask, tmp_path):
    tables_after(db, varied_child(), trials=4)
    fextask("export", "-o", tmp_path / "out")
    for name in ("changes", "profiles", "profile_periods", "rules"):
        (tmp_path / "out" / f"{name}.csv").unlink()
    assert len(package.load(tmp_path / "out")["witch_trials"]) == 4
