"""What comes next in Sides, from the protocol, the seed and the answers so far."""

from collections.abc import Callable, Generator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby, product
from random import Random
from typing import Any, NamedTuple

from fextask.play.protocol.chance import shuffled, stream
from fextask.play.records import Outcome
from fextask.play.solo.course import Interlude, Plan, Result, taught
from fextask.tasks.sides.play.protocol import Block, SidesProtocol

RULES, SIDES = ("same", "opposite"), ("left", "right")
LONGEST_RUN = 3  # of one right answer


def other_side(side: str) -> str:
    return "right" if side == "left" else "left"


class Stimulus(NamedTuple):
    rule: str
    side: str

    @property
    def answer(self) -> str:
        return self.side if self.rule == "same" else other_side(self.side)


@dataclass(frozen=True)
class Trial:
    number: int  # of its block
    block: Block
    stimulus: Stimulus
    progress: float
    practice: bool = False
    practice_failed: bool = False
    transition: str | None = None

    def facts(self) -> dict[str, Any]:
        own = {name: getattr(self, name) for name in ("practice", "practice_failed", "transition")}
        return {"block": self.number, "mixed": self.block.rule == "mixed"} | self.stimulus._asdict() | own


def plan(protocol: SidesProtocol, seed: int) -> Plan[Trial]:
    if protocol.greet:
        yield Interlude("greeting")
    blocks = protocol.ordered(seed)
    ended = None
    played = 0
    step = 1 / sum(block.trials for block in blocks)
    for number, block in enumerate(blocks, 1):
        model = Trial(number, block, Stimulus("same", "left"), played * step)
        if ended := (yield from _block(model, seed, step)):
            break
        played += block.trials
    if protocol.greet:
        yield Interlude("finale", potions=number)
    return ended


def _block(model: Trial, seed: int, step: float) -> Generator[Interlude | Trial, Result, str | None]:
    """`model` has what the block's trials share. Returns why the session ends here, if it does."""
    block, practice = model.block, model.block.practice
    rounds = (_practice_round(model, stream(seed, "practice", model.number, n)) for n in range(practice.rounds))
    passed = yield from taught(block.rule, rounds, practice.to_pass)
    if not passed and practice.on_fail == "end":
        return "practice_not_passed"
    if not passed:
        yield Interlude("lesson", block.rule)
    listed, silent = stimuli(block.rule, block.trials, stream(seed, "trials", model.number)), 0
    for n, stimulus in enumerate(listed):
        transition = None
        if n and block.rule == "mixed":
            transition = "repeat" if stimulus.rule == listed[n - 1].rule else "switch"
        progress = model.progress + n * step
        result = yield replace(
            model, stimulus=stimulus, transition=transition, progress=progress, practice_failed=not passed
        )
        silent = silent + 1 if result.outcome is Outcome.TIMEOUT else 0
        if block.stop_after_timeouts and silent == block.stop_after_timeouts:
            return "stop_rule"
    return None


def _practice_round(model: Trial, rng: Random) -> list[Callable[[int], Trial]]:
    def trial(stimulus: Stimulus) -> Callable[[int], Trial]:
        return lambda attempts: replace(model, stimulus=stimulus, practice=True)

    return [trial(each) for each in stimuli(model.block.rule, model.block.practice.trials, rng)]


def stimuli(rule: str, count: int, rng: Random) -> list[Stimulus]:
    """A block of one rule is dealt in sixes, with three on each side.

    A mixed block opens with one trial that follows no other. It is then dealt in eights, which hold each combination of
    rule, side, and switch or repeat once.
    """
    listed = [Stimulus(rng.choice(RULES), rng.choice(SIDES))] if rule == "mixed" else []
    while len(listed) < count:
        if rule == "mixed":
            more = _mixed_eight(listed[-1].rule, rng)
        else:
            more = [Stimulus(rule, side) for side in shuffled(SIDES * 3, rng)]
        if _longest_run([*listed[-LONGEST_RUN:], *more]) <= LONGEST_RUN:
            listed += more
    return listed[:count]


def _mixed_eight(before: str, rng: Random) -> list[Stimulus]:
    cells = list(product(RULES, (False, True)))
    while True:
        switches = shuffled([False, True] * 4, rng)
        rules = [RULES[(RULES.index(before) + turns) % 2] for turns in accumulate(map(int, switches))]
        drawn = list(zip(rules, switches, strict=True))
        if all(drawn.count(cell) == 2 for cell in cells):
            sides = {cell: shuffled(SIDES, rng) for cell in cells}
            return [Stimulus(cell[0], sides[cell].pop()) for cell in drawn]


def _longest_run(listed: Sequence[Stimulus]) -> int:
    return max(len(list(run)) for _, run in groupby(each.answer for each in listed))
