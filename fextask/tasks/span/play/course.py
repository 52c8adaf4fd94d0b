"""What comes next in Span, from the protocol, the seed and the answers so far."""

from collections.abc import Callable, Generator, Iterable
from dataclasses import dataclass, replace
from typing import Any

from fextask.play.protocol.chance import stream
from fextask.play.solo.course import Interlude, Plan, Result, taught, unspoiled
from fextask.tasks.span.play.protocol import LANTERNS, Block, SpanProtocol

PRACTICE_LENGTH = 2


def as_text(lanterns: Iterable[int]) -> str:
    return " ".join(map(str, lanterns))


@dataclass(frozen=True)
class Trial:
    number: int  # of its block
    block: Block
    progress: float
    shown: tuple[int, ...] = ()  # the lanterns, numbered from 1
    practice: bool = False
    practice_failed: bool = False

    @property
    def answer(self) -> tuple[int, ...]:
        return self.shown if self.block.direction == "forward" else self.shown[::-1]

    def facts(self) -> dict[str, Any]:
        return {
            "block": self.number,
            "practice": self.practice,
            "practice_failed": self.practice_failed,
            "direction": self.block.direction,
            "length": len(self.shown),
            "shown": as_text(self.shown),
        }


def plan(protocol: SpanProtocol, seed: int) -> Plan[Trial]:
    if protocol.greet:
        yield Interlude("greeting")
    blocks, ended = protocol.ordered(seed), None
    for number, block in enumerate(blocks, 1):
        if ended := (yield from _block(Trial(number, block, (number - 1) / len(blocks)), seed, 1 / len(blocks))):
            break
    if protocol.greet:
        yield Interlude("finale", potions=number)
    return ended


def _block(model: Trial, seed: int, share: float) -> Generator[Interlude | Trial, Result, str | None]:
    """`model` has what the block's trials share. Returns why the session ends here, if it does."""
    block, practice = model.block, model.block.practice
    rehearsal = replace(model, practice=True)
    rounds = (
        [_drawn(rehearsal, PRACTICE_LENGTH, seed, each, n) for n in range(practice.trials)]
        for each in range(practice.rounds)
    )
    passed = yield from taught(block.direction, rounds, practice.to_pass)
    if not passed and practice.on_fail == "end":
        return "practice_not_passed"
    if not passed:
        yield Interlude("lesson", block.direction)
    for n, length in enumerate(block.lengths):
        scored = replace(model, progress=model.progress + share * n / len(block.lengths), practice_failed=not passed)
        right = False
        for each in range(block.trials_each):
            right |= bool((yield from unspoiled(_drawn(scored, length, seed, each))).correct)
        if not right:
            break
    return None


def _drawn(model: Trial, length: int, seed: int, *place: int) -> Callable[[int], Trial]:
    """A sequence that was broken into gives way to a new one."""

    def trial(attempts: int) -> Trial:
        rng = stream(seed, "practice" if model.practice else "trials", model.number, length, *place, attempts)
        return replace(model, shown=tuple(rng.sample(range(1, LANTERNS + 1), length)))

    return trial
