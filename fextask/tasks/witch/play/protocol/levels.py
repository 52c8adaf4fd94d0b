"""The settings of coaching: a list of levels, each given by what changes from the one before."""

from functools import lru_cache
from typing import Annotated, Any

from pydantic import Field

from fextask.play.protocol.base import Duration, Section, Switch
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.rule_set import Appearing, Dice, DiceTime, Facing, Figures, Pips, Response

StepSize = Annotated[float, Field(gt=0, le=10, strict=True)]


class Level(Section):
    figures: Figures | None = None
    dice: Dice | None = None
    pips: Pips | None = None
    cover: Switch | None = None
    figures_appear: Appearing | None = None
    facing: Facing | None = None
    response: Response | None = None
    counting_aid: Switch | None = None
    distractor: Switch | None = None
    dice_ms: DiceTime | None = None
    delay_ms: Duration | None = None


class Coach(Section):
    levels: Annotated[tuple[Level, ...], Field(min_length=1, max_length=60)]
    target: Annotated[float, Field(ge=0.5, le=0.95, strict=True)] = 0.78
    step_size: StepSize = 1.5
    first_step_size: StepSize = 4.0


def settings_by_level(coach: Coach, block: Block) -> list[dict[str, Any]]:
    found, settings = [], block.model_dump(by_alias=True)
    for level in coach.levels:
        settings = settings | {key: value for key, value in level if value is not None}
        found.append(settings)
    return found


@lru_cache(maxsize=64)
def levels_of(coach: Coach, block: Block) -> tuple[Block, ...]:
    """The fixed block that a coached one amounts to at each level."""
    return tuple(map(Block.model_validate, settings_by_level(coach, block)))
