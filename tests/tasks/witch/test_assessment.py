from collections import Counter
from dataclasses import replace
from random import Random

import pytest

from fextask.play.records import Ending, Status
from fextask.play.simulated import tap
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.rules.moves import Look
from fextask.tasks.witch.play.rules.slips import Slip
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from tests.support.playing import Scripted, child, play, trials
from tests.support.witch import HABITS, Misreading

ASSESS = load_protocol("witch-assess")


def scored(db, session, *columns):
    return [row[2:] for row in trials(db, session, "practice", "task", *columns) if row[:2] == (0, "move")]


def test_every_rung_is_demonstrated_then_guided_then_practised_then_scored(db):
    player = Scripted()
    ending, session = play(db, ASSESS, player)
    assert ending == Ending(Status.COMPLETE)
    rows = trials(db, session, "rung", "guided", "practice")
    for rung, (practice, count) in enumerate([(2, 3), (4, 4), (4, 6), (4, 12), (4, 24)], 1):
        assert [row[1:] for row in rows if row[0] == rung] == [(1, 1)] + [(0, 1)] * practice + [(0, 0)] * count
    taught = [line for line in player.lines if line in ("witch", "witch_turn", "witch_hat", "fex", "moon", "for_real")]
    assert taught[::2] == ["witch", "witch_turn", "witch_hat", "fex", "moon"]
    assert set(taught[1::2]) == {"for_real"}
    assert player.lines.count("break") == 2
    assert set(trials(db, session, "task", "pips")[:6]) == {("tap", None), ("search", None)}


@pytest.mark.parametrize("name", ["witch-assess", "witch-brief"])
def test_every_seed_gives_the_same_mix_of_difficulty_in_other_trials(db, name):
    mixes, forms = [], set()
    for seed in range(6):
        with db.writing():
            _, session = play(db, load_protocol(name), seed=seed)
        rows = scored(
            db, session, "block", "figure", "pips", "look", "arrow", "start_facing", "transition", "start_square"
        )
        mixes.append(
            (Counter((*row[:4], row[4] and row[4] != row[5]) for row in rows), Counter(row[6] for row in rows))
        )
        forms.add(tuple(rows))
    assert all(mix == mixes[0] for mix in mixes)
    assert len(forms) == 6


@pytest.mark.parametrize(("rung", "habit"), HABITS)
@pytest.mark.parametrize("seed", range(3))
def test_a_child_who_ignores_a_die_never_passes_its_rung(db, rung, habit, seed):
    with db.writing():
        ending, session = play(db, ASSESS, Misreading(habit), seed=seed)
    assert ending == Ending(Status.COMPLETE, "practice_not_passed")
    rungs = [row[0] for row in scored(db, session, "rung")]
    assert (max(rungs), len(rungs)) == (rung - 1, 40)


def test_a_child_who_gives_fex_the_witchs_rules_does_not_pass_his_rung(db):
    witch_only = child()

    def player(scene):
        fex = isinstance(scene.picture, BoardPicture) and any(each.figure == "fex" for each in scene.picture.figures)
        witch_only._traits = replace(witch_only._traits, planted={Slip.OTHER_RULES: 1} if fex else {})
        return witch_only(scene)

    _, session = play(db, ASSESS, player)
    assert max(scored(db, session, "rung")) == (3,)


@pytest.mark.slow
def test_guessing_at_the_new_die_passes_about_a_third_of_the_time(db):
    rung = ASSESS.model_copy(update={"blocks": ASSESS.blocks[3:5], "fall_back_to": 0, "greet": False})
    rng = Random(1)
    guesser = Misreading(lambda roll: replace(roll, look=roll.look and rng.choice(list(Look))))
    with db.writing():
        passed = sum(play(db, rung, guesser, seed=seed)[0].reason is None for seed in range(120))
    # Four heads before three tails: 22 / 64.
    assert passed / 120 == pytest.approx(0.344, abs=0.12)


@pytest.mark.parametrize("answer", [[], lambda scene: [tap(scene, "cauldron:0", 900)]], ids=["silent", "stuck"])
def test_a_child_who_cannot_go_on_ends_early_on_a_success_and_with_a_reward(db, answer):
    helper = child()

    def move(scene):
        if scene.picture.hinted is not None:
            return [tap(scene, f"cauldron:{scene.picture.hinted}", 900)]
        return answer(scene) if callable(answer) else answer

    player = Scripted({"move": move}, helper)
    ending, session = play(db, ASSESS, player)
    rows = trials(db, session, "guided", "correct")
    assert ending.reason == "practice_not_passed"
    assert len(rows) < 20 and rows[-1] == (1, 1)
    assert [scene.name for scene in player.seen[-3:]] == ["potion", "gap", "finale"]
    assert player.seen[-1].picture.bottles > 0


def test_a_run_of_errors_in_scored_trials_ends_the_session(db):
    ending, session = play(db, load_protocol("witch-brief"), Scripted({"move": []}))
    assert ending == Ending(Status.COMPLETE, "stop_rule")
    assert Counter(scored(db, session, "block")) == {(1,): 4, (2,): 4, (3,): 8}
