"""The facts that pass between the runner and the store. Times are milliseconds on the Stage's clock."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from fextask.errors import EntryError


class Status(StrEnum):
    COMPLETE = "complete"
    STOPPED = "stopped"
    INTERRUPTED = "interrupted"


class Outcome(StrEnum):
    ANSWERED = "answered"
    TIMEOUT = "timeout"
    SPOILED = "spoiled"


class SeatKind(StrEnum):
    CHILD = "child"
    GUEST = "guest"
    COMPUTER = "computer"
    ERASED = "erased"


class Scope(StrEnum):
    """What a consent covers."""

    TASKS = "tasks"
    BLUFFING = "bluffing"
    RESEARCH = "research"
    TABLET = "tablet"


class Input(StrEnum):
    MOUSE = "mouse"
    TOUCH = "touch"
    KEYBOARD = "keyboard"


class Lapse(StrEnum):
    """Why the child could not see or answer the window for a time."""

    FROZEN = "window_frozen"
    COVERED = "window_covered"
    UNFOCUSED = "focus_lost"
    LEFT = "player_left"  # on a tablet: for another app, or because the screen was locked
    TURNED = "screen_turned"


LONGEST_STALL_MS = 1000  # a picture that stays this much too long means that the program was frozen

SeatKey = tuple[str, int]  # a session's UUID, and a seat in it


@dataclass(frozen=True)
class Seat:
    kind: SeatKind
    child: str | None = None  # the child's UUID
    age_months: int | None = None
    study: str | None = None  # UUID
    visit: str | None = None
    plan: str | None = None  # the UUID of the study's plan


LONGEST_REPEAT_FILTER_MS, LARGEST_DEADLINE_FACTOR = 5000, 20


@dataclass(frozen=True)
class Accommodations:
    """Changes that help one child. They alter what a score means, so every session stores them."""

    large_targets: bool = False
    repeat_filter_ms: int = 0
    confirm: bool = False
    deadline_factor: float = 1.0
    adult_entry: bool = False
    reduced_motion: bool = False

    def __post_init__(self) -> None:
        if not 0 <= self.repeat_filter_ms <= LONGEST_REPEAT_FILTER_MS:
            raise EntryError(
                f"Repeated taps can be ignored for 0 to {LONGEST_REPEAT_FILTER_MS} ms, not {self.repeat_filter_ms}.",
                field="repeat_filter_ms",
            )
        if not 1 <= self.deadline_factor <= LARGEST_DEADLINE_FACTOR:
            raise EntryError(
                f"Deadlines can be multiplied by 1 to {LARGEST_DEADLINE_FACTOR}, not {self.deadline_factor:g}.",
                field="deadline_factor",
            )


@dataclass(frozen=True)
class Settings:
    """How a session is given, apart from its protocol. A resumed session keeps them."""

    language: str = "en"
    input: Input = Input.MOUSE
    operator: str = ""
    accommodations: Accommodations = Accommodations()
    patch: bool = False

    @classmethod
    def from_plain(cls, stored: dict[str, Any]) -> "Settings":
        parts: dict[str, Any] = {
            "input": Input(stored["input"]),
            "accommodations": Accommodations(**stored["accommodations"]),
        }
        return cls(**stored | parts)


class Verdict(StrEnum):
    OK = "ok"
    WARN = "warn"
    FAIL = "fail"
    UNKNOWN = "not checked"


@dataclass(frozen=True)
class Check:
    name: str
    status: Verdict
    finding: str
    remedy: str = ""


@dataclass(frozen=True)
class Rig:
    """The machine on which one run of a session was shown."""

    device: str
    width_px: int
    height_px: int
    frame_ms: float | None  # None without vertical sync: durations then follow the clock
    sound: bool
    details: dict[str, Any] = field(default_factory=dict)
    checks: tuple[Check, ...] = ()


@dataclass(frozen=True, slots=True)
class Press:
    """A key or a tap. Positions are in canvas units (see `play.scene`)."""

    at_ms: float
    key: str | None = None
    x: float | None = None
    y: float | None = None
    target: str | None = None
    seat: int | None = None
    touch: bool | None = None  # True where the system says that it was one


@dataclass(slots=True)
class Phase:
    """One scene as it was really shown, with every press made while it was on screen."""

    name: str
    onset_ms: float
    planned_ms: float | None = None
    presses: list[Press] = field(default_factory=list)


@dataclass(frozen=True)
class Ending:
    status: Status
    reason: str | None = None
