"""The parts of a report, as plain text that either format can lay out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Literal

from fextask.reports.wording import counted

_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Literal["text", "finding", "note", "subheading"] = "text"


@dataclass(frozen=True)
class Bullets:
    points: Sequence[str]
    kind: str = "bullets"


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int] = ()  # the columns to align right
    kind: str = "table"


@dataclass(frozen=True)
class Figure:
    svg: str  # the only markup in a document
    alternative: str
    caption: str
    kind: str = "figure"


Block = Paragraph | Bullets | Table | Figure


@dataclass(frozen=True)
class Section:
    heading: str
    blocks: Sequence[Block]


def day_text(day: date, year: bool = True) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}" + (f" {day.year}" if year else "")


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(number, unit) for number, unit in ((hours, "hour"), (rest, "minute")) if number]
    return " ".join(parts) or "under a minute"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def outside_value(value: float) -> str:
    return f"{value:.12g}"
