"""The settings of a Clumsy Witch block, and which combinations are possible."""

from typing import Annotated, Any, Literal, Self

from pydantic import Field, ValidationError, model_validator

from fextask.play.protocol.base import Count, Deadline, Duration, Section, Share, Switch
from fextask.tasks.witch.play.protocol.conditions import MAX_CONDITIONS, Condition, Jitter, Jittered, ListedTrial
from fextask.tasks.witch.play.protocol.rule_set import (
    Appearing,
    DiceTime,
    Facing,
    Feedback,
    Pips,
    Response,
    RuleSet,
    StepTime,
)
from fextask.tasks.witch.play.rules.moves import PIPS, Figure

MAX_TRIALS = 5000
DESIGN_KEYS = "conditions, movers, a trial_list and ranges of time"
SHORTEST_DISTRACTION_MS = 500
TRIAL_LIST_KEY, TRIAL_LIST_MISSING_KEY = "trial_list", "trial_list_missing"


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


class Block(RuleSet, Jittered):
    keys_resolved_earlier = (TRIAL_LIST_KEY,)

    name: Annotated[str, Field(max_length=80)] = ""
    form: Annotated[str, Field(max_length=40)] = ""
    task: Literal["move", "tap", "search"] = "move"
    activity: Literal["find", "check", "place", "race"] | None = None
    rung: Annotated[int, Field(ge=1, le=99, strict=True)] | None = None
    trials: Annotated[int, Field(ge=1, le=MAX_TRIALS, strict=True)]
    pips: Pips = PIPS
    switch_share: Share = 0.5
    cover: Switch = True
    figures_appear: Appearing = "after"
    facing: Facing = "either"
    board: Literal["new", "kept"] = "new"
    response: Response = "two-step"
    feedback: Feedback = "none"
    teach: Literal["full", "reminder", "none"] = "full"
    chant: Switch = False
    counting_aid: Switch = False
    distractor: Switch = False
    ready_ms: Duration = 500
    cue_ms: Duration = 0
    dice_ms: DiceTime = 2000
    delay_ms: Duration = 500
    move_deadline_ms: Deadline = 20_000
    chosen_ms: Duration = 300
    search_deadline_ms: Deadline = 25_000
    feedback_ms: Duration = 1200
    step_ms: StepTime = 400
    gap_ms: Duration = 400
    practice: Practice | None = None
    stop_after_errors: Count = 0
    break_before: Switch = False
    break_every: Count = 0
    adaptive: Adaptive | None = None
    movers: Annotated[tuple[Figure, ...], Field(max_length=MAX_TRIALS)] = ()
    conditions: Annotated[tuple[Condition, ...], Field(alias="condition", max_length=MAX_CONDITIONS)] = ()
    listed: Annotated[tuple[ListedTrial, ...], Field(alias="trial", max_length=MAX_TRIALS)] = ()
    shuffle: Switch = False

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
    def _cue_aid_and_distractor_fit(self) -> Self:
        if self.conditions or self.listed:  # each is checked with the keys that it changes
            return self
        if self.cue_ms and self.task == "move" and not self.adaptive and self.dice.orange == "out":
            raise ValueError(
                'the cue is the orange die. Add it to dice, as "rolled", "star" or "moon", or remove cue_ms.'
            )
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

    @model_validator(mode="after")
    def _activity_is_possible(self) -> Self:
        if not self.activity:
            return self
        if self.task != "move" or self.adaptive or self.practice or self.board == "kept" or self.designed:
            raise ValueError(
                "an activity deals its own moves. "
                f'Remove it, or baselines, adaptive, practice, board = "kept", {DESIGN_KEYS}.'
            )
        if self.open_board:
            raise ValueError(f'an activity cannot have response = "{self.response}". Set "cauldron" or "two-step".')
        return self

    @model_validator(mode="after")
    def _design_is_possible(self) -> Self:
        if self.designed and (self.task != "move" or self.adaptive or self.board == "kept"):
            raise ValueError(f'{DESIGN_KEYS} need moves on a new board. Remove baselines, adaptive and board = "kept".')
        if self.movers and not self.mixed:
            raise ValueError('movers needs both figures, and orange = "rolled" in dice.')
        if self.movers and self.switch_share != Block.model_fields["switch_share"].default:
            raise ValueError("movers decides the switches. Remove switch_share.")
        if self.shuffle and not self.listed:
            raise ValueError("shuffle is for a trial_list. Other trials are always shuffled, so remove it.")
        names = [condition.name for condition in self.conditions]
        if twice := [name for name in names if names.count(name) > 1]:
            raise ValueError(f'two conditions are named "{twice[0]}". Rename one.')
        each, what = (len(self.listed), "listed trials") if self.listed else (len(names), "conditions")
        if each and self.trials % each:
            nearest = max(each, round(self.trials / each) * each)
            raise ValueError(f"{self.trials} trials cannot hold {each} {what} equally often. Set trials = {nearest}.")
        return self

    @model_validator(mode="after")
    def _each_variant_is_possible(self) -> Self:
        variants = self.variants if self.conditions or self.listed else {}
        for name, variant in variants.items():
            if not self.listed:
                _check(variant, f'condition "{name}"')
            if self.movers and not variant.mixed:
                raise ValueError(f'condition "{name}": movers needs both figures, and orange = "rolled" in dice.')
        for number, row in enumerate(self.listed, 1):
            where = f"listed trial {number}"
            if self.conditions and row.condition not in variants:
                raise ValueError(f"{where}: its condition must be one of: {', '.join(map(str, variants))}.")
            variant = variants[row.condition if self.conditions else None]
            if fault := row.misfit(variant, bool(self.movers)):
                raise ValueError(f"{where}: {fault}")
            _check(variant.changed(row.changes()), where)
        return self

    @property
    def designed(self) -> bool:
        """Whether the protocol's author has a say in which trial comes when, or in each one's times."""
        return bool(self.movers or self.conditions or self.listed or self.jitter.ranges())

    @property
    def variants(self) -> dict[str | None, Self]:
        """The plain block that each condition amounts to, by its name. Without conditions there is one, under None."""
        plain = self.model_copy(update={"movers": (), "conditions": (), "listed": (), "shuffle": False})
        return {each.name: plain.changed(each.changes(), each.jitter) for each in self.conditions} or {None: plain}

    def changed(self, changes: dict[str, Any], jitter: Jitter | None = None) -> Self:
        """A duration that is changed loses the block's range, and takes any that `jitter` has for it."""
        ranges = {key: each for key, each in self.jitter.ranges().items() if key not in changes}
        return self.model_copy(update=changes | {"jitter": Jitter(**ranges | (jitter.ranges() if jitter else {}))})

    @property
    def aided(self) -> bool:
        """Lit stones would give away where to place the figure."""
        return self.counting_aid and self.task == "move" and self.activity != "place"

    @property
    def poses(self) -> bool:
        """Whether its trials ask another question than which cauldron the figure reaches."""
        return self.activity in ("check", "place")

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
        """The response, which a baseline or an activity settles for itself."""
        if self.poses:
            return "thumb" if self.activity == "check" else "square"
        return {"move": self.response, "tap": "cauldron", "search": "ingredient"}[self.task]

    @property
    def searches(self) -> bool:
        return self.asked in ("two-step", "ingredient")

    @property
    def open_board(self) -> bool:
        """Whether every cauldron shows its pieces, as on the table."""
        return self.task == "move" and self.response in ("ingredient", "any")


def _check(variant: Block, where: str) -> None:
    try:
        Block.model_validate(variant.model_dump(by_alias=True))
    except ValidationError as error:
        fault = error.errors()[0]
        raise ValueError(f"{where}: {fault.get('ctx', {}).get('error', fault['msg'])}") from error
