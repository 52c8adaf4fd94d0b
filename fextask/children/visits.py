"""Visits, as a study's plan and a course both have them. A visit is one occasion, with protocols played in turn.

The two differ only in when a visit is due. A study goes by the calendar, and a course by what the child has done.
"""

import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Annotated, Generic, Protocol, TypeVar

from pydantic import AfterValidator, Field

from fextask.errors import FextaskError
from fextask.play.protocol.base import AnyProtocol, Section

MAX_VISITS = 500
MOST_PROTOCOLS = 10  # in one visit
NEXT = "next"  # stands for whichever visit is due


def _one_line(text: str) -> str:
    name = " ".join(text.split())
    if not name or any(unicodedata.category(letter)[0] == "C" for letter in name):
        raise ValueError(f"the name {text!a} is empty or holds an unreadable character. Type it again.")
    return name


Name = Annotated[str, Field(max_length=64), AfterValidator(_one_line)]
Days = Annotated[int, Field(ge=1, le=3650, strict=True)]
Protocols = Annotated[tuple[str, ...], Field(min_length=1, max_length=MOST_PROTOCOLS)]


class VisitSection(Section):
    """A [[visit]] section: one visit, or a series of them."""

    name: Name
    repeat: Annotated[int, Field(ge=1, le=MAX_VISITS, strict=True)] = 1
    every_days: Days = 7
    protocols: Annotated[tuple[str, ...], Field(max_length=MOST_PROTOCOLS)] = ()

    def names(self) -> list[str]:
        if self.repeat == 1:
            return [self.name]
        return [f"{self.name}-{number}" for number in range(1, self.repeat + 1)]


def require_distinct(names: Iterable[str], what: str) -> None:
    for name, count in Counter(name.casefold() for name in names).items():
        if count > 1:
            raise ValueError(f'the {what} "{name}" is there twice. Name each once.')


def check_sections(sections: Sequence[VisitSection]) -> None:
    """For a model's validator."""
    if sum(each.repeat for each in sections) > MAX_VISITS:
        raise ValueError(f"there are more visits than the limit of {MAX_VISITS}. Lower repeat.")
    names = [name for each in sections for name in each.names()]
    require_distinct(names, "visit")
    if any(name.casefold() == NEXT for name in names):
        raise ValueError(f'a visit cannot be called "{NEXT}", which means the one that is due. Rename it.')


def check_protocols(protocols: Sequence[AnyProtocol]) -> None:
    """Those of one visit."""
    for protocol in protocols:
        if protocol.players > 1:
            raise FextaskError(
                f"{protocol.name} is for {protocol.players} players, and a visit is one child's. Use another."
            )
    if len({each.name for each in protocols}) < len(protocols):
        raise FextaskError("A protocol is there twice. Make two visits of it.")


class Played(Protocol):
    """A session, as far as a visit needs to know it."""

    @property
    def protocol(self) -> str: ...

    @property
    def complete(self) -> bool: ...

    @property
    def excluded(self) -> bool: ...

    @property
    def merged_in(self) -> bool: ...


S = TypeVar("S", bound=Played)


class VisitProgress(Generic[S]):
    """How far one child has got with one visit."""

    sessions: Sequence[S]

    @property
    def protocols(self) -> tuple[str, ...]:
        raise NotImplementedError

    def completed(self, protocol: str) -> list[S]:
        return [each for each in self.sessions if each.protocol == protocol and each.complete and not each.excluded]

    @property
    def remaining(self) -> list[str]:
        return [name for name in self.protocols if not self.completed(name)]

    @property
    def done(self) -> bool:
        return bool(self.protocols) and not self.remaining

    @property
    def resumable(self) -> S | None:
        """A stopped session of the protocol that comes next."""
        unfinished = [each for each in self.sessions if not (each.complete or each.excluded or each.merged_in)]
        return next((each for each in reversed(unfinished) if each.protocol in self.remaining[:1]), None)
