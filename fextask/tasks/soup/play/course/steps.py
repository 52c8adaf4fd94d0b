"""The steps of a Witches' Soup session. Until the soups are counted, a step holds views and never the game."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass
from typing import TypeVar

from fextask.tasks.soup.play.records import SoupDecision
from fextask.tasks.soup.play.rules.turns import Colour, Game
from fextask.tasks.soup.play.rules.view import View


@dataclass(frozen=True)
class Tutorial:
    part: str  # own, throw, call, rest, or reminder


@dataclass(frozen=True)
class Quiz:
    """A question on the tutorial."""

    question: str
    seat: int
    attempt: int


@dataclass(frozen=True)
class Show:
    event: str  # secret, roll, throw, drop, call, gift or over
    view: View
    tell: bool = False


@dataclass(frozen=True)
class Ask:
    kind: str  # start, partner, offer, throw, judge, open, sure, belief, prediction, give, trust, guess or salt
    view: View
    seats: tuple[int, ...]
    about: int | None = None  # whose throw is judged, or else whom the question is about


@dataclass(frozen=True)
class OpenThrow:
    seat: int
    rolled: Colour
    mushroom: Colour
    tell: bool

    @property
    def is_bluff(self) -> bool:
        return self.mushroom is not self.rolled


@dataclass(frozen=True)
class Watching:
    """The child only looks on. The last of the throws is the one to show."""

    throws: tuple[OpenThrow, ...]


@dataclass(frozen=True)
class Reckoning:
    game: Game


@dataclass(frozen=True)
class Moment:
    name: str  # welcome, right, watch, join, for_partner, for_self, debrief, rest or thanks


Step = Tutorial | Quiz | Show | Ask | Watching | Reckoning | Moment
Result = Mapping[int, SoupDecision]  # by seat
T = TypeVar("T")
Steps = Generator[Step, Result, T]

# What counts as right in the tutorial's example, where the child owns the green cauldron and the die shows blue.
CHECKS = {"own": {"green"}, "match": {"blue"}, "trick": {"red", "yellow", "green"}, "call": {"call"}}
