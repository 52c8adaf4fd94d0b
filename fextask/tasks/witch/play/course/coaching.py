"""Training that follows one child: a staircase over levels, which brings in each rule when the last one sits."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from fextask.tasks.witch.play.course.exercises import can_exercise, can_test, exercises, tests
from fextask.tasks.witch.play.course.steps import Break, Lesson, Played, Steps, Trial, transition
from fextask.tasks.witch.play.course.teaching import Teacher, topics_of
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.levels import Coach, levels_of
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.rules.moves import Rule
from fextask.tasks.witch.play.rules.puzzle import Puzzle
from fextask.tasks.witch.play.rules.slips import Slip, leads_to

SETTLING_ERRORS = 16  # over which the first step size shrinks to the usual one
READY_RUN, READY_TESTS = 3, 2  # right answers before anything new: in a row, and on trials that test each rule
MISSES_TO_RETEACH = 3  # in a row, on trials that test the rule
FOCUS_EVERY, FOCUS_DELAY_MS, FOCUS_BREAK = 3, 1000, 6  # for a child whose profile shows a weak process
_MISSING = {
    Rule.GREEN: Slip.DIRECTION,
    Rule.BLUE: Slip.SIDE,
    Rule.FEX: Slip.OTHER_RULES,
    Rule.ORANGE: Slip.WRONG_FIGURE,
}


def at_level(state: Mapping[str, Any], level: int) -> dict[str, Any]:
    """The state once a therapist has set the level. What lies above it must be earned again."""
    return {**state, "position": level - 0.5, "opened": level, "errors": SETTLING_ERRORS, "passed": {}}


def level_in(coach: Coach, state: Mapping[str, Any]) -> int:
    return min(int(state.get("position", 0)) + 1, len(coach.levels))


class Coaching:
    def __init__(self, coach: Coach, start: Mapping[str, Any], teacher: Teacher) -> None:
        self._coach, self._teacher = coach, teacher
        self._focus: str | None = start.get("focus")
        self._opened: int = min(start.get("opened", 1), len(coach.levels))  # the highest level that may be given
        self._position: float = min(start.get("position", 0.0), self._opened - 0.01)
        self._errors: int = start.get("errors", 0)
        self._passed: Counter[str] = Counter(start.get("passed", {}))  # by rule, since it was last taught
        self._run = 0
        self._misses: Counter[Rule] = Counter()
        self._retaught: set[Rule] = set()
        self._put_off: set[Rule] = set()  # until the next session

    def state(self) -> dict[str, Any]:
        passed = {str(rule): min(count, READY_TESTS) for rule, count in self._passed.items()}
        return {"position": self._position, "opened": self._opened, "errors": self._errors, "passed": passed}

    def play(
        self, number: int, block: Block, index: int, deck: Callable[[Block], Iterator[Puzzle]], previous: Puzzle | None
    ) -> Steps[Played]:
        """One scored trial, with the teaching that it needs before and after. Returns it, and whether it was right.

        Checking and placing are played at the child's level, but are easier to guess, and so do not move it.
        """
        if self._focus == "lapses" and index and index % FOCUS_BREAK == 0 and not block.break_every:
            yield Break()
        levels = levels_of(self._coach, block)
        level = int(self._position) + 1
        now = levels[level - 1]
        new_rules = [rule for rule in now.rules if not self._teacher.known.issuperset(_topics(rule, now))]
        first_time = not self._teacher.known or self._teacher.is_new(now)
        yield from self._teacher.teach(now)
        if (new_rules or first_time) and now.teach != "none":
            yield from _guided(number, now, new_rules[-1:], deck(now))

        due = (index + 1) % FOCUS_EVERY == 0 and not now.poses
        focus = self._focus if due and can_exercise(self._focus, now) else None
        puzzle = next(each for each in deck(now) if exercises(focus, now, each, previous))
        given = now.model_copy(update={"delay_ms": now.delay_ms + FOCUS_DELAY_MS}) if focus == "memory" else now
        trial = Trial(number, given, puzzle, transition=transition(now, puzzle, previous), level=level, focus=focus)
        response = (yield trial)[1]
        if response.correct is not None and not now.poses:
            self._note(trial, response)
            self._step(levels, response.correct)
            yield from self._teach_again(number, now, levels, deck(now))
        return puzzle, response.correct

    def _note(self, trial: Trial, response: WitchResponse) -> None:
        """A wrong answer counts against a rule only if it is just what missing that rule gives."""
        self._run = self._run + 1 if response.correct else 0
        for rule in trial.block.rules:
            if not tests(rule, trial.puzzle) or (rule is Rule.ORANGE and trial.transition != "switch"):
                continue
            if response.correct:
                self._passed[rule] += 1
                self._misses[rule] = 0
            elif leads_to(trial.puzzle, _MISSING[rule], response.chosen_cauldron, response.chosen_ingredient):
                self._misses[rule] += 1

    def _step(self, levels: tuple[Block, ...], correct: bool) -> None:
        """Rises and falls cancel exactly when the share of right answers is the target."""
        coach, unsettled = self._coach, max(1 - self._errors / SETTLING_ERRORS, 0)
        size = coach.step_size + (coach.first_step_size - coach.step_size) * unsettled
        wanted = max(self._position + size * (correct - coach.target), 0.0)
        while self._opened <= wanted and self._opened < len(levels) and self._open_next(levels):
            self._opened += 1
        self._position = round(min(wanted, self._opened - 0.01), 6)
        self._errors += not correct

    def _open_next(self, levels: tuple[Block, ...]) -> bool:
        """Whether the child is ready for the next level. One that needs a lesson uses up their run of right answers."""
        last, following = levels[self._opened - 1 : self._opened + 1]
        if set(topics_of(following)) <= set(topics_of(last)):
            return True
        shown_known = all(self._passed[rule] >= READY_TESTS for rule in last.rules if can_test(rule, last))
        ready = self._run >= READY_RUN and shown_known and self._put_off.isdisjoint(following.rules)
        if ready:
            self._run = 0
        return ready

    def _teach_again(self, number: int, block: Block, levels: tuple[Block, ...], deck: Iterator[Puzzle]) -> Steps[None]:
        """Once in a session for each rule. If the newest is still missed after that, it waits for another day."""
        for rule in block.rules:
            if self._misses[rule] < MISSES_TO_RETEACH:
                continue
            self._misses[rule] = self._passed[rule] = 0
            first = next(n for n, level in enumerate(levels) if rule in level.rules)
            if rule not in self._retaught and block.teach != "none":
                self._retaught.add(rule)
                yield Lesson(_topics(rule, block), block)
                yield from _guided(number, block, [rule], deck)
            elif first and set(block.rules) <= set(levels[first].rules):
                self._put_off.add(rule)
                self._teacher.known -= set(_topics(rule, block))
                self._opened, self._position = first, min(self._position, first - 0.01)


def _topics(rule: Rule, block: Block) -> tuple[str, ...]:
    if rule in (Rule.GREEN, Rule.BLUE):
        return tuple(f"{figure}_{rule}" for figure in block.called)
    return (rule.value,)


def _guided(number: int, block: Block, rules: list[Rule], deck: Iterator[Puzzle]) -> Steps[None]:
    """One trial with a pointing hand, which needs these rules."""
    puzzle = next(each for each in deck if all(tests(rule, each) for rule in rules if can_test(rule, block)))
    yield Trial(number, block.shown, puzzle, practice=True, guided=True)
