"""One child's scored sessions, from which each task writes its sections of a report."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import groupby
from typing import Any

import pandas as pd

from fextask.document.names import protocol_name
from fextask.document.numbers import shown, span
from fextask.stats.change import Change, Role
from fextask.stats.device_kinds import LAPTOP
from fextask.wording import day_text, duration, protocol_version

_HARMLESS_FLAGS = {"trained_task", "ended_early", "mixed_input", "rule_not_learned", "unsupervised"}


@dataclass(frozen=True)
class Score:
    value: float
    low: float
    high: float
    n: int

    def text(self, unit: str = "number") -> str:
        interval = "" if pd.isna(self.low) else f" ({span(self.low, self.high, unit)})"
        return shown(self.value, unit) + interval


@dataclass(frozen=True)
class ScoredSession:
    """`scores` holds only the measures that have a value."""

    uuid: str
    started: datetime  # by the clock in the room
    protocol: str
    protocol_hash: str
    form: str | None
    game: str
    purpose: str
    phase: str | None
    minutes: float
    complete: bool
    trained: bool
    accommodations: str | None
    scores: Mapping[str, Score]
    flags: tuple[str, ...]
    took_part: str = ""  # as the therapist noted it
    hindered: bool = False  # by her note, the result may understate what the child can do
    device_kind: str = LAPTOP

    @property
    def warnings(self) -> set[str]:
        """The flags that cast doubt on its score."""
        return set(self.flags) - _HARMLESS_FLAGS

    @property
    def protocol_version(self) -> str:
        version = protocol_version(self.protocol, self.form, self.protocol_hash)
        called = protocol_name(self.protocol)
        return version if called == self.protocol else f"{called} · {version}"


@dataclass(frozen=True)
class Series:
    """The sessions of one assessment protocol that have the measure by which its task judges change."""

    sessions: tuple[ScoredSession, ...]
    change: Change

    @property
    def latest(self) -> ScoredSession:
        return self.sessions[-1]

    @property
    def deciding(self) -> list[ScoredSession]:
        """The sessions that the verdict rests on."""
        roles = zip(self.sessions, self.change.roles, strict=True)
        return [session for session, role in roles if role in (Role.BEFORE, Role.AFTER)]


@dataclass(frozen=True)
class History:
    sessions: tuple[ScoredSession, ...]  # in order of time, without the excluded and those that had no answer
    series: tuple[Series, ...]  # the most telling first
    tables: Mapping[str, pd.DataFrame]  # this child's rows of the tasks' tables of children
    protocols: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # as stored, by hash
    course_stopped: bool = False

    @property
    def training(self) -> list[ScoredSession]:
        return [each for each in self.sessions if each.purpose == "training"]

    @property
    def unsupervised(self) -> list[ScoredSession]:
        return [each for each in self.sessions if "unsupervised" in each.flags]

    @property
    def phases(self) -> list[tuple[datetime, str | None]]:
        """Each phase, with the start of its first session."""
        return [(next(run).started, phase) for phase, run in groupby(self.sessions, lambda each: each.phase)]

    def sessions_of(self, game: str) -> list[ScoredSession]:
        return [each for each in self.sessions if each.game == game]

    def series_of(self, game: str) -> list[Series]:
        return [each for each in self.series if each.latest.game == game]


def by_protocol(sessions: Iterable[ScoredSession]) -> list[list[ScoredSession]]:
    groups: dict[str, list[ScoredSession]] = {}
    for session in sessions:
        groups.setdefault(session.protocol_hash, []).append(session)
    return list(groups.values())


def period(sessions: Sequence[ScoredSession]) -> str:
    start, end = day_text(sessions[0].started), day_text(sessions[-1].started)
    return f"on {start}" if start == end else f"from {start} to {end}"


def time_played(sessions: Iterable[ScoredSession]) -> str:
    return duration(sum(each.minutes for each in sessions))
