"""The varied simulated children slip as they are defined to, through the real runner."""

import numpy as np
import pytest
from scipy.special import expit

import fextask as package
from fextask.play.protocol.chance import stream
from fextask.play.records import Ending, Status
from fextask.sessions.simulated.cohort import Drift, person
from fextask.stages.virtual.population import Population
from fextask.tasks.witch.play.rules.moves import Rule
from tests.support.playing import BOTH, play, protocol, trials, varied_child

CAULDRONS = {"response": "cauldron", "feedback": "none"}


def right(db, block, player, *columns):
    with db.writing():
        _, session = play(db, protocol(CAULDRONS | block), player)
    return trials(db, session, *columns, "cauldron_correct")


def test_the_population_is_drawn_as_defined():
    people = [person(3, number, Population.VARIED) for number in range(3000)]
    ages = np.array([each.background.age for each in people])
    logits = np.array([list(each.traits["witch"].logits.values()) for each in people])
    drifting = np.array([each.traits["witch"].drifting for each in people])
    at_seven = logits + 0.35 * (ages[:, None] - 7)
    assert (ages.min(), ages.max()) == pytest.approx((5, 10), abs=0.02)
    assert (at_seven.mean(), drifting.mean(), drifting.std()) == pytest.approx((-2.6, -4, 0.7), abs=0.05)
    assert np.cov(at_seven.T) == pytest.approx(0.49 + 0.49 * np.eye(4), abs=0.07)


def test_practice_levels_off():
    falls = [-Drift(practice=True).logit(earlier, stream(0, "day")) for earlier in (0, 4, 100)]
    assert falls == pytest.approx([0, 0.6 * (1 - 1 / np.e), 0.6])


@pytest.mark.parametrize(
    ("times", "load"), [({"dice_ms": 2000, "delay_ms": 500}, -0.35), ({"dice_ms": 500, "delay_ms": 3500}, 1.66)]
)
def test_a_brief_die_and_a_long_delay_are_forgotten_more(db, times, load):
    answers = right(db, {"trials": 300} | times, varied_child(logits={"forget": -1}))
    assert np.mean(answers) == pytest.approx(1 - expit(-1 + load) * 5 / 6, abs=0.06)


def test_an_unlearned_rule_is_always_missed_and_nothing_else_is(db):
    block = {"trials": 24, "dice": {"purple": "rolled", "blue": "rolled"}}
    answers = right(db, block, varied_child(never_learns=frozenset({Rule.BLUE})), "look")
    assert set(answers) == {("hat", 0), ("face", 1)}


def test_a_rule_is_learned_by_chance_and_then_kept_for_later_sessions(db):
    learned = set()
    right(db, BOTH | {"trials": 4}, varied_child(logits={"reversal": 50}, learned=learned))
    assert not learned
    right(db, BOTH | {"trials": 4}, varied_child(learned=learned))
    assert learned == set(Rule)


def test_a_child_can_be_made_to_guess_fall_silent_or_quit(db):
    guessed = right(db, {"trials": 30}, varied_child(guesses_after=10))
    assert all(guessed[:10]) and sum(guessed[10:]) < 7
    plan = protocol(CAULDRONS | {"trials": 5})
    _, session = play(db, plan, varied_child(silent_after=3))
    assert trials(db, session, "outcome") == ["answered"] * 3 + ["timeout"] * 2
    ending, session = play(db, plan, varied_child(quits_after=2))
    assert (ending, trials(db, session, "outcome").count("answered")) == (Ending(Status.STOPPED, "child"), 2)


def test_the_command_registers_varied_children_at_their_ages(fextask, exported):
    fextask("simulate", "witch-demo", "--children", 6, "--seed", 2, "--population", "varied")
    years = [int(row["age_months"]) // 12 for row in exported()["sessions"]]
    assert years == [int(person(2, number, Population.VARIED).background.age) for number in range(6)]
    with pytest.raises(package.FextaskError, match="plain or varied"):
        package.simulate("witch-demo", children=1, population="mixed")
