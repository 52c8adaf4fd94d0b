"""The settings of a Clumsy Witch block, and which combinations are possible."""

from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fextask.protocol.base import Count, Deadline, Duration, Section, Share, Switch
from fextask.tasks.witch.game.rules import PIPS, Figure, Rule, Sign

MAX_TRIALS = 5000
SHORTEST_DISTRACTION_MS = 1000
Figures = Annotated[tuple[Figure, ...], Field(min_length=1)]
Pip = Annotated[int, Field(ge=1, le=6, strict=True)]
Pips = Annotated[tuple[Pip, ...], Field(min_length=1)]
DiceTime = Annotated[int, Field(ge=10, le=600_000, strict=True)]
Appearing = Literal["before", "with", "after"]
Facing = Literal["either", "home"]
Response = Literal["two-step", "cauldron", "ingredient", "any"]


class Dice(Section):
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
    def movers(self) -> tuple[Figure, ...]:
        """The figures that can be called to move."""
        if self.dice.orange in ("star", "moon"):
            return (Sign(self.dice.orange).figure,)
        return tuple(figure for figure in Figure if figure in self.figures)

    @property
    def mixed(self) -> bool:
        return len(self.movers) == 2

    @property
    def rules(self) -> tuple[Rule, ...]:
        """What there is to know, beyond counting."""
        needed = (self.dice.green != "out", self.dice.blue != "out", Figure.FEX in self.movers, self.mixed)
        return tuple(rule for rule, used in zip(Rule, needed, strict=True) if used)


class Practice(Section):
    guided: Annotated[int, Field(ge=0, le=10, strict=True)] = 1
    to_pass: Annotated[int, Field(ge=0, le=24, strict=True)] = 4
    max_errors: Annotated[int, Field(ge=1, le=24, strict=True)] = 10
    max_rule_misses: Annotated[int, Field(ge=1, le=24, strict=True)] = 3
    on_fail: Literal["end", "continue"] = "end"


class Adaptive(Section):
    stages: Annotated[tuple[RuleSet, ...], Field(min_length=1, max_length=20)]
    steps: Annotated[int, Field(ge=1, le=20, strict=True)] = 4
    target: Annotated[float, Field(ge=0.5, le=0.95, strict=True)] = 0.78
    step_size: Annotated[float, Field(gt=0, le=10, strict=True)] = 1.5
    dice_ms: tuple[Deadline, Deadline] = (3500, 2000)
    delay_ms: tuple[Duration, Duration] = (500, 2000)

    @property
    def levels(self) -> int:
        return len(self.stages) * self.steps


class Block(RuleSet):
    name: Annotated[str, Field(max_length=80)] = ""
    form: Annotated[str, Field(max_length=40)] = ""
    task: Literal["move", "tap", "search"] = "move"
    rung: Annotated[int, Field(ge=1, le=99, strict=True)] | None = None
    trials: Annotated[int, Field(ge=1, le=MAX_TRIALS, strict=True)]
    pips: Pips = PIPS
    switch_share: Share = 0.5
    cover: Switch = True
    figures_appear: Appearing = "after"
    facing: Facing = "either"
    board: Literal["new", "kept"] = "new"
    response: Response = "two-step"
    feedback: Literal["none", "potion", "move", "explain"] = "none"
    teach: Literal["full", "reminder", "none"] = "full"
    chant: Switch = False
    counting_aid: Switch = False
    distractor: Switch = False
    ready_ms: Duration = 500
    dice_ms: DiceTime = 2000
    delay_ms: Duration = 500
    move_deadline_ms: Deadline = 20_000
    chosen_ms: Duration = 300
    search_deadline_ms: Deadline = 25_000
    feedback_ms: Duration = 1200
    step_ms: Annotated[int, Field(ge=10, le=5000, strict=True)] = 400
    gap_ms: Duration = 400
    practice: Practice | None = None
    stop_after_errors: Count = 0
    break_before: Switch = False
    break_every: Count = 0
    adaptive: Adaptive | None = None

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if len(set(self.pips)) < len(self.pips):
            raise ValueError("a number is listed twice in pips. List each once.")
        if self.cover and self.figures_appear == "with":
            raise ValueError(
                'figures_appear = "with" starts the clock on dice that stay visible. '
                'Set cover = false, or let the figures appear "before" or "after".'
            )
        if self.task != "move" and (self.adaptive or len(self.figures) > 1):
            raise ValueError(f'a "{self.task}" baseline has one figure and does not adapt. Set task = "move".')
        if self.response == "any" and (self.practice or self.adaptive or self.stop_after_errors):
            raise ValueError(
                'response = "any" has no right answer, so practice, adaptive and stop_after_errors cannot work. '
                "Remove them or choose another response."
            )
        if self.adaptive and (self.practice or self.board == "kept"):
            raise ValueError(
                'an adaptive block teaches as it goes, on a new board. Remove practice and board = "kept".'
            )
        return self

    @model_validator(mode="after")
    def _aid_and_distractor_fit(self) -> Self:
        if self.aided and any(len(each.figures) > 1 for each in (self.adaptive.stages if self.adaptive else [self])):
            raise ValueError("counting_aid would show which of two figures moves. Remove it, or use one figure.")
        if not (self.distractor and self.task == "move"):
            return self
        delay_ms = min(self.adaptive.delay_ms) if self.adaptive else self.delay_ms
        if not self.cover or delay_ms < SHORTEST_DISTRACTION_MS:
            raise ValueError(
                f"a distractor fills the delay. Set cover = true, and delay_ms to at least {SHORTEST_DISTRACTION_MS}."
            )
        if self.open_board:
            raise ValueError(
                f'with response = "{self.response}", a late tap on the distractor would be taken for an answer. '
                'Set response to "cauldron" or "two-step".'
            )
        return self

    @property
    def aided(self) -> bool:
        return self.counting_aid and self.task == "move"

    @property
    def distracts(self) -> bool:
        """Baselines and guided trials have no delay to fill."""
        return self.distractor and self.task == "move" and self.cover

    @property
    def shown(self) -> Self:
        """As a guided trial has it, with the dice in view."""
        return self.model_copy(update={"cover": False, "figures_appear": "with"})

    @property
    def pip_choices(self) -> tuple[int, ...]:
        return (self.dice.purple,) if isinstance(self.dice.purple, int) else self.pips

    @property
    def asked(self) -> str:
        """The response, which a baseline settles for itself."""
        return {"move": self.response, "tap": "cauldron", "search": "ingredient"}[self.task]

    @property
    def searches(self) -> bool:
        return self.asked in ("two-step", "ingredient")

    @property
    def open_board(self) -> bool:
        """Whether every cauldron shows its pieces, as on the table."""
        return self.task == "move" and self.response in ("ingredient", "any")
