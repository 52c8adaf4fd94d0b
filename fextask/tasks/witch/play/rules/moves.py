"""How the dice move the figures.

Squares and cauldrons are numbered 0 to 9 clockwise; square `s` lies between cauldrons `s - 1` and `s`.
"""

from collections.abc import Collection
from dataclasses import dataclass
from enum import StrEnum

RING = 10
PIPS = (1, 2, 3, 4, 5, 6)


class Direction(StrEnum):
    CW = "cw"
    CCW = "ccw"

    @property
    def step(self) -> int:
        return 1 if self is Direction.CW else -1

    @property
    def opposite(self) -> "Direction":
        return Direction.CCW if self is Direction.CW else Direction.CW


class Look(StrEnum):
    FACE = "face"
    HAT = "hat"


class Sign(StrEnum):
    STAR = "star"
    MOON = "moon"

    @property
    def figure(self) -> "Figure":
        return Figure.WITCH if self is Sign.STAR else Figure.FEX


class Search(StrEnum):
    MISSING = "missing"
    TWIN = "twin"


class Figure(StrEnum):
    WITCH = "witch"
    FEX = "fex"

    @property
    def other(self) -> "Figure":
        return Figure.FEX if self is Figure.WITCH else Figure.WITCH

    @property
    def sign(self) -> Sign:
        return Sign.STAR if self is Figure.WITCH else Sign.MOON

    @property
    def search(self) -> Search:
        return Search.MISSING if self is Figure.WITCH else Search.TWIN

    @property
    def home_facing(self) -> Direction:
        """The way the figure faces when the game is set up."""
        return Direction.CW if self is Figure.WITCH else Direction.CCW


class Rule(StrEnum):
    """What there is to learn beyond counting, in the order of teaching."""

    GREEN = "green"
    BLUE = "blue"
    FEX = "fex"
    ORANGE = "orange"


@dataclass(frozen=True, slots=True)
class Roll:
    """The purple, green, blue and orange dice. A die that is left out is None."""

    pips: int
    arrow: Direction | None = None
    look: Look | None = None
    sign: Sign | None = None

    @property
    def dice(self) -> int:
        return 1 + sum(face is not None for face in (self.arrow, self.look, self.sign))


@dataclass(frozen=True, slots=True)
class Placement:
    figure: Figure
    square: int
    facing: Direction

    @property
    def in_front(self) -> int:
        return self.square if self.facing is Direction.CW else (self.square - 1) % RING

    @property
    def behind(self) -> int:
        return (self.square - 1) % RING if self.facing is Direction.CW else self.square


@dataclass(frozen=True, slots=True)
class Move:
    start: Placement
    end: Placement
    travel: Direction
    steps: int
    cauldron: int
    search: Search


def move(start: Placement, roll: Roll, rules_of: Figure | None = None) -> Move:
    """Where a roll takes a figure. `rules_of` lends it the other figure's rules, as a slip does."""
    rules = rules_of or start.figure
    contrary = rules is Figure.FEX
    facing = roll.arrow or start.facing
    travel = facing.opposite if contrary else facing
    end = Placement(start.figure, (start.square + travel.step * roll.pips) % RING, facing)
    looks_behind = roll.look is (Look.FACE if contrary else Look.HAT)
    return Move(start, end, travel, roll.pips, end.behind if looks_behind else end.in_front, rules.search)


def mover(figures: Collection[Placement], roll: Roll) -> Placement:
    """The figure whose turn it is."""
    called = [placed for placed in figures if roll.sign in (None, placed.figure.sign)]
    if len(called) != 1:
        raise ValueError(f"the orange die ({roll.sign}) must call exactly one of {len(figures)} figures")
    return called[0]


def reversals(start: Placement, roll: Roll) -> int:
    """How many habits the move goes against: being Fex, the hat, and an arrow against the facing."""
    return (start.figure is Figure.FEX) + (roll.look is Look.HAT) + (roll.arrow is start.facing.opposite)
