"""Shows a SoloCourse, and records its trials. The task supplies the lessons, and how one trial is played."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol

from fextask.play import screens
from fextask.play.controls import Interruption
from fextask.play.director import GAP, Director
from fextask.play.log import Add, Amend, Log, rounded, stored_phases
from fextask.play.overlay import Overlay
from fextask.play.prompts import introduce_hand, offer_to_go_on
from fextask.play.records import Ending, Outcome, Status
from fextask.play.scene import Picture, Scene, Still
from fextask.play.solo.course import Interlude, Result, SoloCourse, T
from fextask.play.stopwatch import Stopwatch

FINALE_MS, LINGER_MS = 2000, 400


class Beat(NamedTuple):
    picture: Picture
    line: str


class Lesson(NamedTuple):
    beats: Sequence[Beat]
    poster: Still  # behind the offer to play, or to hear it again


class TrialRun(Protocol):
    @property
    def started(self) -> bool:
        """Whether the child has seen any of the question."""

    def scenes(self) -> Sequence[Scene]:
        """Between them they hold every picture that the timed part may need."""

    def play(self) -> Result: ...

    def measured(self) -> dict[str, Any]:
        """The answer so far and its times, by the names of their stored columns."""

    def closing(self, result: Result) -> Sequence[Scene]:
        """Any feedback, and then the gap."""


@dataclass(frozen=True)
class Screens(Generic[T]):
    cast: Still
    welcome: str  # the line
    lessons: Mapping[str, Lesson]  # by topic
    run: Callable[[T, Director], TrialRun]


class SoloPresenter(Generic[T]):
    def __init__(
        self, course: SoloCourse[T], shown: Screens[T], table: str, director: Director, log: Log, stopwatch: Stopwatch
    ) -> None:
        self._course = course
        self._shown = shown
        self._table = table
        self._director = director
        self._log = log
        self._stopwatch = stopwatch
        self._after_break = True
        self.spoilable: int | None = None

    @property
    def ending(self) -> Ending | None:
        return None if self._course.step else Ending(Status.COMPLETE, self._course.end_reason)

    @property
    def trials_done(self) -> int:
        return self._course.trials_done

    def present_step(self) -> None:
        step = self._course.step
        assert step is not None
        self._director.overlay = Overlay(self._course.progress)
        after_break, self._after_break = self._after_break, True
        if isinstance(step, Interlude):
            self._interlude(step)
            self._course.advance()
        else:
            self._trial(step, after_break)
            self._after_break = False

    def repeat_instruction(self) -> None:
        course = self._course
        if course.topic and course.step and not isinstance(course.step, Interlude):
            self._director.overlay = Overlay(course.progress)
            self._teach(course.topic)

    def spoil_last(self) -> None:
        if self.spoilable is not None:
            self._log.write(Amend(self._table, {"trial": self.spoilable}, {"marked_spoiled": True}))
            self.spoilable = None

    def wind_up(self) -> None:
        """Every step is worth coming back for."""

    def say_goodbye(self) -> None:
        self._director.say("goodbye", screens.portrait("witch_cheer"), "goodbye")

    def _interlude(self, step: Interlude) -> None:
        director = self._director
        if step.kind == "lesson":
            self._teach(step.topic)
        elif step.kind == "greeting":
            director.say("welcome", self._shown.cast, self._shown.welcome)
            introduce_hand(director, self._shown.cast)
        elif step.kind == "for_real":
            director.say("for_real", screens.portrait("witch_cheer"), "for_real")
        else:
            director.overlay = Overlay(1, hand=None)
            director.say("finale", screens.Shelf(step.potions, step.potions), "finale", FINALE_MS)
        director.settle()

    def _teach(self, topic: str) -> None:
        lesson = self._shown.lessons[topic]
        while True:
            for beat in lesson.beats:
                self._director.say("lesson", beat.picture, beat.line, LINGER_MS)
            if offer_to_go_on(self._director, lesson.poster, "your_turn"):
                return

    def _trial(self, trial: T, after_break: bool) -> None:
        director = self._director
        run = self._shown.run(trial, director)

        def commit(result: Result) -> None:
            self._course.advance(result)
            row = {"trial": self.trials_done, "seat": 1, "after_break": after_break, "marked_spoiled": False}
            phases = director.phases[:-1] if director.phases[-1].name == GAP else director.phases
            stored = rounded(row | trial.facts() | run.measured() | vars(result)) | {"phases": stored_phases(phases)}
            self._log.write(Add(self._table, stored), active_ms=self._stopwatch.read())
            self.spoilable = None if result.outcome is Outcome.SPOILED else self.trials_done

        director.begin()
        director.prepare(run.scenes())
        try:
            result = run.play()
        except Interruption:
            if run.started:
                commit(Result(Outcome.SPOILED))
            raise
        # The screen answers the press first; the commit follows at once, while nothing is being timed.
        first, *later = run.closing(result)
        try:
            director.show(first)
        finally:
            commit(result)
        for scene in later:
            director.show(scene)
