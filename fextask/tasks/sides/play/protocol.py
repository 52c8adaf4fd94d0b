"""The settings of a Sides protocol."""

from typing import Annotated, Literal

from pydantic import Field

from fextask.play.protocol.base import Count, Deadline, Duration, Outline, Section
from fextask.play.protocol.untrained import Practice, UntrainedProtocol
from fextask.wording import counted


class Block(Section):
    rule: Literal["same", "opposite", "mixed"]
    trials: Annotated[int, Field(ge=1, le=1000, strict=True)] = 12
    ready_ms: Duration = 500
    deadline_ms: Deadline = 2500
    gap_ms: Annotated[Duration, Field(ge=100)] = 500
    practice: Practice = Practice()
    stop_after_timeouts: Count = 8  # in a row; 0 is never


class SidesProtocol(UntrainedProtocol[Block]):
    game: Literal["sides"]


def outline(protocol: SidesProtocol) -> Outline:
    rows = []
    for number, block in enumerate(protocol.blocks, 1):
        trials = f"{block.trials} + practice" if block.practice.to_pass else str(block.trials)
        rows.append([str(number), block.rule, f"{block.deadline_ms} ms", trials])
    size = counted(sum(block.trials for block in protocol.blocks), "trial")
    return Outline(["Block", "Rule", "Deadline", "Trials"], rows, size)
