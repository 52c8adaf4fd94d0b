"""A study's plan, as it is typed."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import Field, model_validator

from fextask.children.visits import Days, Name, Protocols, VisitSection, check_sections, require_distinct
from fextask.errors import near_match
from fextask.play.protocol.base import Section, Switch
from fextask.play.records import Input


@dataclass(frozen=True)
class Visit:
    """One occasion. Days count from each child's start, which is day 0."""

    name: str
    first_day: int
    last_day: int
    assessor: bool
    shared: tuple[str, ...]
    by_arm: dict[str, tuple[str, ...]]

    def protocols(self, arm: str | None) -> tuple[str, ...]:
        """What a child of this arm plays. Empty if the arm has no such visit."""
        return self.shared or self.by_arm.get(arm or "", ())


class VisitSeries(VisitSection):
    """A plan's visits each have a window of days."""

    day: Annotated[int, Field(ge=0, le=3650, strict=True)]
    window_days: Days | None = None
    assessor: Switch = False
    by_arm: dict[Name, Protocols] = Field(default_factory=dict)

    @model_validator(mode="after")
    def _says_what_is_played(self) -> Self:
        if bool(self.protocols) == bool(self.by_arm):
            raise ValueError('give either protocols = ["witch-assess"] for everyone, or by_arm = { ARM = [...] }.')
        if self.assessor and self.by_arm:
            raise ValueError("an assessor would tell the arm from the game. Give protocols, the same for everyone.")
        return self

    def each(self) -> Iterator[Visit]:
        for number, name in enumerate(self.names()):
            first = self.day + number * self.every_days
            last = first + (self.window_days or self.every_days) - 1
            yield Visit(name, first, last, self.assessor, self.protocols, self.by_arm)


class PlannedAnalysis(Section):
    calibration: str = "provisional-1"
    trimming: str = "anticipations"
    exclude: tuple[str, ...] = ()


class Plan(Section):
    format: Literal[1] = 1
    name: Name
    title: Annotated[str, Field(max_length=300)] = ""
    sites: Annotated[tuple[Name, ...], Field(min_length=1, max_length=200)]
    arms: Annotated[tuple[Name, ...], Field(min_length=1, max_length=20)]
    allocate_by: Literal["child", "cluster"] = "child"
    age_bands_months: tuple[Annotated[int, Field(ge=24, le=1440, strict=True)], ...] = ()
    language: str = "en"
    input: Input = Input.MOUSE
    analysis: PlannedAnalysis = PlannedAnalysis()
    series: Annotated[tuple[VisitSeries, ...], Field(alias="visit", min_length=1, max_length=100)]

    @model_validator(mode="after")
    def _is_consistent(self) -> Self:
        check_sections(self.series)
        require_distinct(self.sites, "site")
        require_distinct(self.arms, "arm")
        if list(self.age_bands_months) != sorted(set(self.age_bands_months)):
            raise ValueError("age_bands_months must rise, as in [72, 84].")
        for each in self.series:
            for arm in each.by_arm:
                if arm not in self.arms:
                    hint = near_match(arm, self.arms)
                    raise ValueError(f'the visit "{each.name}" names an unknown arm "{arm}". {hint}')
        return self

    @property
    def by_cluster(self) -> bool:
        return self.allocate_by == "cluster"

    def stored(self) -> dict[str, Any]:
        """A key that was added later is left out at its default, so that the same file keeps its fingerprint."""
        return self.model_dump(mode="json", by_alias=True, exclude=None if self.by_cluster else {"allocate_by"})

    def visits(self) -> list[Visit]:
        """In order of time."""
        return sorted((visit for each in self.series for visit in each.each()), key=lambda visit: visit.first_day)
