"""The parts of a report, as plain text that any format can lay out."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Paragraph:
    text: str
    kind: Literal["text", "finding", "note", "subheading"] = "text"


@dataclass(frozen=True)
class Bullets:
    points: Sequence[str]
    kind: str = "bullets"


@dataclass(frozen=True)
class TextTable:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    numbers: Sequence[int] = ()  # the columns to align right
    kind: str = "table"


@dataclass(frozen=True)
class Chart:
    svg: str  # the only markup in a document
    alternative: str
    caption: str
    kind: str = "figure"


Part = Paragraph | Bullets | TextTable | Chart


@dataclass(frozen=True)
class Chapter:
    heading: str  # empty for an opening that needs none
    parts: Sequence[Part]
