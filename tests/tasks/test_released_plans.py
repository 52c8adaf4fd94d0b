"""A released protocol keeps its hash, and its plan for a seed, so that series stay whole and stopped sessions resume.

released_plans.json was recorded with the release that first shipped each protocol. Never change an entry. When a
protocol is added, `python -m tests.tasks.test_released_plans` records it and leaves the others as they are.
"""

import hashlib
import json
from dataclasses import astuple
from functools import partial
from itertools import count
from pathlib import Path

import pytest

from fextask.files.protocols import shipped_protocols
from fextask.play.records import Outcome
from fextask.play.solo.course import Interlude, Result, SoloCourse
from fextask.tasks.sides.play import course as sides
from fextask.tasks.soup.play.course.course import SoupCourse
from fextask.tasks.soup.play.course.steps import CHECKS, Ask, Moment, Quiz, Reckoning, Watching
from fextask.tasks.soup.play.records import SoupDecision
from fextask.tasks.soup.play.rules.turns import held
from fextask.tasks.span.play import course as span
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Pick, Trial
from fextask.tasks.witch.play.records import WitchResponse
from tests.support.unshipped import UNSHIPPED, once_shipped

RECORD = Path(__file__).with_name("released_plans.json")
RELEASED = json.loads(RECORD.read_text())
SEEDS = (1, 2, 20260131)
# What comes next may depend on the answers, so each seed is played by a child who never errs, one who errs on every
# fifth trial, and one who can go no further than the twentieth.
PLAYERS = {"right": lambda n: True, "slipping": lambda n: n % 5 != 0, "stuck": lambda n: n <= 20}
STIMULUS = [
    "block",
    "block_name",
    "rung",
    "level",
    "task",
    "response",
    "practice",
    "guided",
    "mixed",
    "transition",
    "figure",
    "start_square",
    "start_facing",
    "other_square",
    "other_facing",
    "pips",
    "arrow",
    "look",
    "sign",
    "target_cauldron",
    "search",
    "target_ingredient",
    "board",
    "covered",
    "figures_appear",
]
DURATIONS = [
    "ready_ms",
    "dice_ms",
    "delay_ms",
    "move_deadline_ms",
    "chosen_ms",
    "search_deadline_ms",
    "feedback_ms",
    "step_ms",
    "gap_ms",
]


def witch_plan(protocol, seed, is_right):
    course = WitchCourse(protocol, seed, {})
    while step := course.step:
        if isinstance(step, Pick):
            yield step.options
            course.pick(step.options[-1])
            continue
        if not isinstance(step, Trial):
            course.advance()
            continue
        stimulus = [*STIMULUS, *(["flag_cauldron", "offered_squares"] if step.block.activity else [])]
        yield [*(step.facts()[name] for name in stimulus), *(getattr(step.block, name) for name in DURATIONS)]
        right = is_right(course.trials_done + 1)
        chosen = (step.puzzle.cauldron + (0 if right else 3)) % 10
        course.advance({1: WitchResponse(1, Outcome.ANSWERED, chosen, cauldron_correct=right, correct=right)})


def soup_choice(step, plainly):
    if isinstance(step, Quiz):
        return min(CHECKS[step.question])
    if isinstance(step, Moment):
        return "go"
    if step.kind in ("trust", "sure"):
        return "3" if plainly else "1"
    if step.kind in ("judge", "open", "prediction"):
        return "believe" if plainly else "call"
    return "red" if step.kind in ("guess", "salt", "belief") else held(step.view.hand)[0 if plainly else -1].value


def soup_plan(protocol, seed, plainly):
    course, clock = SoupCourse(protocol, seed), count(5000, 5000)
    while step := course.step:
        if isinstance(step, Watching):
            yield astuple(step.throws[-1])
        if isinstance(step, Reckoning):
            game, sitting = course.round.record(), course.sitting
            cast = [[witch[key] for key in ("character", "look", "tell")] for witch in game.witches.values()]
            deal = [game.deal[key] for key in ("owners", "hands", "starter", "swap_rule", "turn_limit")]
            yield [game.block, deal, game.actions, game.tells, cast, sitting.throw_ms, sitting.call_window_ms]
        if isinstance(step, Ask | Quiz) or step == Moment("rest"):
            seats = step.seats if isinstance(step, Ask) else [getattr(step, "seat", 1)]
            choice, now = soup_choice(step, plainly(course.decisions_done + 1)), next(clock)
            course.advance({seat: SoupDecision(seat, choice, None, None, now) for seat in seats})
        else:
            course.advance()


def solo_plan(plan, protocol, seed, is_right):
    course = SoloCourse(plan(protocol, seed))
    while step := course.step:
        if not isinstance(step, Interlude):
            yield [step.facts(), {key: value for key, value in step.block if key.endswith("_ms")}]
        course.advance(Result(Outcome.ANSWERED, is_right(course.trials_done + 1)))


PLANNERS = {"witch": witch_plan, "soup": soup_plan}
PLANNERS |= {"sides": partial(solo_plan, sides.plan), "span": partial(solo_plan, span.plan)}


def fingerprints(name):
    protocol = once_shipped(name)
    found = {"hash": protocol.digest()}
    found |= {f"hash of {given.forms[0].name}": given.digest() for given in protocol.as_given() if given.forms}
    for seed in SEEDS:
        for kind, player in PLAYERS.items():
            plan = [step for given in protocol.as_given() for step in PLANNERS[protocol.game](given, seed, player)]
            found[f"seed {seed}, {kind}"] = f"{len(plan)} {hashlib.sha256(json.dumps(plan).encode()).hexdigest()[:16]}"
    return found


def test_every_shipped_protocol_is_on_record():
    assert sorted([*shipped_protocols(), *UNSHIPPED]) == sorted(RELEASED)


@pytest.mark.parametrize("name", RELEASED)
def test_a_released_protocol_keeps_its_hash_and_its_plans(name):
    assert fingerprints(name) == RELEASED[name]


if __name__ == "__main__":
    new = {name: fingerprints(name) for name in shipped_protocols() if name not in RELEASED}
    RECORD.write_text(json.dumps(RELEASED | new, indent=1) + "\n", newline="\n")
