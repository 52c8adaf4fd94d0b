"""What the protocols of every task share."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

Duration = Annotated[int, Field(ge=0, le=600_000, strict=True)]
Deadline = Annotated[int, Field(ge=100, le=3_600_000, strict=True)]
Count = Annotated[int, Field(ge=0, le=5000, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Switch = Annotated[bool, Field(strict=True)]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


B = TypeVar("B", bound=Section)


class BaseProtocol(Section, Generic[B]):
    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=80)]
    title: Annotated[str, Field(max_length=300)] = ""
    purpose: Literal["assessment", "training", "research", "play", "demo"] = "research"
    greet: Switch = True
    patch: Switch = False
    blocks: Annotated[tuple[B, ...], Field(alias="block", min_length=1, max_length=100)]
    orders: tuple[tuple[Count, ...], ...] = ()

    if TYPE_CHECKING:  # each task's model has these, as keys or as properties

        @property
        def game(self) -> str:
            """The task's name."""

        @property
        def players(self) -> int:
            """How many people play."""

    @property
    def computers(self) -> int:
        """How many seats the computer takes, after the people's."""
        return 0

    @model_validator(mode="after")
    def _orders_are_whole(self) -> Self:
        for order in self.orders:
            if sorted(order) != list(range(1, len(self.blocks) + 1)):
                raise ValueError(f"the order {list(order)} must name each of the blocks 1 to {len(self.blocks)} once.")
        return self

    def ordered(self, seed: int) -> list[B]:
        """The blocks in the order that this seed gives, so that seeds 1, 2, 3... counterbalance."""
        if not self.orders:
            return list(self.blocks)
        return [self.blocks[number - 1] for number in self.orders[(seed - 1) % len(self.orders)]]

    def resolved(self) -> dict[str, Any]:
        """Every setting, defaults included, as plain data."""
        return self.model_dump(mode="json", by_alias=True)

    def digest(self) -> str:
        """A hash of the settings. Title, comments and encoding do not change it, nor will a new optional key."""
        settings = self.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"title"})
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


AnyProtocol = BaseProtocol[Any]


@dataclass(frozen=True)
class Outline:
    """A protocol in words, for `protocol check`."""

    headers: Sequence[str]
    blocks: Sequence[Sequence[str]]  # a row for each
    size: str  # such as "48 trials"
