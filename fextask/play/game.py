"""All that it takes to play a task. docs/adding-a-task.md goes through it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from fextask.play.director import Director
from fextask.play.log import Log, State, StoredRows
from fextask.play.ports import Presenter
from fextask.play.protocol.base import AnyProtocol, Outline
from fextask.play.protocol.untrained import UntrainedProtocol
from fextask.play.records import Ending, Scope
from fextask.play.retracing import Write
from fextask.play.scene import Picture
from fextask.play.simulated import SimulatedChild
from fextask.play.stopwatch import Stopwatch

P = TypeVar("P", bound=AnyProtocol)
C = TypeVar("C")  # the task's Course


@dataclass(frozen=True)
class Levels(Generic[P]):
    """For a task whose training has levels that a therapist can set."""

    in_words: Callable[[P], list[str]]  # from level 1; none if this protocol has no level to set
    current: Callable[[P, State], int]
    moved_to: Callable[[State, int], State]


@dataclass(frozen=True)
class Game(Generic[P, C]):
    title: str
    scopes: tuple[Scope, ...]  # the consent that a child needs
    protocol: type[P]
    outline: Callable[[P], Outline]
    # Is given the seed, the starting state and the rows stored so far, and replays those rows.
    course: Callable[[P, int, State, StoredRows], C]
    presenter: Callable[[C, Director, Log, Stopwatch], Presenter]
    # Checks all that a tablet wrote, beside a new course. Returns how the session ends, or None while trials remain.
    retrace: Callable[[C, Iterable[Write]], Ending | None]
    simulated: SimulatedChild[Any]
    markers: Mapping[str, int]  # serial codes of its own scenes. Users' scripts rely on them, so never change one.
    levels: Levels[P] | None = None
    # For what a child keeps wherever they earned it. Adds to a starting state from their sessions on any device, of
    # which it is given the starting and the final states.
    gather: Callable[[P, State, Sequence[tuple[State, State]]], State] | None = None
    busiest_picture: Callable[[], Picture] | None = None  # for the rig check, if the task has timed phases
    board_game: Callable[..., P] | None = None  # the protocol for `fextask play`, from that command's options
    equipment_checks: tuple[str, ...] = ()  # its shipped protocols that test the equipment, and are not for children
    file_keys: tuple[str, ...] = ()  # the keys of a block that `Task.with_files` replaces with a file's content

    @property
    def is_untrained(self) -> bool:
        return issubclass(self.protocol, UntrainedProtocol)
