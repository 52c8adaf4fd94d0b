"""The questions on being sure and on a witch's mind, the partner, and the script for a group."""

import os
import subprocess
import sys
from dataclasses import replace
from datetime import date

import pandas as pd
import pytest
import statsmodels.api as sm

import fextask as package
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.sessions.simulated.cohort import new_children, person, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.population import Population
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from tests.support import ROOT
from tests.support.playing import play
from tests.support.soup_sessions import people, soup


def always(choice):
    return lambda scene: [tap(scene, choice, 1500)]


def results_of(db, plan, player):
    results = load_results(db, Selection(sessions=[play(db, plan, player)[1]]))
    return results.frames, results.scores.set_index("measure")


@pytest.mark.parametrize(("witch", "calls"), [("doubting", 1), ("believing", 0)])
def test_a_witch_always_doubts_or_always_believes_and_a_prediction_is_marked_by_what_she_does(db, witch, calls):
    plan = soup(witches=[witch], ask_prediction=True)
    frames, scores = results_of(db, plan, people(script={"ask_prediction": always("call")}))
    assert set(frames["soup_decisions"].query("kind == 'throw'")["called"]) == {calls}
    assert scores.loc["prediction_accuracy", "value"] == calls


def test_with_several_witches_the_question_is_about_the_one_who_may_call_first(db):
    plan = soup(witches=[{"character": "sly", "doubt": 0.5}, "doubting"], ask_prediction=True, games=2)
    frames, _ = results_of(db, plan, people(script={"ask_prediction": always("call")}))
    asked = frames["soup_decisions"].query("kind == 'prediction'").merge(frames["soup_turns"], on=["game", "turn"])
    assert set(asked["correct"]) == {0, 1} and (asked["correct"] == (asked["caller"] == 2)).all()


def test_the_belief_is_asked_before_any_call_and_scored_on_bluffs_alone(db):
    def as_on_the_die(scene):
        return [tap(scene, scene.picture.view.turns[-1].rolled, 1500)]

    player = people(script={"ask_belief": as_on_the_die}, bluff=0)
    frames, scores = results_of(db, soup(witches=["doubting"], ask_belief=True), player)
    bluffs = frames["soup_decisions"].query("kind == 'throw' and bluff != 'none'")
    assert scores.loc["expects_belief", ["value", "n", "groups_only"]].tolist() == [1, len(bluffs), 1]
    assert all(scene.picture.view.turns[-1].caller is None for scene in player.scenes("ask_belief"))


def test_being_sure_is_asked_after_each_judgement_and_before_the_mushroom_is_shown(db):
    player = people(doubt=0)
    frames, scores = results_of(db, soup(ask_sure=True, games=2), player)
    decisions = frames["soup_decisions"]
    judged, sure = (decisions[decisions["kind"] == kind] for kind in ("judge", "sure"))
    right = ((judged["choice"] == "call") == (judged["bluff"] != "none")).to_numpy()
    assert (sure["decision"].to_numpy() == judged["decision"].to_numpy() + 1).all()
    assert sure["correct"].tolist() == right.tolist()
    very = (sure["choice"] == "3").to_numpy()
    assert scores.loc["confidence_gap", "value"] == pytest.approx(very[right].mean() - very[~right].mean())
    assert all(scene.picture.view.turns[-1].mushroom is None for scene in player.scenes("ask_sure"))


def test_the_child_is_told_for_whom_they_cook_and_the_partner_gets_the_soup(db):
    frames, _ = results_of(db, load_protocol("example-helping"), player := people())
    told = [line for line in player.lines if line.startswith("soup_for") or line == "soup_partners_card"]
    assert told == ["soup_for_self", "soup_for_partner", "soup_partners_card"]
    counted = [{getattr(item, "art", "") for item in scene.items(0)} for scene in player.scenes("winners")]
    assert [("player_1" in arts, "player_4" in arts) for arts in counted] == [(True, False), (False, True)]
    throws = frames["soup_decisions"].query("kind == 'throw'")
    assert set(zip(throws["condition"], throws["for_partner"], strict=True)) == {
        ("for oneself", 0),
        ("for the partner", 1),
    }


def test_the_script_finds_a_planted_effect_and_relates_the_scores_to_an_assessment(db, tmp_path):
    helping, span, language = load_protocol("example-helping"), load_protocol("span-assess"), load_language("en")
    for number, child in zip(range(14), new_children(db, 5, date.today(), Population.VARIED), strict=False):
        traits = person(5, number, Population.VARIED).traits
        who = Person({**traits, "soup": replace(traits["soup"], for_partner=2, guard=50)})
        for plan in (helping, span):
            run_simulated(db, plan, [child], seated(plan, [who], stream(5, "play", number)), number + 1, language)
    script = [sys.executable, ROOT / "analysis" / "soup_models.py", db.path, "--protocol", "example-helping"]
    done = subprocess.run(
        [*script, "-o", tmp_path], capture_output=True, text=True, env=os.environ | {"PYTHONPATH": str(ROOT)}
    )
    assert done.returncode == 0 and "SIMULATED" in done.stdout and "honesty" in done.stdout, done.stderr
    effect = pd.read_csv(tmp_path / "soup_models.csv").set_index(["outcome", "term"])
    assert effect.loc[("bluff", "for the partner minus for oneself"), "ci_low"] > 0
    assert 'bluffs leaves out "own cauldron"' in done.stdout  # no child bluffs into it
    assert (tmp_path / "soup_models.png").stat().st_size > 10_000

    tables = package.load(db.path)
    wide = tables["scores"].pivot_table("value", "child", "measure")[["bluff_rate", "span_capacity"]]
    age = tables["sessions"].groupby("child")["age_months"].first()
    powers = sm.add_constant(pd.concat([age, age**2], axis=1).astype(float))
    left = [sm.OLS(wide[each], powers).fit().resid for each in wide]
    related = pd.read_csv(tmp_path / "soup_and_executive_functions.csv").set_index("soup")
    assert related.loc["bluff_rate", "r"] == pytest.approx(left[0].corr(left[1]))
