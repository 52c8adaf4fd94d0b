"""Check that what another device says a presenter wrote is what it could have written.

Resuming trusts the stored answers, and compares only the stimuli. Retracing trusts nothing that the rules can decide:
each task goes through the writes in order, beside a new Course.
"""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from fextask.errors import FextaskError
from fextask.play.log import Add, Amend, Change, Row, State
from fextask.play.records import Input

_INPUTS = (*Input, "adult", None)


@dataclass(frozen=True)
class Write:
    """One call of `Log.write`. Its rows have every column, each of the right type."""

    changes: Sequence[Change]
    state: State | None


class Impossible(FextaskError):
    """The message is a clause, such as "trial 3 comes after the end"."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Impossible(otherwise)


def require_values(expected: Mapping[str, Any], row: Row, where: str) -> None:
    for name, value in json.loads(json.dumps(expected)).items():
        require(value == row[name] or _nearly(value, row[name]), f'{where} has another "{name}" than the game gives')


def require_state(expected: State | None, write: Write, where: str) -> None:
    same = _nearly(json.loads(json.dumps(expected)), write.state)
    require(same, f"the state that is carried on from {where} is not the one that the game gives")


def require_answerable(row: Row, where: str) -> None:
    require(row["input"] in _INPUTS, f"{where} was answered with an unknown input")
    times = [value for name, value in row.items() if name.endswith("rt_ms") and value is not None]
    require(all(each >= 0 for each in times), f"{where} was answered before it was asked")


def added_rows(write: Write, tables: Sequence[str], where: str) -> list[Row]:
    """The write must add one row to each of these tables, and do nothing else."""
    added = [change for change in write.changes if isinstance(change, Add)]
    as_expected = len(added) == len(write.changes) and [change.table for change in added] == list(tables)
    require(as_expected, f"{where} is not recorded as the game records it")
    return [change.row for change in added]


def is_amendment(write: Write) -> bool:
    return len(write.changes) == 1 and isinstance(write.changes[0], Amend) and write.state is None


def require_amendment(write: Write, allowed: Sequence[Amend]) -> None:
    require(write.changes[0] in allowed, "something was changed afterwards that the game never changes")


def _nearly(ours: Any, theirs: Any) -> bool:
    """Another machine's logarithms may differ in the last digit, and a browser writes 2.0 as 2."""
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return ours.keys() == theirs.keys() and all(_nearly(ours[key], theirs[key]) for key in ours)
    if isinstance(ours, list) and isinstance(theirs, list):
        return len(ours) == len(theirs) and all(map(_nearly, ours, theirs))
    if type(ours) in (int, float) and type(theirs) in (int, float):
        return math.isclose(ours, theirs, rel_tol=1e-9, abs_tol=1e-12)
    return type(ours) is type(theirs) and bool(ours == theirs)
