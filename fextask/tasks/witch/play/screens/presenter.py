"""Shows the steps of a Clumsy Witch course and records its trials."""

from dataclasses import replace

from fextask.play import journey, screens
from fextask.play.controls import Interruption
from fextask.play.director import GAP, Director
from fextask.play.log import Add, Amend, Log, stored_phases
from fextask.play.overlay import HAND, Overlay
from fextask.play.prompts import introduce_hand, offer_to_go_on
from fextask.play.records import Ending, Status
from fextask.play.scene import MIDDLE, Cue, Scene, Sprite, Target
from fextask.play.stopwatch import Stopwatch
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Announcement, AtHome, Break, Finale, Lap, Lesson, Pick, Trial
from fextask.tasks.witch.play.records import CHOICES, RESPONSES, TRIALS
from fextask.tasks.witch.play.screens import lessons
from fextask.tasks.witch.play.screens.activity_trials import run_of
from fextask.tasks.witch.play.screens.at_home import HomeScreens
from fextask.tasks.witch.play.screens.feedback import feedback_scenes
from fextask.tasks.witch.play.screens.picking import picked
from fextask.tasks.witch.play.screens.pictures import Scoreboard
from fextask.tasks.witch.play.screens.race_track import RaceTrack
from fextask.tasks.witch.play.screens.trial import TrialRun
from fextask.tasks.witch.play.world.creatures import head_of

FINALE_MS, AFTER_LAP_MS = 2000, 250
_PORTRAITS = {"for_real": ["witch_cheer"], "world_every_try": ["witch_cheer", "potion_1"]}
_QUICK_HAND = replace(HAND, x=MIDDLE, y=566)  # the corners are the players'


class WitchPresenter:
    def __init__(self, course: WitchCourse, director: Director, log: Log, stopwatch: Stopwatch) -> None:
        self.course = course
        self.director = director
        self.log = log
        self.stopwatch = stopwatch
        self.spoilable: int | None = None
        self._shelf_at_start = course.shelf
        self._after_break = True
        self._conditions = course.protocol.conditions
        self._home = HomeScreens(course.home, director, stopwatch) if course.home else None
        director.backdrop, director.sounds = journey.WOODS[course.wood], course.protocol.sounds

    @property
    def ending(self) -> Ending | None:
        return None if self.course.step else Ending(Status.COMPLETE, self.course.end_reason)

    @property
    def trials_done(self) -> int:
        return self.course.trials_done

    def present_step(self) -> None:
        step = self.course.step
        self._set_overlay()
        self.director.backdrop = journey.WOODS[self.course.wood]
        after_break, self._after_break = self._after_break, True
        if isinstance(step, Trial):
            self._trial(step, after_break)
            self._after_break = False
            return
        if isinstance(step, Pick):
            self._pick(step)
            return
        if isinstance(step, Lesson):
            self._lesson(step)
        elif isinstance(step, Announcement):
            self._announce(step.line)
        elif isinstance(step, Break):
            while not offer_to_go_on(self.director, screens.portrait("witch_rest"), "break"):
                pass
        elif isinstance(step, Finale):
            self._finale(step)
        elif isinstance(step, Lap):
            self._lap(step)
        elif isinstance(step, AtHome) and self._home:
            self._home.show(step)
        self.course.advance()

    def repeat_instruction(self) -> None:
        recap, step = self.course.teacher.recap, self.course.step
        between_trials = isinstance(step, Lap) and step.line is None
        if recap and (isinstance(step, Trial) or between_trials):  # any other step starts again by itself
            self._set_overlay()
            self._lesson(recap)

    def spoil_last(self) -> None:
        if self.spoilable is not None:
            self.log.write(Amend(RESPONSES, {"trial": self.spoilable}, {"marked_spoiled": True}))
            self.spoilable = None

    def wind_up(self) -> None:
        self.course.wind_up()

    def say_goodbye(self) -> None:
        self.director.say("goodbye", screens.portrait("witch_cheer"), "goodbye")

    def _set_overlay(self) -> None:
        protocol, step = self.course.protocol, self.course.step
        hand: Target | None = HAND
        if (
            isinstance(step, Finale)
            or step == AtHome("goodnight")
            or (isinstance(step, Trial) and step.block.asked == "any")
        ):
            hand = None
        elif isinstance(step, Trial) and len(step.seats) > 1:
            hand = _QUICK_HAND
        on_the_way = not (protocol.table or isinstance(step, AtHome))
        self.director.overlay = Overlay(self.course.progress if on_the_way else None, hand, head_of(self._companion))

    @property
    def _companion(self) -> str:
        return (self.course.home and self.course.home.world.companion) or "cat"

    def _pick(self, pick: Pick) -> None:
        choice = picked(self.director, self.course, pick)
        row = self.course.choice_row(choice)
        self.course.pick(choice)
        self.log.write(Add(CHOICES, row), state=self.course.carried_state(), active_ms=self.stopwatch.read())

    def _lap(self, lap: Lap) -> None:
        """The friends take turns to race, from session to session."""
        world = self.course.home.world if self.course.home else None
        friend = world.friends[len(world.built) % len(world.friends)] if world and world.friends else None
        track = RaceTrack(lap, self._companion, friend)
        if lap.line:
            self.director.say("race", track, lap.line)
        else:
            scene = Scene("race", track, track.motion_ms + AFTER_LAP_MS, cues=track.cues)
            self.director.prepare([scene])
            self.director.show(scene)

    def _lesson(self, lesson: Lesson) -> None:
        is_one_line = lesson.reminder and lesson.topics == (lesson.block.activity,)
        while True:
            for beat in lessons.beats(lesson):
                self.director.say("lesson", beat.picture, beat.line, cues=beat.cues)
            if is_one_line or offer_to_go_on(self.director, screens.portrait(*lesson.block.called), "your_turn"):
                return

    def _announce(self, line: str) -> None:
        director = self.director
        if line in ("turns", "quick"):
            director.say(line, screens.podium([0] * self.course.protocol.players, ()), line)
        else:
            director.say(line, screens.portrait(*_PORTRAITS.get(line, ["witch"])), line)
        if line == "welcome":
            if self.course.protocol.shelf and self.course.shelf:
                director.say("shelf", screens.Shelf(self.course.shelf, 0), "shelf")
            if self.course.new_wood:
                director.say("wood", screens.portrait("witch_cheer"), "wood_new")
            introduce_hand(director, screens.portrait("witch"))
        director.settle()

    def _finale(self, finale: Finale) -> None:
        course = self.course
        if players := self._players(None):
            self.director.say("winners", screens.podium(list(players.potions), finale.winners), "winners", FINALE_MS)
            return
        rewarded = any(block.feedback != "none" for block in course.protocol.blocks) and not course.protocol.shelf
        bottles = max(course.potions[1], 1) if rewarded else course.shelf
        new = course.shelf - self._shelf_at_start if course.protocol.shelf else bottles
        self.director.say("finale", screens.Shelf(bottles, new), "finale", FINALE_MS, (Cue("potion"),))
        if course.protocol.journey:
            new_treat = journey.treats_at(course.shelf) > journey.treats_at(self._shelf_at_start)
            line = journey.line_for(course.shelf, new_treat)
            self.director.say("friends", journey.Friends(course.shelf, new_treat), line, FINALE_MS)

    def _players(self, on_turn: int | None) -> Scoreboard | None:
        table = self.course.protocol.table
        if table is None:
            return None
        potions = tuple(self.course.potions[seat] for seat in range(1, table.players + 1))
        return Scoreboard(potions, table.way == "quick", on_turn if table.way == "turns" else None)

    def _trial(self, trial: Trial, after_break: bool) -> None:
        director = self.director
        run = run_of(trial, director, self._players(trial.seats[0]))
        director.begin()
        director.prepare(run.scenes())
        if trial.condition:
            director.mark_condition(self._conditions.index(trial.condition) + 1, trial.condition)
        if run.empty.players and run.empty.players.on_turn:
            self._wait_for_player(run, trial.seats[0])
        try:
            run.play()
        except Interruption:
            if run.started:
                self._commit(run, after_break, spoiled=True)
            raise
        # The screen answers the press first; the commit follows at once, while nothing is being timed.
        stay = trial.block.board == "kept" and trial.block.figures_appear == "before"
        gap = Scene(GAP, replace(run.empty, figures=trial.puzzle.figures_after if stay else ()), trial.block.gap_ms)
        home = self.course.home
        potions = home.earned_today if home else self.course.potions[trial.seats[0]]
        scenes = [*feedback_scenes(run, potions, for_trying=home is not None), gap]
        try:
            director.show(scenes[0])
        finally:
            self._commit(run, after_break, spoiled=False)
        for scene in scenes[1:]:
            director.show(scene)
        if len(scenes) > 1:  # the trial was written before its feedback had been shown
            self.log.write(Amend(TRIALS, {"trial": self.course.trials_done}, {"phases": stored_phases(run.phases)}))

    def _wait_for_player(self, run: TrialRun, seat: int) -> None:
        badge = Target("roll", MIDDLE, 290, 150, ("enter", "space"))
        figures = run.trial.puzzle.figures if run.trial.block.figures_appear == "before" else ()
        overlay = (Sprite("glow", badge.x, badge.y, 240), Sprite(f"player_{seat}", badge.x, badge.y, badge.size))
        self.director.choose(Scene("turn", replace(run.empty, figures=figures), targets=(badge,), overlay=overlay))

    def _commit(self, run: TrialRun, after_break: bool, spoiled: bool) -> None:
        record = run.record(self.course.trials_done + 1, after_break, spoiled)
        self.course.advance({response.seat: response for response in record.responses})
        self.log.write(*record.as_changes(), state=self.course.carried_state(), active_ms=self.stopwatch.read())
        self.spoilable = None if spoiled else record.trial
