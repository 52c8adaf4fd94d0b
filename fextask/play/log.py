"""What a presenter writes down: changes to its task's tables, as plain data.

Rows have no `session` and no `run`. Whoever keeps the log knows both.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from fextask.play.records import Phase, Press

Row = Mapping[str, Any]  # by the name of the column
StoredRows = Mapping[str, Sequence[Row]]  # one session's, by the name of the table, in the order of its key
State = Mapping[str, Any]  # what a child carries from one session of a protocol to the next


@dataclass(frozen=True)
class Add:
    table: str
    row: Row


@dataclass(frozen=True)
class Replace:
    """Add a row, in place of any that has the same key."""

    table: str
    row: Row


@dataclass(frozen=True)
class Amend:
    """Set `values` in each of the session's rows that matches `where`."""

    table: str
    where: Row
    values: Row


Change = Add | Replace | Amend


class Log(Protocol):
    def write(self, *changes: Change, active_ms: float | None = None, state: State | None = None) -> None:
        """Keep all of this or none, and return only once it is safe. What is None stays as it was."""


def rounded(row: Row) -> dict[str, Any]:
    """Times to the microsecond; further digits would only be noise."""
    return {name: round(value, 3) if isinstance(value, float) else value for name, value in row.items()}


def stored_phases(phases: Sequence[Phase]) -> list[dict[str, Any]]:
    """For a table's column `phases`."""
    return [_plain(phase) | {"presses": [_plain(press) for press in phase.presses]} for phase in phases]


def _plain(record: Phase | Press) -> dict[str, Any]:
    values = {name: getattr(record, name) for name in record.__slots__}
    return rounded({name: value for name, value in values.items() if value is not None})
