"""What the runner needs from outside: a Stage to show scenes on, a Recorder to keep the facts, and a Presenter."""

from collections.abc import Iterable, Sequence
from typing import Protocol

from fextask.play.language import Clip
from fextask.play.log import Log
from fextask.play.records import Ending, Press, Rig
from fextask.play.scene import Scene

CLOSE_KEY = "close"  # what a Stage reports when the window's close button is pressed


class Stage(Protocol):
    """A screen, its input and its sound, all on one monotonic clock."""

    @property
    def rig(self) -> Rig: ...

    @property
    def has_keyboard(self) -> bool:
        """Whether keys reach this window, and not another program's."""

    def now_ms(self) -> float: ...

    def prepare(self, scenes: Iterable[Scene], clips: Iterable[Clip]) -> None:
        """Do all the slow work that these scenes and clips need."""

    def draw(self, scene: Scene) -> None:
        """Draw a scene out of sight, ready for `flip`."""

    def flip(self) -> float:
        """Show what was drawn, and return its onset."""

    def mark(self, phase: str, trial: int) -> None:
        """Tell any marker devices what the last flip began."""

    def mark_condition(self, number: int, name: str, trial: int) -> None:
        """Tell them the coming trial's condition. `number` is its place in the protocol, from 1."""

    def faults(self) -> list[str]:
        """What has failed since this was last asked, such as "serial_lost"."""

    def wait(self, until_ms: float) -> list[Press]:
        """Keep any animation going until that time, but return as soon as there are presses.

        A Lapse comes as a press of a key with its name, so that it takes its turn among the real ones.
        """

    def play(self, clip: Clip) -> bool:
        """Start a clip in place of any other. False if the sound device has failed."""

    def play_alongside(self, sounds: Sequence[tuple[float, Clip]]) -> None:
        """Mix these in with any speech, each after its delay."""

    def hush(self) -> None: ...


class Recorder(Log, Protocol):
    """Keeps what the runner itself learns, beside the Log of the task's own trials."""

    def note(self, kind: str, trial: int) -> None:
        """Log an event, such as a pause, that came after this many trials."""

    def finish(self, ending: Ending, active_ms: float) -> None: ...


class Presenter(Protocol):
    """One task's side of a session."""

    @property
    def ending(self) -> Ending | None:
        """None while steps remain."""

    @property
    def trials_done(self) -> int: ...

    @property
    def spoilable(self) -> int | None:
        """The trial that the adult could still mark as spoiled."""

    def present_step(self) -> None:
        """Show the next step, record it and move on. An Interruption leaves the session ready to call this again."""

    def repeat_instruction(self) -> None: ...

    def spoil_last(self) -> None: ...

    def wind_up(self) -> None:
        """Somebody wants to stop. Drop any steps that are not worth coming back for, if no others remain."""

    def say_goodbye(self) -> None: ...
