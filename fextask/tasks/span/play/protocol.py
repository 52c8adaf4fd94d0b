"""The settings of a Span protocol."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fextask.play.protocol.base import Deadline, Duration, Outline, Section
from fextask.play.protocol.untrained import Practice, UntrainedProtocol

LANTERNS = 9
Length = Annotated[int, Field(ge=2, le=LANTERNS, strict=True)]
Seen = Annotated[Duration, Field(ge=100)]


class SpanPractice(Practice):
    trials: Annotated[int, Field(ge=0, le=24, strict=True)] = 3
    to_pass: Annotated[int, Field(ge=0, le=24, strict=True)] = 2


class Block(Section):
    direction: Literal["forward", "backward"]
    shortest: Length = 2
    longest: Length = LANTERNS
    trials_each: Annotated[int, Field(ge=1, le=10, strict=True)] = 2  # the block ends when all at one length are wrong
    ready_ms: Seen = 1000
    light_ms: Seen = 750
    dark_ms: Seen = 250
    deadline_ms: Deadline = 4000  # for each lantern in the sequence, and one more
    gap_ms: Seen = 500
    practice: SpanPractice = SpanPractice()

    @model_validator(mode="after")
    def _grows(self) -> Self:
        if self.shortest > self.longest:
            raise ValueError(f"shortest is {self.shortest}, but longest is {self.longest}. Change one.")
        return self

    @property
    def lengths(self) -> range:
        return range(self.shortest, self.longest + 1)


class SpanProtocol(UntrainedProtocol[Block]):
    game: Literal["span"]


def outline(protocol: SpanProtocol) -> Outline:
    rows = [
        [str(n), block.direction, f"{block.shortest} to {block.longest}", str(block.trials_each)]
        for n, block in enumerate(protocol.blocks, 1)
    ]
    most = sum(len(block.lengths) * block.trials_each for block in protocol.blocks)
    return Outline(["Block", "Direction", "Lengths", "Trials of each"], rows, f"Up to {most} trials")
