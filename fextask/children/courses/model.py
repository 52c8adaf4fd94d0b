"""A course as it is typed, and a child's own copy of it."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from fextask.children.visits import Name, Protocols, VisitSection, check_sections
from fextask.play.protocol.base import Section
from fextask.stats.care_phases import CarePhase


@dataclass(frozen=True)
class Visit:
    name: str
    protocols: tuple[str, ...]
    phase: CarePhase | None
    every_days: int  # how long after the visit before it this one is due


class CourseSection(VisitSection):
    """A course's visits have no fixed days, and say which phase they belong to."""

    protocols: Protocols
    phase: CarePhase | None = None  # without one, the phase stays as it was


class Practice(Section):
    """What a child plays on a tablet between visits."""

    protocol: str = "witch-coach"
    days_a_week: Annotated[int, Field(ge=1, le=7, strict=True)] = 3


class Course(Section):
    format: Literal[1] = 1
    name: Name
    title: Annotated[str, Field(max_length=300)] = ""
    practice: Practice | None = None
    sections: Annotated[tuple[CourseSection, ...], Field(alias="visit", min_length=1, max_length=100)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        check_sections(self.sections)
        return self

    def visits(self) -> list[Visit]:
        return [
            Visit(name, each.protocols, each.phase, each.every_days) for each in self.sections for name in each.names()
        ]

    def protocols(self) -> list[str]:
        """Those of the visits, each once."""
        return list(dict.fromkeys(name for each in self.sections for name in each.protocols))


class Move(Section):
    """The therapist sent the child to a visit."""

    after: str | None  # the child's latest finished session at the time
    visit: str


class Term(Section):
    """One child's go through a course. It holds a copy, so that changing or losing the file does not move the child."""

    course: Course
    training: tuple[str, ...]  # which of its protocols are for training...
    untrained: tuple[str, ...]  # ...and which are of tasks that are never trained
    since: str | None  # the child's last session that does not count towards it
    given_on: date
    starts: date  # no visit is due before
    moves: tuple[Move, ...] = ()
    stopped: bool = False
    number: int = 1  # among the child's terms
    practice_dropped: datetime | None = None  # when it took the place of a course that had practice on a tablet

    @property
    def label(self) -> str:
        return f"{self.course.name}, term {self.number}" if self.number > 1 else self.course.name

    def has_ended(self, ticket_issued: datetime) -> bool:
        """Whether the practice that a ticket was made for is over. The tablet does not know."""
        return self.stopped or (self.practice_dropped is not None and ticket_issued < self.practice_dropped)
