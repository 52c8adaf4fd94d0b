"""What can vary within a block: conditions, durations drawn from a range, and trials that are listed one by one."""

from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, model_validator

from fextask.play.protocol.base import Deadline, Duration, Section, Switch
from fextask.tasks.witch.play.protocol.rule_set import (
    Appearing,
    Dice,
    DiceTime,
    Facing,
    Feedback,
    Figures,
    Pip,
    Pips,
    Response,
    RuleSet,
    StepTime,
)
from fextask.tasks.witch.play.rules.moves import RING, Direction, Figure, Look

MAX_CONDITIONS = 99  # in a protocol, since each has a marker's code of its own


def _plain(name: str) -> str:
    if not name.isprintable() or name != name.strip():
        raise ValueError(
            "a condition's name cannot hold a line break or an invisible character, or begin or end with a space."
        )
    return name


Name = Annotated[str, Field(min_length=1, max_length=40), AfterValidator(_plain)]
Square = Annotated[int, Field(ge=0, lt=RING, strict=True)]


class Jitter(Section):
    """The least and the most of each duration that has a range."""

    ready_ms: tuple[Duration, Duration] | None = None
    cue_ms: tuple[Duration, Duration] | None = None
    dice_ms: tuple[DiceTime, DiceTime] | None = None
    delay_ms: tuple[Duration, Duration] | None = None
    gap_ms: tuple[Duration, Duration] | None = None

    def ranges(self) -> dict[str, tuple[int, int]]:
        return {key: ends for key, ends in self if ends}


class Jittered(Section):
    """`delay_ms = [400, 600]` is kept in `jitter`, and the key itself holds the least."""

    jitter: Jitter = Jitter()

    @model_validator(mode="before")
    @classmethod
    def _take_ranges(cls, written: Any) -> Any:
        if not isinstance(written, dict) or not isinstance(kept := written.get("jitter", {}), dict):
            return written
        given = {key: written[key] for key in Jitter.model_fields if isinstance(written.get(key), list)}
        ranges = {key: ends for key, ends in (kept | given).items() if ends is not None}
        for key, ends in ranges.items():
            if not (isinstance(ends, list | tuple) and [type(end) for end in ends] == [int, int] and ends[0] < ends[1]):
                raise ValueError(
                    f"{key} takes a number, or a range such as [400, 600] with the least first. "
                    "For a few set values, give each a [[block.condition]]."
                )
        return written | {key: ends[0] for key, ends in ranges.items()} | {"jitter": ranges}


class Condition(Jittered):
    name: Name
    figures: Figures | None = None
    dice: Dice | None = None
    pips: Pips | None = None
    cover: Switch | None = None
    figures_appear: Appearing | None = None
    facing: Facing | None = None
    response: Response | None = None
    feedback: Feedback | None = None
    chant: Switch | None = None
    counting_aid: Switch | None = None
    distractor: Switch | None = None
    ready_ms: Duration | None = None
    cue_ms: Duration | None = None
    dice_ms: DiceTime | None = None
    delay_ms: Duration | None = None
    move_deadline_ms: Deadline | None = None
    chosen_ms: Duration | None = None
    search_deadline_ms: Deadline | None = None
    feedback_ms: Duration | None = None
    step_ms: StepTime | None = None
    gap_ms: Duration | None = None

    def changes(self) -> dict[str, Any]:
        return {key: value for key, value in self if value is not None and key not in ("name", "jitter")}


class ListedTrial(Section):
    """Its keys are named as the exported columns are. The seed draws whatever is left out."""

    condition: Name | None = None
    figure: Figure | None = None
    pips: Pip | None = None
    arrow: Direction | None = None
    look: Look | None = None
    start_square: Square | None = None
    start_facing: Direction | None = None
    other_square: Square | None = None
    other_facing: Direction | None = None
    distractor: Switch | None = None
    ready_ms: Duration | None = None
    cue_ms: Duration | None = None
    dice_ms: DiceTime | None = None
    delay_ms: Duration | None = None
    gap_ms: Duration | None = None

    @model_validator(mode="after")
    def _apart(self) -> Self:
        if self.other_square is not None and self.start_square in (None, self.other_square):
            raise ValueError("other_square needs a start_square that differs from it.")
        if self.other_facing and self.other_square is None:
            raise ValueError("other_facing needs an other_square.")
        return self

    def changes(self) -> dict[str, Any]:
        """To the keys of its block."""
        return {key: value for key, value in self if value is not None and key in ("distractor", *Jitter.model_fields)}

    def misfit(self, rules: RuleSet, in_sequence: bool) -> str | None:
        """Why these figures and dice cannot give it."""
        if self.figure and in_sequence:
            return "it names a figure, and so does movers. Remove one of them."
        if self.figure and self.figure not in rules.called:
            return f"{self.figure} is never called in this block. Add the figure, or roll the orange die."
        if self.other_square is not None and len(rules.figures) == 1:
            return "other_square needs two figures on the board."
        for die, face in (("purple", self.pips), ("green", self.arrow), ("blue", self.look)):
            if face and getattr(rules.dice, die) not in ("rolled", face):
                return f'the {die} die cannot show {face} in this block. Set {die} = "rolled" in its dice.'
        return None
