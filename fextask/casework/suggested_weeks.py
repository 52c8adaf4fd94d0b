"""A suggested ten-week course. It is a design that lets change be judged, not a dose known to help."""

from collections import Counter
from collections.abc import Sequence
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
UNTRAINED = ("sides-assess", "span-assess")  # first given at baseline, since familiarisation decides no verdict


def _weeks(training: str, probe: str, closing: tuple[str, ...], untrained: tuple[str, ...] = ()) -> Weeks:
    return (
        Week(1, "Familiarisation", CarePhase.FAMILIARISATION, (ASSESSMENT,)),
        Week(2, "Three baselines", CarePhase.BASELINE, (probe,) * 3 + untrained),
        *(Week(n, "Training and a probe", CarePhase.TREATMENT, (training,) * 3 + (probe,)) for n in range(3, 10)),
        Week(10, "Post-test", CarePhase.TREATMENT, (probe, *untrained, *closing)),
    )


# The second is kept so that a child who has begun it can finish it.
COURSES = (_weeks(TRAINING, PROBE, (ASSESSMENT,), UNTRAINED), _weeks("witch-train", "witch-brief", ()))


class Suggestion(NamedTuple):
    week: Week
    protocol: str


def course_for(completed: Sequence[str]) -> Weeks:
    """The one that accounts for the most of these completed protocols. Both begin with the assessment."""
    done = Counter(name for name in completed if name != ASSESSMENT)
    best = max(COURSES, key=lambda weeks: (done & Counter(name for week in weeks for name in week.protocols)).total())
    if best is not COURSES[0] or TRAINING not in completed:
        return best
    # Once training has begun, it is too late for an untrained task's baseline.
    before = completed[: completed.index(TRAINING)]
    return _weeks(TRAINING, PROBE, (ASSESSMENT,), tuple(name for name in UNTRAINED if name in before))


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
