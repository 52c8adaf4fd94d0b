"""What the protocols of the untrained tasks share."""

from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from fextask.play.protocol.base import BaseProtocol, Section

B = TypeVar("B", bound=Section)


class Practice(Section):
    """A round is passed with `to_pass` right out of `trials`. After a failed round, the lesson is given again."""

    trials: Annotated[int, Field(ge=0, le=24, strict=True)] = 6
    to_pass: Annotated[int, Field(ge=0, le=24, strict=True)] = 5
    rounds: Annotated[int, Field(ge=1, le=10, strict=True)] = 3
    on_fail: Literal["end", "continue"] = "continue"

    @model_validator(mode="after")
    def _can_be_passed(self) -> Self:
        if self.to_pass > self.trials:
            raise ValueError(f"to_pass is {self.to_pass}, but a round has only {self.trials} trials. Lower it.")
        return self


class UntrainedProtocol(BaseProtocol[B]):
    @property
    def players(self) -> int:
        return 1

    @model_validator(mode="after")
    def _is_one_test(self) -> Self:
        if self.purpose == "training":
            raise ValueError('this task must stay untrained, to show transfer. Set purpose = "assessment".')
        if self.forms:
            raise ValueError("this task has no forms. Remove [[form]].")
        return self
