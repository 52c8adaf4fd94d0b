"""What Sides looks like: its pictures, its lessons, and one trial on screen."""

from dataclasses import dataclass, replace
from typing import Any

from fextask.play.director import GAP, Answer, Director
from fextask.play.records import Input, Outcome
from fextask.play.scene import MIDDLE, Item, Scene, Sprite, Style, Target, eased
from fextask.play.screens import pointing_hand, portrait
from fextask.play.solo.course import Result
from fextask.play.solo.presenter import Beat, Lesson, Screens
from fextask.tasks.sides.play.course import RULES, Stimulus, Trial

CREATURES = {"same": "squirrel", "opposite": "mole"}
_X = {"left": 240, "right": 784}
_KEYS = {"left": ("f", "left"), "right": ("j", "right")}
CREATURE_Y, STUMP_Y, CREATURE_SIZE = 270, 540, 230
POINTING_MS, PRAISE_MS = 1600, 700


def stumps(style: Style) -> tuple[Target, ...]:
    return tuple(Target(side, x, STUMP_Y, 290 if style.large else 230, _KEYS[side]) for side, x in _X.items())


@dataclass(frozen=True)
class Clearing:
    stimulus: Stimulus | None = None
    fixation: bool = False
    pointing: bool = False  # a hand goes from the creature to the right stump
    praised: bool = False

    @property
    def motion_ms(self) -> float:
        return POINTING_MS if self.pointing else 0

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        items: list[Item] = [Sprite("stump", each.x, each.y, each.size) for each in stumps(style)]
        if self.fixation:
            items.append(Sprite("acorn", MIDDLE, CREATURE_Y, 56))
        if self.stimulus is None:
            return items
        x, goal = _X[self.stimulus.side], _X[self.stimulus.answer]
        items.append(Sprite(CREATURES[self.stimulus.rule], x, CREATURE_Y, CREATURE_SIZE, mirror=x > MIDDLE))
        if self.praised:
            items.append(Sprite("tick", goal, STUMP_Y - 20, 120))
        if self.pointing:
            way = eased(at_ms, 500, POINTING_MS - 500, style)
            items.insert(0, Sprite("glow", goal, STUMP_Y, 400, opacity=way))
            items.append(pointing_hand(x + (goal - x) * way, CREATURE_Y + 110 + (STUMP_Y - CREATURE_Y - 130) * way))
        return items


class SidesRun:
    def __init__(self, trial: Trial, director: Director) -> None:
        self._trial = trial
        self._director = director
        self._answer: Answer | None = None
        block, stimulus = trial.block, trial.stimulus
        self._ready = Scene("ready", Clearing(fixation=True), block.ready_ms)
        targets = stumps(director.style)
        if director.settings.input is not Input.KEYBOARD:  # a tap on the creature is a press on its side
            targets += tuple(Target(side, x, CREATURE_Y, CREATURE_SIZE + 50) for side, x in _X.items())
        self._question = Scene(stimulus.rule, Clearing(stimulus), block.deadline_ms, targets, patch=True)

    @property
    def started(self) -> bool:
        return any(phase.name in RULES for phase in self._director.phases)

    def scenes(self) -> list[Scene]:
        return [self._ready, self._question]

    def play(self) -> Result:
        if self._ready.duration_ms:
            self._director.show(self._ready)
        self._answer = self._director.ask(self._question)
        if self._answer is None:
            return Result(Outcome.TIMEOUT, False)
        return Result(Outcome.ANSWERED, self._answer.target == self._trial.stimulus.answer)

    def measured(self) -> dict[str, Any]:
        answer = self._answer
        return {"response": answer.target, "rt_ms": answer.rt_ms, "input": answer.input} if answer else {}

    def closing(self, result: Result) -> list[Scene]:
        gap, shown = Scene(GAP, Clearing(), self._trial.block.gap_ms), Clearing(self._trial.stimulus)
        if not self._trial.practice:
            return [gap]
        if result.correct:
            return [Scene("feedback", replace(shown, praised=True), PRAISE_MS), gap]
        line = "sides_quicker" if result.outcome is Outcome.TIMEOUT else f"sides_{self._trial.stimulus.rule}_again"
        return [self._director.spoken("feedback", replace(shown, pointing=True), line, PRAISE_MS), gap]


def _shown(rule: str, side: str, line: str) -> Beat:
    return Beat(Clearing(Stimulus(rule, side), pointing=True), line)


_BOTH = portrait(*CREATURES.values())
_QUICKLY = Beat(Clearing(fixation=True), "sides_ready")
_LESSONS = {
    "same": Lesson(
        [_shown("same", "left", "sides_same"), _shown("same", "right", "sides_same_again"), _QUICKLY],
        portrait("squirrel"),
    ),
    "opposite": Lesson(
        [_shown("opposite", "left", "sides_opposite"), _shown("opposite", "right", "sides_opposite_again")],
        portrait("mole"),
    ),
    "mixed": Lesson(
        [
            Beat(_BOTH, "sides_mixed"),
            _shown("same", "right", "sides_same_again"),
            _shown("opposite", "right", "sides_opposite_again"),
        ],
        _BOTH,
    ),
}
SCREENS = Screens(_BOTH, "sides_welcome", _LESSONS, SidesRun)
