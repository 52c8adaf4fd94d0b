"""Small helpers for sentences: counts, lists, days and durations."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import TypeVar

T = TypeVar("T")
NO_NORMS = "fextask has no norms of its own and has not been validated with children. These scores diagnose nothing."
SIMULATED = "SIMULATED: made by a model, not by children"


def counted(number: int, one: str, several: str | None = None) -> str:
    """Such as "1 child" and "2 children". Without `several`, the plural ends in s."""
    if number == 1:
        return f"1 {one}"
    return f"{number} {several or one + 's'}"


_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day_text(day: date, year: bool = True) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}" + (f" {day.year}" if year else "")


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(number, unit) for number, unit in ((hours, "hour"), (rest, "minute")) if number]
    return " ".join(parts) or "under a minute"


def listed(words: Iterable[str], joined_by: str = "and") -> str:
    """Such as "a, b and c"."""
    *others, last = words
    return f"{', '.join(others)} {joined_by} {last}" if others else last


def listed_up_to(most: int, names: Sequence[object]) -> str:
    """Such as "a, b and 5 more"."""
    more = [f"{len(names) - most} more"] if len(names) > most else []
    return listed([*map(str, names[:most]), *more])


def protocol_version(name: str, form: object, protocol_hash: str) -> str:
    """`form` is not text if the protocol has none."""
    return name + (f", form {form}" if isinstance(form, str) else "") + f" ({protocol_hash[:8]})"


def flag_names(flags: Iterable[str]) -> str:
    return ", ".join(flag.replace("_", " ") for flag in flags)


def first_and_last(items: Sequence[T]) -> list[T]:
    """A single item is given once."""
    return list(items) if len(items) <= 2 else [items[0], items[-1]]


def age_text(months: float) -> str:
    years, rest = divmod(round(months), 12)
    return f"{years} y {rest} m"
