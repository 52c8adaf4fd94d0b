"""soup-brief: watching, balanced judgements, and the weights of a child's calls."""

from collections import Counter
from random import Random

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

import fextask as package
from fextask.errors import ProtocolError
from fextask.play.records import Press, Status
from fextask.play.scene import Sprite
from fextask.play.simulated import tap
from fextask.results.loading import load_results
from fextask.scoring import score_trials
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol
from fextask.tasks.soup.play.protocol.outline import as_played
from fextask.tasks.soup.play.simulated import SoupChild, SoupTraits
from tests.support.playing import Scripted, enrolled, play
from tests.support.soup_sessions import ASSESS, people, soup

BRIEF = load_protocol("soup-brief")
WEIGHTS = ["tell_weight", "reputation_weight", "stake_weight"]


def played(db, plan, player, **options):
    with db.writing():
        session = play(db, plan, player, **options)[1]
    return load_results(db, Selection(sessions=[session]))


def judgements(results):
    return results.frames["soup_decisions"].query("kind == 'judge'")


@pytest.mark.parametrize("doubt", [-50, 0, 50], ids=["never calls", "calls half", "always calls"])
@pytest.mark.parametrize("seed", [1, 2, 3, 4])
def test_judgements_are_balanced_whatever_the_child_does(db, doubt, seed):
    results = played(db, BRIEF, people(doubt=doubt, bluff=0, speed=-2), seed=seed)
    judged = judgements(results)
    cells = Counter(judged[["about_character", "tell", "own_cauldron"]].itertuples(index=False))
    assert len(cells) == 8 and set(cells.values()) == {5}
    bluffs = judged[judged["bluff"] != "none"]
    assert bluffs["about_character"].value_counts().to_dict() == {"sly": 18, "honest": 2}
    assert bluffs["tell"].sum() == 12 and bluffs["own_cauldron"].sum() == 10
    assert results.frames["soup_decisions"]["free"].sum() >= 8
    assert "time_limit" not in set(results.frames["soup_players"]["ended"])


def test_the_last_game_is_no_stub(db):
    turns = [played(db, BRIEF, people(speed=-2), seed=seed).frames["soup_turns"] for seed in range(1, 9)]
    assert min(each.groupby("game").size().min() for each in turns) >= 6


def test_the_check_warns_of_too_little_time_and_of_blocks_that_share_a_name():
    hurried = BRIEF.blocks[0].model_copy(update={"max_minutes": 8})
    warnings = as_played(BRIEF.model_copy(update={"blocks": (hurried, hurried), "purpose": "research"})).warnings
    assert "Raise max_minutes" in warnings[0] and "one condition" in warnings[-1]
    for name in ("soup-brief", "example-doubter", "example-helping"):
        assert as_played(load_protocol(name)).warnings == []


def test_four_seeds_give_each_witch_each_seat_with_each_tell():
    casts = [BRIEF.ordered(seed)[0].witches for seed in (1, 2, 3, 4)]
    assert len({(witch.character, seat, witch.tell) for cast in casts for seat, witch in enumerate(cast)}) == 8


def test_the_child_first_sees_each_witchs_record_and_is_told_nothing_false(db):
    player = people(speed=-2)
    judged = judgements(played(db, BRIEF, player))
    throws = [scene.picture for scene in player.scenes("watch_throw")]
    tricks = [each.mushroom != each.calm.rolled for each in throws]
    assert [scene.line == "soup_was_trick" for scene in player.scenes("watch_verdict")] == tricks
    assert Counter(each.calm.lit for each, trick in zip(throws, tricks, strict=True) if trick) == {2: 1, 3: 9}
    first = judged.groupby("about_seat")[["seen_throws", "seen_bluffs"]].first()
    assert first.to_numpy().tolist() == [[10, 1], [10, 9]]
    assert "soup_end" not in player.lines and player.lines[-2:] == ["soup_debrief", "soup_thanks"]


def test_a_slow_child_is_done_within_fifteen_minutes_and_still_hears_the_debriefing(db):
    results = played(db, BRIEF, player := people(doubt=1, speed=0.6))
    assert results.sessions["active_minutes"].item() <= 15 and len(judgements(results)) < 40
    assert "soup_debrief" in player.lines


def test_it_resumes_to_the_same_balance(db):
    play(db, BRIEF, people(script={("ask_judge", 17): [Press(100, "ctrl+q")]}, speed=-2))
    results = played(db, BRIEF, player := people(speed=-2), resume=True)
    before_play = player.seen[: player.seen.index(player.scenes("ask_judge")[0])]
    [secret] = [scene for scene in before_play if scene.name == "secret"]
    assert secret.picture.view.colour is player.scenes("ask_judge")[0].picture.view.colour
    assert results.sessions["status"].item() == Status.COMPLETE
    assert set(judgements(results).groupby(["about_seat", "tell", "own_cauldron"]).size()) == {5}


def test_the_weights_are_the_posterior_mode_with_its_curvature(db):
    results = played(db, BRIEF, people(tell=2, reputation=2, guard=-1, doubt=0, speed=-2))
    rows = judgements(results)
    record = (rows["seen_bluffs"] + 0.5) / (rows["seen_throws"] + 1)
    design = np.column_stack([np.ones(40), rows["tell"] - 0.5, record - 0.5, rows["own_cauldron"] - 0.5])
    sign = np.where(rows["choice"] == "call", 1, -1)
    best = optimize.minimize(lambda b: -special.log_expit(sign * (design @ b)).sum() + b @ b / 2 / 2.5**2, np.zeros(4))
    chance = special.expit(design @ best.x)
    errors = np.sqrt(np.diag(np.linalg.inv(design.T * chance * (1 - chance) @ design + np.eye(4) / 2.5**2)))
    found = results.scores.set_index("measure").loc[WEIGHTS]
    assert found["value"].tolist() == pytest.approx(best.x[1:], abs=1e-4)
    assert (found["ci_high"] - found["value"]).tolist() == pytest.approx(1.96 * errors[1:], abs=1e-3)
    assert found["groups_only"].tolist() == [0, 0, 0]


@pytest.mark.parametrize(("trait", "weight"), list(zip(["tell", "reputation", "guard"], WEIGHTS, strict=True)))
def test_a_child_who_goes_by_one_cue_alone_gets_that_weight_alone(db, trait, weight):
    traits = {trait: 100, "doubt": -50 * (trait == "guard"), "speed": -2}
    scores = played(db, BRIEF, people(**traits)).scores.set_index("measure").loc[WEIGHTS]
    assert scores.index[scores["ci_low"] > 0].tolist() == [weight] and scores.loc[weight, "value"] < 10


def test_a_weight_that_a_protocol_cannot_support_is_for_groups_or_empty(db, fextask):
    anna = enrolled(db, "anna")
    assessed = played(db, ASSESS, people(doubt=0), who=[anna]).scores.set_index("measure").loc[WEIGHTS]
    assert assessed["groups_only"].tolist() == [0, 1, 0] and assessed["value"].notna().all()
    shown = fextask("analyze", "--child", "anna")
    assert "Weight of a tell" in shown and "s record" not in shown

    alone = played(db, soup(witches=[{"character": "honest", "tell": "none"}], games=3), people()).scores
    flags = alone.set_index("measure").loc[WEIGHTS, "flag"].tolist()
    assert ["cue_hardly_varies" in flag for flag in flags] == [True, True, False]


def test_the_report_gives_the_weights_and_denies_a_score_of_honesty(db, fextask, tmp_path):
    played(db, BRIEF, people(), who=[enrolled(db, "anna")])
    fextask("report", "anna", "-o", tmp_path / "anna.html")
    text = (tmp_path / "anna.html").read_text("utf-8")
    assert "s record" in text and "ideal observer" not in text
    assert "None of these figures is a score of honesty or of theory of mind" in text


def test_an_export_from_before_the_records_were_counted_is_still_scored():
    decisions = package.simulate("soup-assess", children=1)["soup_decisions"]
    earlier = decisions.drop(columns=["seen_throws", "seen_bluffs", "balanced", "condition", "for_partner"])
    scores = score_trials("soup", earlier).set_index("measure")["value"]
    assert pd.isna(scores["reputation_weight"]) and pd.notna(scores["tell_weight"])


def test_while_a_throw_is_judged_only_what_bears_on_it_stands_out(db):
    player = Scripted({"ask_judge": lambda scene: [tap(scene, "believe", 900)]}, SoupChild(SoupTraits(), Random(1)))
    play(db, soup(), player)
    scene = player.scenes("ask_judge")[0]
    table = scene.picture
    clear = {item.art for item in table.draw(0, scene.style) if isinstance(item, Sprite) and item.opacity > 0.5}
    thrower = f"soup_witch_{table.cast.looks[table.lit - 2]}_calm"
    assert clear - {"glow", "badge_computer", "mushroom_hidden", "spoon", "button_call", "button_believe"} == {
        thrower,
        f"pot_{table.rolled}",
        f"die_soup_{table.rolled}",
        f"card_{table.view.colour}",
    }


@pytest.mark.parametrize(
    ("block", "said"),
    [
        ({"balanced_judgements": 40}, "Set balanced_judgements = 36"),
        ({"balanced_judgements": 8, "witches": ["believing"]}, "give each a tell"),
        ({"balanced_judgements": 12, "swap_rule": True}, "Remove swap_rule"),
        ({"watch": 5, "witches": ["reasoning"]}, "decides for herself"),
        ({"ask_sure": True, "calls": "open"}, 'Set calls = "each"'),
        ({"ask_belief": True, "witches": [], "players": 2}, "are about the witches"),
        ({"cook_for": "partner", "witches": ["sly"], "players": 2}, "for one child"),
    ],
)
def test_what_cannot_be_played_is_refused(block, said):
    with pytest.raises(ProtocolError, match=said):
        soup(**block)


@pytest.mark.parametrize("witches", [["sly"], ["truthful", "sly", "suspicious"]])
def test_any_number_of_witches_can_be_balanced(db, witches):
    judged = judgements(played(db, soup(witches=witches, balanced_judgements=24), people(doubt=1)))
    assert len(judged) == 24 and judged.groupby(["about_seat", "tell", "own_cauldron"]).size().nunique() == 1
