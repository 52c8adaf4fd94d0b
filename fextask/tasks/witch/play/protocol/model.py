"""The settings of a whole Clumsy Witch protocol, and which combinations are possible."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, ValidationError, model_validator

from fextask.play.protocol.base import BaseProtocol, Count, Section, Switch
from fextask.tasks.witch.play.protocol.block import DESIGN_KEYS, MAX_TRIALS, Block
from fextask.tasks.witch.play.protocol.conditions import MAX_CONDITIONS
from fextask.tasks.witch.play.protocol.levels import Coach, settings_by_level


class BoardGame(Section):
    """The board game for several players, which `fextask play witch` sets up."""

    way: Literal["turns", "quick"]
    players: Annotated[int, Field(ge=2, le=4, strict=True)]


class WitchProtocol(BaseProtocol[Block]):
    item_nouns: ClassVar = {"stages": "stage", "levels": "level", "condition": "condition", "trial": "listed trial"}

    game: Literal["witch"] = "witch"
    shelf: Switch = False
    journey: Switch = False
    world: Switch = False
    child_picks_order: Switch = False
    sounds: Switch = False
    fall_back_to: Count = 0
    table: BoardGame | None = None
    coach: Coach | None = None

    @model_validator(mode="after")
    def _whole(self) -> Self:
        if (total := sum(block.trials for block in self.blocks)) > MAX_TRIALS:
            raise ValueError(f"it has {total} trials, and the limit is {MAX_TRIALS}. Split it into sessions.")
        if self.table and (len(self.blocks) > 1 or self.blocks[0].task != "move"):
            raise ValueError("a game at the table has one block, of moves. Remove [table] or the other blocks.")
        if (self.table or self.coach) and any(block.designed for block in self.blocks):
            raise ValueError(f"[table] and [coach] choose their own trials. Remove them, or {DESIGN_KEYS}.")
        if (named := len(self.conditions)) > MAX_CONDITIONS:
            raise ValueError(f"it has {named} conditions, and the limit is {MAX_CONDITIONS}. Join some.")
        if self.journey and not self.shelf:
            raise ValueError("the journey moves on with the potions on the shelf. Add shelf = true.")
        return self

    @model_validator(mode="after")
    def _world_and_activities_fit(self) -> Self:
        activities = [block.activity for block in self.blocks]
        if self.table and (self.world or any(activities)):
            raise ValueError("a world and activities are for one child. Remove them, or [table].")
        if self.world and self.shelf:
            raise ValueError("the world takes the place of the shelf. Remove shelf and journey, or world.")
        if self.child_picks_order and (None in activities or len(set(activities)) < len(activities)):
            raise ValueError(
                "the child picks a block by the picture of its activity. "
                "Give each block an activity of its own, or remove child_picks_order."
            )
        if self.child_picks_order and self.orders:
            raise ValueError("either the child or the seed decides the order. Remove child_picks_order or orders.")
        return self

    @model_validator(mode="after")
    def _can_be_coached(self) -> Self:
        if not self.coach:
            return self
        if self.table or self.forms:
            raise ValueError("[coach] adapts to one child as it goes. Remove [table] and [[form]].")
        for block in self.blocks:
            if block.task != "move" or block.adaptive or block.practice or block.board == "kept":
                raise ValueError(
                    "[coach] teaches moves as it goes, on a new board. "
                    'Remove baselines, adaptive, practice and board = "kept".'
                )
            for number, settings in enumerate(settings_by_level(self.coach, block), 1):
                try:
                    if Block.model_validate(settings).response == "any":
                        raise ValueError(f'level {number}: response = "any" has no right answer. Choose another.')
                except ValidationError as error:
                    raise ValueError(f"level {number}: {error.errors()[0]['ctx']['error']}") from error
        return self

    @property
    def conditions(self) -> list[str]:
        """In the order of the file, which numbers them for the markers."""
        names = [
            name
            for block in self.blocks
            for name in (*(each.name for each in block.conditions), *(row.condition for row in block.listed))
        ]
        return [name for name in dict.fromkeys(names) if name]

    @property
    def players(self) -> int:
        return self.table.players if self.table else 1
