"""The rows of a tablet's journal: check them against the task's tables, and work out what they come to."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field, TypeAdapter, ValidationError

from fextask.play.log import Add, Amend, Change, Replace
from fextask.play.retracing import Impossible, require
from fextask.stages.browser.journal import RowChange
from fextask.stages.browser.ticket import Part
from fextask.store.database import Row
from fextask.store.played.collected import Column

Columns = Mapping[str, Mapping[str, Column]]  # by table and name
LONGEST_TEXT = 1000
LARGEST_NUMBER = 10**13  # of milliseconds, three centuries
_ADDED_HERE = ("session", "run")
_Number = Annotated[float, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
_Word = Annotated[str, Field(max_length=100, pattern=r"^[^\x00]*$")]


class _Press(Part):
    at_ms: _Number
    key: _Word = ""
    x: _Number = 0
    y: _Number = 0
    target: _Word = ""
    seat: Annotated[int, Field(ge=1, le=100)] = 1
    touch: bool = False


class _Phase(Part):
    name: _Word
    onset_ms: _Number
    planned_ms: _Number = 0
    presses: list[_Press]


_PHASES = TypeAdapter(list[_Phase])


def checked_change(change: RowChange, columns: Columns) -> Change:
    """A row comes back with every column, apart from `session` and `run`."""
    require(change.table in columns, f"it writes to an unknown table, {_quoted(change.table)}")
    own = columns[change.table]
    for name, value in (*change.values.items(), *change.where.items()):
        if name not in own or name in _ADDED_HERE:
            raise Impossible(f"it has an unknown column, {_quoted(name)}")
        if not _fits(name, value, own[name]):
            raise Impossible(f'it has a "{name}" of the wrong kind')
    if change.how == "amend":
        return Amend(change.table, change.where, change.values)
    row = {name: change.values.get(name) for name in own if name not in _ADDED_HERE}
    for name, value in row.items():
        if value is None and own[name].required:
            raise Impossible(f'a row of it has no "{name}"')
    return Replace(change.table, row) if change.how == "replace" else Add(change.table, row)


def _fits(name: str, value: Any, column: Column) -> bool:
    if value is None:
        return not column.required
    if name == "phases":
        try:
            _PHASES.validate_python(value, strict=True)
        except ValidationError:
            return False
        return True
    if column.kind is float:
        return type(value) in (int, float) and abs(value) <= LARGEST_NUMBER  # which NaN is not
    if column.kind is int:
        return type(value) is int and abs(value) < 2**31
    if column.kind is str:
        return type(value) is str and len(value) <= LONGEST_TEXT and "\0" not in value
    return column.kind is None or type(value) is column.kind  # the rules decide all other JSON


def _quoted(text: str) -> str:
    return json.dumps(text[:40])


def final_rows(changes: Sequence[tuple[int, Change]], columns: Columns) -> dict[str, list[Row]]:
    """By table. Each change comes with the number of its run."""
    tables: dict[str, dict[tuple[Any, ...], Row]] = defaultdict(dict)
    for run, change in changes:
        rows, own = tables[change.table], columns[change.table]
        if isinstance(change, Amend):
            # Presenters amend only their latest row.
            matching = (row for row in reversed(rows.values()) if change.where.items() <= row.items())
            row = next(matching, None)
            if row is None:
                raise Impossible("it changes a trial that is not there")
            row.update(change.values)
        else:
            key = tuple(value for name, value in change.row.items() if own[name].in_key)
            rows[key] = {**change.row, "run": run} if "run" in own else dict(change.row)
    return {table: list(rows.values()) for table, rows in tables.items()}
