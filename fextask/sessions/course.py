"""A suggested ten-week course. It is a design that lets change be judged, not a dose known to help."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd

from fextask.play.records import Status
from fextask.stats.care_phases import CarePhase


@dataclass(frozen=True)
class Week:
    number: int
    title: str
    phase: CarePhase
    protocols: tuple[str, ...]


Weeks = tuple[Week, ...]
ASSESSMENT = "witch-assess"
TRAINING = "witch-coach"
PROBE = "witch-probe"
UNTRAINED = ("sides-assess", "span-assess")  # first given at baseline, since change is judged from there


def _weeks(untrained: tuple[str, ...]) -> Weeks:
    training_week = (TRAINING, TRAINING, TRAINING, PROBE)
    return (
        Week(1, "Familiarisation", CarePhase.FAMILIARISATION, (ASSESSMENT,)),
        Week(2, "Three baselines", CarePhase.BASELINE, (PROBE, PROBE, PROBE, *untrained)),
        *(Week(number, "Training and a probe", CarePhase.TREATMENT, training_week) for number in range(3, 10)),
        Week(10, "Post-test", CarePhase.TREATMENT, (PROBE, *untrained, ASSESSMENT)),
    )


COURSE = _weeks(UNTRAINED)


class Suggestion(NamedTuple):
    week: Week
    protocol: str


def course_for(completed: Sequence[str]) -> Weeks:
    """Once training has begun, it is too late for an untrained task's baseline, so a missed one is left out."""
    if TRAINING not in completed:
        return COURSE
    before_training = completed[: completed.index(TRAINING)]
    return _weeks(tuple(name for name in UNTRAINED if name in before_training))


def next_suggested(completed: Sequence[str]) -> Suggestion | None:
    """The first session of the child's course that these completed protocols, in order of time, do not account for."""
    missing = _missing(course_for(completed), completed)
    return missing[0] if missing else None


def credited(sessions: pd.DataFrame) -> list[str]:
    """The protocols that count towards the course, from one child's sessions in order of time.

    An excluded session is asked for again, but only until the child goes on to the next week. After that it counts
    as given, so excluding the first assessment in week 6 does not send the course back to week 1.
    """
    finished = sessions[(sessions["status"] == Status.COMPLETE) & (sessions["answered"] == 1)]
    is_excluded = finished["excluded_reason"].notna()
    weeks = course_for(finished.loc[~is_excluded, "protocol"].tolist())
    done: list[str] = []
    set_aside: list[str] = []
    for name, excluded in zip(finished["protocol"], is_excluded, strict=True):
        if set_aside and _begins_the_next_week(weeks, done, name):
            for wanted in _wanted_this_week(weeks, done):
                if wanted in set_aside:
                    set_aside.remove(wanted)
                    done.append(wanted)
        if excluded:
            set_aside.append(name)
        else:
            done.append(name)
    return done


def _begins_the_next_week(weeks: Weeks, done: Sequence[str], name: str) -> bool:
    missing = _missing(weeks, done)
    if not missing or name in _wanted_this_week(weeks, done):
        return False
    return any(name in week.protocols for week in weeks if week.number == missing[0].week.number + 1)


def _wanted_this_week(weeks: Weeks, done: Sequence[str]) -> list[str]:
    missing = _missing(weeks, done)
    return [each.protocol for each in missing if each.week == missing[0].week]


def _missing(weeks: Weeks, completed: Sequence[str]) -> list[Suggestion]:
    """The sessions of the course that are still to be given."""
    unused = Counter(completed)
    if ASSESSMENT in unused:
        unused[ASSESSMENT] = 1 + _closing_assessments(completed)
    missing = []
    for week in weeks:
        for name in week.protocols:
            if unused[name]:
                unused[name] -= 1
            else:
                missing.append(Suggestion(week, name))
    return missing


def _closing_assessments(completed: Sequence[str]) -> int:
    """Those since the latest training. One that was repeated before training ended does not close the course."""
    since_training = 0
    for name in completed[1:]:
        if name == TRAINING:
            since_training = 0
        elif name == ASSESSMENT:
            since_training += 1
    return since_training
