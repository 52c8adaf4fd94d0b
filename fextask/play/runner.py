"""Run a session's steps to the end, attending to the adult and the child when they break in."""

from collections.abc import Callable
from dataclasses import dataclass

from fextask.play import screens
from fextask.play.controls import Interruption, Request
from fextask.play.director import Director
from fextask.play.overlay import Overlay
from fextask.play.ports import Presenter, Recorder
from fextask.play.prompts import stays
from fextask.play.records import Ending, Lapse, Status
from fextask.play.stopwatch import Stopwatch

_STOP_REASONS = {Request.STOP: "adult", Request.REST: "rest"}


@dataclass(frozen=True)
class Permission:
    seats: tuple[int, ...]  # of the registered children, each of whom is asked for their assent
    several_players: bool
    consent_stands: Callable[[], bool]
    alone: bool = False  # no adult is known to be there


class Runner:
    """With `remind`, the instruction is repeated first, for a child who comes back to a session."""

    def __init__(
        self,
        presenter: Presenter,
        director: Director,
        recorder: Recorder,
        stopwatch: Stopwatch,
        permission: Permission,
        remind: bool,
    ) -> None:
        self._presenter = presenter
        self._director = director
        self._recorder = recorder
        self._stopwatch = stopwatch
        self._permission = permission
        self._remind = remind
        self._keyboard_checked = False
        self._unasked = list(permission.seats)
        self._request: Request | Lapse | None = None  # what someone has asked for, and is still waiting for
        self._ending: Ending | None = None

    def run(self) -> Ending:
        while self._ending is None:
            try:
                if self._request is None:
                    self._go_on()
                else:
                    self._request = self._attend(self._request)
            except Interruption as interruption:
                self._director.cut()
                self._request = interruption.request
                if self._request in (Lapse.FROZEN, Lapse.LEFT) and interruption.at_ms is not None:
                    self._stopwatch.leave_out(since_ms=interruption.at_ms)
            for fault in self._director.stage.faults():
                self._note(fault)
        self._recorder.finish(self._ending, self._stopwatch.read())
        return self._ending

    def _go_on(self) -> None:
        """Do the one thing that comes next."""
        if not self._permission.consent_stands():
            self._stop("consent_withdrawn")
        elif not self._keyboard_checked:
            self._ask_for_keyboard()
        elif self._unasked:
            self._ask_for_assent()
        elif self._remind:
            self._remind = False
            self._request = Request.REPEAT
        elif self._presenter.ending:
            self._director.settle()
            self._ending = self._presenter.ending
        else:
            self._director.trial = self._presenter.trials_done + 1
            self._presenter.present_step()

    def _attend(self, request: Request | Lapse) -> Request | None:
        """Do what was asked. Returns what the adult asks for next, if anything."""
        if isinstance(request, Lapse):
            self._note(request)
            if not self._permission.alone:
                return self._pause(request)
            with self._stopwatch.paused():  # the child cannot read the adult's menu
                self._offer_to_stop()
            return None
        if request in _STOP_REASONS:
            self._stop(_STOP_REASONS[request])
            return None
        self._note(request)
        if request is Request.PAUSE:
            return self._pause()
        if request is Request.REPEAT:
            self._presenter.repeat_instruction()
        elif request is Request.SPOIL:
            self._presenter.spoil_last()
        elif request is Request.CHILD_STOP:
            self._offer_to_stop()
        return None

    def _ask_for_keyboard(self) -> None:
        """Otherwise the child's keys, and the adult's Esc, would go to the browser behind."""
        if not self._director.stage.has_keyboard:
            self._director.overlay = Overlay(hand=None)
            with self._stopwatch.paused():
                self._director.choose(screens.keyboard_request(self._director.language))
        self._keyboard_checked = True

    def _ask_for_assent(self) -> None:
        who = f"player_{self._unasked[0]}" if self._permission.several_players else "witch"
        agrees = stays(self._director, screens.portrait(who), "assent", "assent")
        self._unasked.pop(0)  # only now, so that a question which the adult broke into is put again
        self._note("assent" if agrees else "no_assent")
        if not agrees:
            self._ending = Ending(Status.STOPPED, "no_assent")

    def _offer_to_stop(self) -> None:
        if stays(self._director, screens.portrait("witch"), "stop_question"):
            return
        self._stop("child")  # first, so that it holds if the goodbye is broken into
        self._presenter.say_goodbye()
        self._director.settle()

    def _pause(self, lapse: Lapse | None = None) -> Request | None:
        self._director.overlay = Overlay(hand=None)
        menu = screens.pause_menu(self._director.language, self._presenter.spoilable is not None, lapse)
        with self._stopwatch.paused():
            choice = self._director.choose(menu)
        return None if choice == screens.GO.name else Request(choice)

    def _stop(self, reason: str) -> None:
        """A session that has no step left is complete, whoever ends it."""
        self._presenter.wind_up()
        self._ending = self._presenter.ending or Ending(Status.STOPPED, reason)

    def _note(self, kind: str) -> None:
        self._recorder.note(kind, self._presenter.trials_done)
