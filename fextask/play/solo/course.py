"""The course of a task for one child: lessons, practice and trials, in an order that a generator decides."""

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, Protocol, Self, TypeVar

from fextask.play.records import Outcome
from fextask.play.replay import PlannedDifferently, require_same


class Trial(Protocol):
    @property
    def progress(self) -> float:
        """How much of the session came before it, from 0 to 1."""

    def facts(self) -> dict[str, Any]:
        """What is planned, by the name of its stored column."""


@dataclass(frozen=True)
class Result:
    outcome: Outcome
    correct: bool | None = None


@dataclass(frozen=True)
class Interlude:
    kind: str  # greeting, lesson, for_real or finale
    topic: str = ""  # of a lesson
    potions: int = 0  # in the finale


T = TypeVar("T", bound=Trial)
Plan = Generator[Interlude | T, Result, str | None]  # is sent each trial's result, and returns why it ended early
_SEEN = Result(Outcome.ANSWERED)


class SoloCourse(Generic[T]):
    def __init__(self, plan: Plan[T]) -> None:
        self._plan = plan
        self.step: Interlude | T | None = next(plan)
        self.trials_done = 0
        self.progress = 0.0
        self.topic: str | None = None  # of the last lesson
        self.end_reason: str | None = None

    def advance(self, result: Result = _SEEN) -> None:
        if not isinstance(self.step, Interlude):
            self.trials_done += 1
        elif self.step.topic:
            self.topic = self.step.topic
        try:
            self.step = self._plan.send(result)
        except StopIteration as end:
            self.step, self.end_reason = None, end.value
        if self.step and not isinstance(self.step, Interlude):
            self.progress = self.step.progress

    def replayed(self, rows: Iterable[Mapping[str, Any]]) -> Self:
        """Brought to where these stored trials left it."""
        for row in rows:
            while isinstance(self.step, Interlude):
                self.advance()
            if self.step is None:
                raise PlannedDifferently
            require_same(self.step.facts(), row)
            self.advance(Result(Outcome(row["outcome"]), row["correct"]))
        return self


def taught(
    topic: str, rounds: Iterable[Sequence[Callable[[int], T]]], to_pass: int
) -> Generator[Interlude | T, Result, bool]:
    """The lesson and a round of practice, until one is passed. Returns whether one was."""
    for trials in rounds:
        yield Interlude("lesson", topic)
        right = 0
        for done, trial in enumerate(trials):
            still_needed, still_to_come = to_pass - right, len(trials) - done
            if still_needed <= 0 or still_needed > still_to_come:  # passed, or no longer able to
                break
            right += bool((yield from unspoiled(trial)).correct)
        if right >= to_pass:
            if to_pass:
                yield Interlude("for_real")
            return True
    return False


def unspoiled(trial: Callable[[int], T]) -> Generator[T, Result, Result]:
    """One that is broken into is replaced. `trial` makes it from the number of earlier attempts."""
    attempts = 0
    while (result := (yield trial(attempts))).outcome is Outcome.SPOILED:
        attempts += 1
    return result
