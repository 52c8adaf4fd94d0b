"""What the protocols of every task share."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field, model_validator

Duration = Annotated[int, Field(ge=0, le=600_000, strict=True)]
Deadline = Annotated[int, Field(ge=100, le=3_600_000, strict=True)]
Count = Annotated[int, Field(ge=0, le=5000, strict=True)]
Share = Annotated[float, Field(ge=0, le=1, strict=True)]
Switch = Annotated[bool, Field(strict=True)]

# Training adapts to the child, and play and demonstrations are not given the same way each time.
JUDGED_PURPOSES = ("assessment", "research")


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    # For the messages about a faulty file:
    key_noun: ClassVar[str] = "key"  # what this section's keys are called
    keys_resolved_earlier: ClassVar[tuple[str, ...]] = ()  # may be written here, but are gone before it is checked
    item_nouns: ClassVar[Mapping[str, str]] = {}  # of a whole file: what one item is called, by the key of its list


class Form(Section):
    """One version of a protocol, for some children. It has the blocks that name it, and those that name no form."""

    name: Annotated[str, Field(min_length=1, max_length=40)]
    title: Annotated[str, Field(max_length=300)] = ""
    from_rung: Count | None = None
    from_age_months: Count | None = None


B = TypeVar("B", bound=Section)


class BaseProtocol(Section, Generic[B]):
    keys_resolved_earlier = ("defaults",)

    format: Literal[1] = 1
    name: Annotated[str, Field(min_length=1, max_length=80)]
    title: Annotated[str, Field(max_length=300)] = ""
    purpose: Literal["assessment", "training", "research", "play", "demo"] = "research"
    greet: Switch = True
    patch: Switch = False
    blocks: Annotated[tuple[B, ...], Field(alias="block", min_length=1, max_length=100)]
    orders: tuple[tuple[Count, ...], ...] = ()
    forms: Annotated[tuple[Form, ...], Field(alias="form", max_length=20)] = ()  # easiest first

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

    @model_validator(mode="after")
    def _forms_have_blocks(self) -> Self:
        names, used = [form.name for form in self.forms], {_form_of(block) for block in self.blocks} - {""}
        if len(set(names)) < len(names):
            raise ValueError("two forms have the same name. Rename one.")
        if unknown := sorted(used - set(names)):
            raise ValueError(f'a block has form = "{unknown[0]}", but no [[form]] has that name. Add it.')
        if unused := [name for name in names if name not in used]:
            raise ValueError(f'no block has form = "{unused[0]}". Add one, or remove that [[form]].')
        if self.forms and self.orders:
            raise ValueError("forms have different blocks, so orders cannot number them. Remove orders.")
        return self

    def in_form(self, name: str) -> Self:
        """What is given in that form. It has a hash of its own, so that forms are never pooled."""
        forms = tuple(form for form in self.forms if form.name == name)
        blocks = tuple(block for block in self.blocks if _form_of(block) in ("", name))
        return self.model_copy(update={"forms": forms, "blocks": blocks})

    def form_for_age(self, months: int | None) -> Form:
        """The last form that the child is old enough for, or else the one for the youngest."""
        least_ages = {form: form.from_age_months for form in self.forms if form.from_age_months is not None}
        old_enough = [form for form, least in least_ages.items() if least <= (months or 0)]
        if old_enough:
            return old_enough[-1]
        return next(iter(least_ages), self.forms[0])

    def as_given(self) -> list[Self]:
        """Each form, or just the protocol if it has none."""
        return [self.in_form(form.name) for form in self.forms] or [self]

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
        settings = self.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude=_WORDS)
        return hashlib.sha256(json.dumps(settings, sort_keys=True).encode()).hexdigest()


AnyProtocol = BaseProtocol[Any]
_WORDS: dict[str, Any] = {"title": True, "forms": {"__all__": {"title"}}}


def _form_of(block: Section) -> str:
    """Not every task's blocks have the key."""
    return str(getattr(block, "form", ""))


@dataclass(frozen=True)
class Outline:
    """A protocol in words, for `protocol check`."""

    headers: Sequence[str]
    blocks: Sequence[Sequence[str]]  # a row for each
    size: str  # such as "48 trials"


@dataclass(frozen=True)
class Design:
    """A protocol as it will be played, for `protocol check`."""

    headers: Sequence[str]
    cells: Sequence[Sequence[str]]  # a row for each
    remarks: Sequence[str]
    warnings: Sequence[str]
