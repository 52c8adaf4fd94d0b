"""A suggested ten-week course. It is a design that lets change be judged, not a dose known to help."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from fextask.records import CarePhase


@dataclass(frozen=True)
class Week:
    number: int
    title: str
    phase: CarePhase
    protocols: tuple[str, ...]


Weeks = tuple[Week, ...]
ASSESSMENT, TRAINING, PROBE = "witch-assess", "witch-coach", "witch-probe"


def _weeks(training: str, probe: str, closing: tuple[str, ...]) -> Weeks:
    return (
        Week(1, "Familiarisation", CarePhase.FAMILIARISATION, (ASSESSMENT,)),
        Week(2, "Three baselines", CarePhase.BASELINE, (probe,) * 3),
        *(Week(n, "Training and a probe", CarePhase.TREATMENT, (training,) * 3 + (probe,)) for n in range(3, 10)),
        Week(10, "Post-test", CarePhase.TREATMENT, (probe, *closing)),
    )


# The second is kept so that a child who has begun it can finish it.
COURSES = (_weeks(TRAINING, PROBE, (ASSESSMENT,)), _weeks("witch-train", "witch-brief", ()))


class Suggestion(NamedTuple):
    week: Week
    protocol: str


def course_for(completed: Iterable[str]) -> Weeks:
    """The one that accounts for the most of these completed protocols. Both begin with the assessment."""
    done = Counter(name for name in completed if name != ASSESSMENT)
    return max(COURSES, key=lambda weeks: (done & Counter(name for week in weeks for name in week.protocols)).total())


def next_suggested(completed: Sequence[str]) -> Suggestion | None:
    """The first session of the child's course that these completed protocols, in order of time, do not account for."""
    left = Counter(completed)
    if ASSESSMENT in left:  # one that was repeated before training ended is not the closing one
        left[ASSESSMENT] = 1 + list(takewhile(lambda name: name != TRAINING, reversed(completed[1:]))).count(ASSESSMENT)
    for week in course_for(completed):
        for name in week.protocols:
            if not left[name]:
                return Suggestion(week, name)
            left[name] -= 1
    return None
