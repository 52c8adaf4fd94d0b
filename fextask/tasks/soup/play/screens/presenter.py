"""Shows the steps of a Witches' Soup course and records its decisions."""

from collections import Counter
from dataclasses import replace

from fextask.play import screens
from fextask.play.controls import Interruption, Request
from fextask.play.director import Answer, Director
from fextask.play.log import Amend, Change, Log
from fextask.play.overlay import Overlay
from fextask.play.prompts import introduce_hand, offer_to_go_on, stays
from fextask.play.records import Ending, Status
from fextask.play.scene import Scene
from fextask.play.stopwatch import Stopwatch
from fextask.tasks.soup.play.course.course import SoupCourse
from fextask.tasks.soup.play.course.steps import Ask, Moment, Quiz, Reckoning, Show, Tutorial, Watching
from fextask.tasks.soup.play.records import DECISIONS, SoupDecision, SoupDecisionRecord
from fextask.tasks.soup.play.screens import scenes, tutorial
from fextask.tasks.soup.play.screens.counting import Counting
from fextask.tasks.soup.play.screens.pictures import PARTNER, Cast
from fextask.tasks.soup.play.screens.watching import watching_scenes

LINGER_MS = 2000
_PORTRAITS = {"right": "tick", "for_partner": PARTNER, "for_self": "player_1"}
_EVERYDAY = ("throw", "judge", "give", "sure", "belief", "prediction")
TIMES_PROMPTED = 2  # the everyday questions are spoken only at first


def cast_of(course: SoupCourse) -> Cast:
    witches = course.sitting.witches
    looks, tells = tuple(each.look for each in witches), tuple(each.tell for each in witches)
    return Cast(course.protocol.players, looks, tells, course.sitting.cook_for == "partner")


class SoupPresenter:
    def __init__(self, course: SoupCourse, director: Director, log: Log, stopwatch: Stopwatch) -> None:
        self.course = course
        self.director = director
        self.log = log
        self.stopwatch = stopwatch
        self.spoilable: int | None = None
        self._holder: int | None = None  # who has the screen to themselves
        self._after_break = True
        self._spoken: Counter[str] = Counter()

    @property
    def ending(self) -> Ending | None:
        return None if self.course.step else Ending(Status.COMPLETE)

    @property
    def trials_done(self) -> int:
        return self.course.decisions_done

    @property
    def cast(self) -> Cast:
        return cast_of(self.course)

    def present_step(self) -> None:
        self._set_overlay()
        try:
            self._present()
        except Interruption:
            # The question is put again: a game cannot skip a move. Whoever then looks may not be who was looking.
            self._holder, self._after_break = None, True
            raise

    def repeat_instruction(self) -> None:
        """The reminder's card is only an example, so a child who plays alone is then shown their own."""
        step = self.course.step
        if isinstance(step, Tutorial | Moment):
            return
        self._set_overlay()
        self._tutorial("reminder")
        if isinstance(step, Ask | Show) and self.cast.players == 1:
            secret = Show("secret", step.view)
            self._show(scenes.event_scenes(secret, self.cast, self.course.sitting, self.director.spoken))

    def spoil_last(self) -> None:
        if self.spoilable is not None:
            self.log.write(Amend(DECISIONS, {"decision": self.spoilable}, {"spoiled": True}))
            self.spoilable = None

    def wind_up(self) -> None:
        """Every step is worth coming back for."""

    def say_goodbye(self) -> None:
        """However early a child stops, they hear that bluffing belongs to this game."""
        self.director.say("debrief", tutorial.company(self.cast), "soup_debrief")
        self.director.say("goodbye", tutorial.company(self.cast), "goodbye")

    def _set_overlay(self) -> None:
        self.director.overlay = Overlay(min(self.course.progress, 1) if self.cast.players == 1 else None)

    def _present(self) -> None:
        step, director = self.course.step, self.director
        if isinstance(step, Ask):
            self._ask(step)
            return
        if isinstance(step, Quiz):
            self._hand_to(step.seat)
            self._decide(tutorial.check(step.question, self.cast, step.seat), (step.seat,), f"check_{step.question}")
            return
        if step == Moment("rest"):
            self._rest()
            return
        if isinstance(step, Show):
            self._hand_to(step.view.seat)
            self._show(scenes.event_scenes(step, self.cast, self.course.sitting, director.spoken))
        elif isinstance(step, Watching):
            self._show(watching_scenes(step, self.cast, self.course.sitting, director.spoken))
        elif isinstance(step, Reckoning):
            self._count(step)
        elif isinstance(step, Tutorial):
            self._tutorial(step.part)
        elif isinstance(step, Moment):
            self._moment(step.name)
        director.settle()
        self.course.advance()

    def _show(self, shown: list[Scene]) -> None:
        self.director.prepare(shown)
        for scene in shown:
            self.director.show(scene)

    def _moment(self, name: str) -> None:
        picture = tutorial.company(self.cast, witches_only=name == "watch")
        if name in _PORTRAITS:
            picture = screens.portrait(_PORTRAITS[name])
        self.director.say(name, picture, f"soup_{name}")
        if name == "welcome":
            if self.cast.players == 1:
                self.director.say("owl", screens.portrait("player_1"), "soup_owl")
            introduce_hand(self.director, picture)

    def _tutorial(self, part: str) -> None:
        while True:
            if part in ("own", "reminder") and self.cast.looks:
                self.director.say("lesson", tutorial.company(self.cast, witches_only=True), "soup_computer")
            for line, picture in tutorial.beats(part, self.cast, self.course.sitting):
                self.director.say("lesson", picture, line)
            if offer_to_go_on(self.director, tutorial.company(self.cast), "your_turn"):
                return

    def _count(self, count: Reckoning) -> None:
        assert self.course.round
        self._holder = None
        self.log.write(self.course.round.record().as_change())
        self.director.say("count", Counting(count.game, self.cast), "soup_count")
        self.director.say("winners", Counting(count.game, self.cast, finished=True), "soup_winners", LINGER_MS)

    def _rest(self) -> None:
        """The rest is not active time. Going on is stored, so that the next sitting's clock replays."""
        with self.stopwatch.paused() as active_ms:
            going_on = stays(self.director, screens.portrait("witch_rest"), "soup_rest")
        if not going_on:
            raise Interruption(Request.REST)
        self._after_break = True
        self.director.begin()
        self._commit({1: SoupDecision(1, "go", None, None, active_ms)})

    def _hand_to(self, seat: int | None) -> None:
        """Everyone looks at a scene that shows no hand, so the next hand needs the curtain again."""
        if seat is None or seat == self._holder or self.cast.players == 1:
            self._holder = seat
            return
        curtain = scenes.curtain(seat)
        if self._first_few("soup_curtain"):
            self.director.say("curtain", curtain.picture, "soup_curtain")
        self.director.choose(curtain)
        self._holder = seat

    def _first_few(self, line: str) -> bool:
        self._spoken[line] += 1
        return self._spoken[line] <= TIMES_PROMPTED

    def _ask(self, ask: Ask) -> None:
        self._hand_to(ask.view.seat)
        line = scenes.PROMPTS.get(ask.kind)
        if ask.kind == "trust" and not self._first_few("soup_trust"):
            line = "soup_trust_next"
        if line and ask.kind in _EVERYDAY and not self._first_few(line):
            line = None
        self._decide(scenes.question(ask, self.cast, self.course.sitting), ask.seats, line)

    def _decide(self, scene: Scene, seats: tuple[int, ...], line: str | None) -> None:
        director = self.director
        director.begin()
        director.prepare([scene])
        if line:
            # The child sees the question while it is spoken, so its RT is not comparable with the others.
            self._after_break = True
            director.say("prompt", scenes.not_yet(scene), line)
        answer = director.ask(replace(scene, patch=True), confirmable=len(seats) == 1)
        self._commit({seat: self._decision(seat, answer) for seat in seats})

    def _decision(self, seat: int, answer: Answer | None) -> SoupDecision:
        if answer is None or answer.seat not in (None, seat):
            return SoupDecision(seat, "silent", None, None, self.stopwatch.read())
        return SoupDecision(seat, answer.target, answer.rt_ms, answer.input, self.stopwatch.read())

    def _commit(self, decisions: dict[int, SoupDecision]) -> None:
        course = self.course
        number = course.decisions_done + 1
        records = [
            SoupDecisionRecord(number, each, course.facts(seat, each.choice), self.director.phases, self._after_break)
            for seat, each in decisions.items()
        ]
        in_play = course.round
        course.advance(decisions)
        changes: list[Change] = [record.as_change() for record in records]
        if in_play:
            changes.append(in_play.record().as_change())
        self.log.write(*changes, active_ms=records[0].decision.active_ms)
        self.spoilable, self._after_break = number, False
