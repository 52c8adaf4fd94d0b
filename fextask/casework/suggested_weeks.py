"""A suggested ten-week course. It is a design that lets change be judged, not a dose known to help."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from fextask.records import CarePhase


@dataclass(frozen=True)
class Week:
    number: int
    title: str
    phase: CarePhase
    protocols: tuple[str, ...]


SUGGESTED_WEEKS = (
    Week(1, "Familiarisation", CarePhase.FAMILIARISATION, ("witch-assess",)),
    Week(2, "Three baselines", CarePhase.BASELINE, ("witch-brief",) * 3),
    *(
        Week(n, "Training and a probe", CarePhase.TREATMENT, ("witch-train",) * 3 + ("witch-brief",))
        for n in range(3, 10)
    ),
    Week(10, "Post-test", CarePhase.TREATMENT, ("witch-brief",)),
)


class Suggestion(NamedTuple):
    week: Week
    protocol: str


def next_suggested(completed: Iterable[str]) -> Suggestion | None:
    """The first suggested session that these completed protocols do not account for."""
    left = Counter(completed)
    for week in SUGGESTED_WEEKS:
        for name in week.protocols:
            if not left[name]:
                return Suggestion(week, name)
            left[name] -= 1
    return None
