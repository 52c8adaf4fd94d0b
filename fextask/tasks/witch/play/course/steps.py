"""The steps of a Clumsy Witch session."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeVar

from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.rules.puzzle import Puzzle


@dataclass(frozen=True)
class Lesson:
    topics: tuple[str, ...]
    block: Block  # the examples keep to its figures and dice
    reminder: bool = False


@dataclass(frozen=True)
class Announcement:
    line: str


@dataclass(frozen=True)
class Break:
    pass


@dataclass(frozen=True)
class Trial:
    block_number: int
    block: Block  # the settings in force, after practice or adaptation have changed them
    puzzle: Puzzle
    practice: bool = False
    guided: bool = False
    transition: str | None = None
    level: int | None = None
    seats: tuple[int, ...] = (1,)
    focus: str | None = None  # the weak process that it was chosen to exercise
    condition: str | None = None
    designed: bool = False  # its block's times may differ from trial to trial

    @property
    def cue_ms(self) -> int:
        return self.block.cue_ms if self.puzzle.roll and self.puzzle.roll.sign else 0

    def facts(self) -> dict[str, Any]:
        block = self.block
        moves = block.task == "move"
        covered = moves and block.cover
        return self.puzzle.facts() | {
            "block": self.block_number,
            "block_name": block.name,
            "rung": block.rung,
            "task": block.activity if block.poses else block.task,
            "response": block.asked,
            "practice": self.practice,
            "guided": self.guided,
            "mixed": moves and block.mixed,
            "transition": self.transition,
            "level": self.level,
            "covered": covered,
            "figures_appear": block.figures_appear if moves else None,
            "planned_dice_ms": block.dice_ms if covered else None,
            "planned_delay_ms": block.delay_ms if covered else None,
            "counting_aid": block.aided,
            "distractor": block.distracts,
            "focus": self.focus,
            "condition": self.condition,
            "planned_cue_ms": self.cue_ms or None,
            "planned_ready_ms": block.ready_ms if self.designed else None,
            "planned_gap_ms": block.gap_ms if self.designed else None,
            "activity": block.activity,
        }


@dataclass(frozen=True)
class Finale:
    winners: tuple[int, ...] = ()


@dataclass(frozen=True)
class Pick:
    """A choice of the child's that has no right answer."""

    kind: Literal["companion", "activity", "thing"]
    options: tuple[str, ...]

    def facts(self) -> dict[str, Any]:
        return {"kind": self.kind, "options": " ".join(self.options)}


@dataclass(frozen=True)
class Lap:
    """The race moves on. Places are in hops: the child's, and then the friend's."""

    before: tuple[int, int]
    after: tuple[int, int]
    length: int
    line: str | None = None

    @property
    def finishes(self) -> bool:
        return self.after[0] == self.length


@dataclass(frozen=True)
class AtHome:
    """A look at the child's world, as it then stands."""

    what: Literal["welcome", "story", "moving_in", "potions", "built", "saved", "free_play", "goodnight"]


Step = Lesson | Announcement | Break | Trial | Finale | Pick | Lap | AtHome
Result = Mapping[int, WitchResponse]  # by seat
T = TypeVar("T")
Played = tuple[Puzzle, bool | None]  # and whether it was right, which is None if it was spoiled
Steps = Generator[Step, Result, T]


class Picks:
    """Hands the child's choices to the part of the course that asked for them."""

    def __init__(self) -> None:
        self.made: list[str] = []

    def ask(self, pick: Pick) -> Steps[str]:
        yield pick
        return self.made[-1]


def transition(block: Block, puzzle: Puzzle, previous: Puzzle | None) -> str | None:
    if previous is None or not block.mixed:
        return None
    return "repeat" if previous.figure is puzzle.figure else "switch"
