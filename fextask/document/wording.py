"""Findings as plain sentences."""

import math
from collections.abc import Iterable, Sequence
from datetime import date
from typing import TypeVar

from fextask.stats.change import FEWEST_PAIRS, Change

T = TypeVar("T")
NO_NORMS = "fextask has no norms and has not been validated with children. These scores diagnose nothing."
SIMULATED = "SIMULATED: made by a model, not by children"


def change_sentences(label: str, change: Change, trained: bool) -> list[str]:
    """`label` is the measure's. The verdict comes first, and then what qualifies it."""
    start = "the first session" if change.sessions_before == 1 else f"the mean of {change.sessions_before} baselines"
    verdict = "no more than noise"
    if change.reliable:
        verdict = f"a {'rise' if change.beyond_practice > 0 else 'fall'} larger than noise"
    allowing = ", allowing for practice" if change.retest else ""
    said = [
        f"{label} went from {change.before:.2f} ({start}) to {change.after:.2f}: {verdict}{allowing} "
        f"(the margin is {change.margin:.2f})."
    ]
    if change.retest:
        said.append(
            f"Practice alone gave {change.retest.practice_effect:+.2f}, in "
            f"{change.retest.pairs} pairs of untreated sessions."
        )
    else:
        said.append(
            "That margin is too narrow, since it leaves out good and bad days, and a gain cannot be separated from "
            f"practice. Both need at least {FEWEST_PAIRS} pairs of sessions marked as baseline."
        )
    if not math.isnan(change.nap):
        said.append(
            f"Treatment against baseline: NAP {change.nap:.2f} ({change.nap_low:.2f} to {change.nap_high:.2f}), "
            f"Tau-U {change.tau_u:.2f}."
        )
    if trained:
        said.append("This is performance on the trained task. Only outside outcomes can show whether it helps in life.")
    return said


def counted(number: int, one: str, several: str | None = None) -> str:
    return f"{number} {one if number == 1 else several or f'{one}s'}"


_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")


def day_text(day: date, year: bool = True) -> str:
    return f"{day.day} {_MONTHS[day.month - 1]}" + (f" {day.year}" if year else "")


def duration(minutes: float) -> str:
    hours, rest = divmod(round(minutes), 60)
    parts = [counted(number, unit) for number, unit in ((hours, "hour"), (rest, "minute")) if number]
    return " ".join(parts) or "under a minute"


def listed(words: Iterable[str]) -> str:
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number} times")


def flag_names(flags: Iterable[str]) -> str:
    return ", ".join(flag.replace("_", " ") for flag in flags)


def first_and_last(items: Sequence[T]) -> list[T]:
    """A single item is given once."""
    return list(items) if len(items) <= 2 else [items[0], items[-1]]
