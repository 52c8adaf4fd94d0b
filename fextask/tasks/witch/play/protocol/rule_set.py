"""Which figures and dice are in play, and the kinds of value that a block's keys take."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fextask.play.protocol.base import Section
from fextask.tasks.witch.play.rules.moves import Figure, Rule, Sign

Figures = Annotated[tuple[Figure, ...], Field(min_length=1)]
Pip = Annotated[int, Field(ge=1, le=6, strict=True)]
Pips = Annotated[tuple[Pip, ...], Field(min_length=1)]
DiceTime = Annotated[int, Field(ge=10, le=600_000, strict=True)]
Appearing = Literal["before", "with", "after"]
Facing = Literal["either", "home"]
Response = Literal["two-step", "cauldron", "ingredient", "any"]
Feedback = Literal["none", "potion", "move", "explain"]
StepTime = Annotated[int, Field(ge=10, le=5000, strict=True)]


class Dice(Section):
    key_noun = "die"

    purple: Literal["rolled", 1, 2, 3, 4, 5, 6, "out"] = "rolled"
    green: Literal["rolled", "cw", "ccw", "out"] = "out"
    blue: Literal["rolled", "face", "hat", "out"] = "out"
    orange: Literal["rolled", "star", "moon", "out"] = "out"


class RuleSet(Section):
    figures: Figures = (Figure.WITCH,)
    dice: Dice = Dice()

    @model_validator(mode="after")
    def _possible(self) -> Self:
        orange = self.dice.orange
        if len(set(self.figures)) < len(self.figures):
            raise ValueError("a figure is listed twice. List each once.")
        if self.dice.purple == "out":
            raise ValueError('every rule set needs the purple die. Set purple = "rolled", or a number of pips.')
        if len(self.figures) == 2 and orange == "out":
            raise ValueError('two figures need the orange die to say who moves. Add orange = "rolled" to dice.')
        if len(self.figures) == 1 and orange not in ("out", self.figures[0].sign):
            alone = self.figures[0]
            raise ValueError(
                f'the orange die would call "{alone.other}", who is not on the board. '
                f'Set figures = ["witch", "fex"], or orange = "{alone.sign}", or leave the orange die out.'
            )
        return self

    @property
    def called(self) -> tuple[Figure, ...]:
        """The figures that can be called to move."""
        if self.dice.orange in ("star", "moon"):
            return (Sign(self.dice.orange).figure,)
        return tuple(figure for figure in Figure if figure in self.figures)

    @property
    def mixed(self) -> bool:
        return len(self.called) == 2

    @property
    def rules(self) -> tuple[Rule, ...]:
        """What there is to know, beyond counting."""
        needed = (self.dice.green != "out", self.dice.blue != "out", Figure.FEX in self.called, self.mixed)
        return tuple(rule for rule, used in zip(Rule, needed, strict=True) if used)
