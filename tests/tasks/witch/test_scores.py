"""Scores of sessions whose answers are known, against arithmetic done here."""

import json
import math
import statistics

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, special, stats

import fextask
from fextask import scoring
from fextask.play.records import Accommodations, Input, Press, Settings
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.results.measures import FLAGS, REASONS
from fextask.stats.grouped import Groups, difference
from fextask.stats.trimming import RULES
from fextask.store.played.selection import Selection
from fextask.tasks.catalogue import TASKS
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from fextask.tasks.witch.data.scores.calibration import fit_weights
from tests.support.playing import BOTH, Scripted, child, enrolled, play, protocol

ASSESS = load_protocol("witch-assess")
PLAIN = {"trials": 20, "response": "cauldron"}


def scores(db, plan, player=None, **options):
    with db.writing():
        _, session = play(db, plan, player, **options)
    return load_results(db, Selection(sessions=[session])).scores.set_index("measure")


def flags(table):
    return set(table.loc["ability", "flag"].split())


def altered(change):
    """A child who never slips, with `change(scene, press)` made to each answer."""
    able = child()
    return lambda scene: [change(scene, press) if scene.name == "move" else press for press in able(scene)]


def wrong(scene, press):
    return tap(scene, next(each.name for each in scene.targets if each.name and each.x != press.x), 900)


@pytest.fixture(scope="module")
def study():
    return fextask.simulate("witch-switch", children=3, seed=1)


def test_ability_is_the_posterior_that_numerical_integration_gives(db):
    block = {"trials": 12, "response": "cauldron", "delay_ms": 1500, **BOTH}
    found = scores(db, protocol(block), child(-1.5)).loc["ability"]
    trials, w = fextask.load(db.path)["witch_trials"], PROVISIONAL.weights
    difficulty = w["base"] + 3 * w["dice"] + w["covered"] + 1.5 * w["delay"] + w["pips"] * (trials["pips"] - 3)
    difficulty += w["turn"] * (trials["arrow"] != trials["start_facing"]) + w["hat"] * (trials["look"] == "hat")
    difficulty += w["fex"] * (trials["figure"] == "fex") + w["switch"] * (trials["transition"] == "switch")

    def density(theta):
        chance = 0.1 + 0.9 * special.expit(theta - difficulty)
        return stats.norm.pdf(theta, 0, 1.25) * np.where(trials["correct"], chance, 1 - chance).prod()

    total = integrate.quad(density, -8, 8)[0]
    assert found["value"] == pytest.approx(
        integrate.quad(lambda theta: theta * density(theta), -8, 8)[0] / total, abs=1e-3
    )
    assert [integrate.quad(density, -8, found[end])[0] / total for end in ("ci_low", "ci_high")] == pytest.approx(
        [0.025, 0.975], abs=1e-3
    )
    assert (found["n"], found["calibration"]) == (12, "provisional-1")


def test_the_fit_reproduces_the_rasch_model_of_the_lsat_data(shared):
    examples = json.loads((shared / "reference" / "worked_examples.json").read_text())["examples"]
    lsat = next(each for each in examples if each["name"] == "rasch_lsat")
    answers = np.array(
        [[int(d) for d in pattern] for pattern, n in lsat["input"]["pattern_counts"].items() for _ in range(n)]
    )
    groups, design = Groups(np.repeat(np.arange(1000), 5), 1000), np.tile(np.eye(5), (1000, 1))
    fit = fit_weights(groups, design, answers.ravel() == 1, 0, np.zeros(6), np.array([0, 0, 0, 0, 0, 1e9]))
    assert [*fit.weights, fit.log_likelihood] == pytest.approx(
        list(lsat["expected"].values()), abs=lsat["abs_tolerance"]
    )


def test_intervals_match_published_and_library_values():
    # Newcombe (1998), 56/70 against 48/80: 0.0524 to 0.3339.
    one = Groups(np.zeros(150, int), 1)
    first, hits = np.arange(150) < 70, (np.arange(150) < 56) | (np.arange(150) >= 102)
    a, b = one.proportion(hits, first), one.proportion(hits, ~first)
    assert (a.low[0], a.high[0]) == pytest.approx(stats.binomtest(56, 70).proportion_ci(method="wilson"))
    assert (difference(a, b, 1).low[0], difference(a, b, 1).high[0]) == pytest.approx((0.0524, 0.3339), abs=1e-4)


@pytest.mark.parametrize("n", [10, 25, 80])
def test_a_medians_interval_covers_about_95_in_100(n):
    values = np.random.default_rng(n).lognormal(0, 0.4, 4000 * n)
    found = Groups(np.repeat(np.arange(4000), n), 4000).median(values, np.ones(len(values), bool))
    assert found.value == pytest.approx(np.median(values.reshape(-1, n), axis=1))
    assert 0.92 < np.mean((found.low <= 1) & (found.high >= 1)) < 0.98


def test_speed_measures_agree_with_the_general_statistics(study):
    table = study["scores"].set_index(["session", "measure"])["value"]
    for session, rows in study["witch_trials"].groupby("session"):
        long = rows.assign(rt_ms=rows["move_rt_ms"], condition=rows["look"])
        both = scoring.speed_accuracy(long.dropna(subset="rt_ms"))
        right = long.loc[long["correct"] == 1, "rt_ms"]
        gaps = pd.concat(
            [
                pd.concat([run, run[:1].assign(correct=0, rt_ms=np.nan)])
                for _, run in long.groupby((long["after_break"] | (long["block"].diff() != 0)).cumsum())
            ]
        )
        expected = {
            "inverse_efficiency_ms": both.inverse_efficiency_ms,
            "rate_correct_score": both.rate_correct_score,
            "lisas_ms": both.lisas_ms,
            "rt_variability": statistics.stdev(right) / statistics.mean(right),
            "hat_cost_ms": scoring.rt_cost(long, "hat", "face"),
            "post_error_slowing_ms": scoring.post_error_slowing(gaps),
        }
        assert {name: table[session, name] for name in expected} == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize("rule", RULES)
def test_trimming_is_applied_and_named(study, rule):
    rows = study["witch_trials"].query("child == 'sim-001'").copy()
    rows.loc[rows.index[:6], "move_rt_ms"] = [90, 120, 180, 60_000, 70_000, 80_000]
    found = scoring.score_sessions(study["sessions"][:1], rows, trimming=rule, errors=False).set_index("measure")
    survivors = scoring.trim(rows.assign(rt_ms=rows["move_rt_ms"], condition="all"), rule)
    assert (found.loc["median_move_rt_ms", "n"], found.loc["median_move_rt_ms", "trimming"]) == (len(survivors), rule)
    assert (len(survivors) == rows["correct"].sum()) == (rule == "none")


def test_the_ladders_components_count_the_right_trials(db):
    table = scores(db, ASSESS)
    counts = {
        name: table.loc[name, "n"] for name in ("ability", "tapping_rt_ms", "search_baseline_rt_ms", "fatigue_accuracy")
    }
    assert counts == {"ability": 52, "tapping_rt_ms": 4, "search_baseline_rt_ms": 2, "fatigue_accuracy": 6}
    assert [table.loc[f"accuracy_dice_{dice}", "n"] for dice in (1, 2, 3, 4)] == [6, 4, 18, 24]
    assert table.loc["level_reached", "value"] == 5
    assert (
        math.isnan(table.loc["switch_cost_ms", "value"]) and "ladder_too_short" in table.loc["switch_cost_ms", "flag"]
    )
    assert flags(table) == set()


EDGES = {
    "no data": (PLAIN, Scripted({"ready": [Press(1, key="ctrl+q")]})),
    "one trial": ({"trials": 1}, None),
    "all wrong": (PLAIN | BOTH, altered(wrong)),
    "all right": (PLAIN | BOTH, None),
    "all timed out": (PLAIN, Scripted({"move": []})),
    "no right answer": ({"trials": 12, "response": "any"}, None),
    "only ingredients": ({"trials": 12, "response": "ingredient"}, None),
}


@pytest.mark.parametrize("case", EDGES)
def test_every_measure_is_a_bounded_estimate_or_empty_with_a_reason(db, fextask, case):
    table = scores(db, protocol(EDGES[case][0]), EDGES[case][1])
    assert list(table.index) == list(dict.fromkeys(table.index))
    assert set(table.index) == {each.name for measures in TASKS["witch"].scoring.measures.values() for each in measures}
    for name, row in table.iterrows():
        words = row["flag"].split()
        assert set(words) <= {*REASONS, *FLAGS}
        if math.isnan(row["value"]):
            assert words[0] in REASONS, name
        else:
            assert row["n"] > 0 and not (row["ci_low"] > row["value"] or row["ci_high"] < row["value"]), name
    ability = table.loc["ability"]
    assert math.isnan(ability["value"]) == (case in ("no data", "no right answer", "only ingredients", "all timed out"))
    assert not abs(ability["value"]) > 4
    assert "no norms" in fextask("analyze")


def test_scoring_no_sessions_gives_an_empty_table(study):
    assert scoring.score_sessions(study["sessions"][:0], study["witch_trials"]).empty
    assert scoring.score_sessions(study["sessions"], study["witch_trials"][:0])["value"].isna().all()
    with pytest.raises(fextask.FextaskError, match="lacks pips"):
        scoring.score_sessions(study["sessions"], study["witch_trials"].drop(columns="pips"))


def test_a_child_who_fails_the_first_practice_gets_a_flagged_floor(db):
    table = scores(
        db, ASSESS, altered(lambda scene, press: press if scene.picture.hinted is not None else wrong(scene, press))
    )
    assert {"floor", "ended_early"} <= flags(table)
    assert table.loc["ability", "value"] < -2 and table.loc["level_reached", "value"] == 0


@pytest.mark.parametrize(
    ("player", "options", "expected"),
    [
        (Scripted({("move", 15): [Press(1, key="ctrl+q")]}), {}, {"incomplete"}),
        (Scripted({"move": [Press(900, key="3")]}), {}, {"at_chance", "stuck_on_one_answer", "disengaged"}),
        (altered(lambda scene, press: Press(300, x=press.x, y=press.y)), {}, {"too_fast"}),
        (Scripted({("move", n): [] for n in range(1, 8)}), {}, {"timed_out"}),
        (None, {"dropped_frames": lambda: 1}, {"badly_timed"}),
        (Scripted({("move", 1): [Press(900, key="3")]}), {}, {"mixed_input"}),
    ],
)
def test_each_validity_flag_is_raised_alone(db, player, options, expected):
    assert flags(scores(db, protocol(PLAIN), player, **options)) == expected


def test_rts_from_keys_are_not_pooled_with_the_mouses(db):
    count = iter(range(99))

    def sometimes_by_key(scene, press):
        name = next(each.name for each in scene.targets if (each.x, each.y) == (press.x, press.y))
        return Press(600, key=name[-1]) if next(count) < 5 else press

    table = scores(db, protocol(PLAIN), altered(sometimes_by_key))
    assert (table.loc["accuracy", "value"], table.loc["median_move_rt_ms", "n"]) == (1, 15)


def test_history_flags_hold_whatever_the_filter(db):
    anna, plan = [enrolled(db, "anna")], protocol(PLAIN)
    assert flags(scores(db, plan, who=anna)) == set()
    assert flags(scores(db, plan, who=anna, settings=Settings(input=Input.TOUCH))) == {"setup_changed"}
    assert flags(scores(db, plan, who=anna, settings=Settings(input=Input.TOUCH))) == set()
    play(db, protocol({"trials": 1}, name="other", purpose="training"), who=anna)
    aided = Settings(input=Input.TOUCH, accommodations=Accommodations(large_targets=True))
    assert flags(scores(db, plan, who=anna, settings=aided)) == {"setup_changed", "trained_task"}


@pytest.mark.parametrize(("purpose", "has_ability"), [("training", False), ("research", False), ("assessment", True)])
def test_a_session_that_adapts_has_no_ability_unless_it_is_an_assessment(purpose, has_ability):
    tables = fextask.simulate("witch-coach", children=1)
    scores = scoring.score_sessions(tables["sessions"].assign(purpose=purpose), tables["witch_trials"], errors=False)
    found = scores.set_index("measure")
    assert np.isfinite(found["value"]["ability"]) == has_ability
    assert found["flag"]["ability"].startswith("adaptive") != has_ability
    assert np.isfinite(found["value"]["training_level"])


def test_analyze_lists_training_sessions_by_their_level(fextask):
    fextask("simulate", "witch-coach", "--children", 1, "--sessions", 2)
    printed = fextask("analyze", "--quick")
    assert "Training level" in printed.split("Child")[1].splitlines()[0] and "Ability" not in printed
