"""What the readers of workbooks share: cells as text, hidden rows and merged cells."""

import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from fextask.files.tables.rows import Row, StoredMoment, StoredNumber, check_size, tidy, trimmed


class Merged(NamedTuple):
    lines: range  # counted from 1
    columns: range  # counted from 0


@dataclass
class Layout:
    hidden: set[int] = field(default_factory=set)  # lines
    merged: list[Merged] = field(default_factory=list)


def cell_text(value: object, number_format: str = "") -> str:
    if value is None:
        return ""
    if isinstance(value, datetime):
        return StoredMoment(value.date() if value.time() == time() else value.replace(microsecond=0))
    if isinstance(value, date | time | timedelta):
        return StoredMoment(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return StoredNumber.of(value, number_format)
    return tidy(unicodedata.normalize("NFC", str(value)))


def laid_out(lines: Iterable[list[str]], layout: Layout) -> list[Row]:
    """The rows that hold anything, given every line from the first."""
    filled = {line: cells for line, cells in enumerate(lines, 1) if trimmed(cells)}
    copied = 0
    for area in layout.merged:
        first = filled.get(area.lines[0], [])
        value = first[area.columns[0]] if area.columns[0] < len(first) else ""
        if not value:
            continue
        # Words across several columns are a title or a note, and no value of each column.
        columns = area.columns if isinstance(value, StoredNumber) else area.columns[:1]
        copied += len(area.lines) * columns.stop
        check_size(len(area.lines), copied)
        for line in area.lines:
            cells = filled.setdefault(line, [])
            cells += [""] * (columns.stop - len(cells))
            cells[columns.start : columns.stop] = [value] * len(columns)
    return [Row(line, filled[line], line in layout.hidden) for line in sorted(filled)]
