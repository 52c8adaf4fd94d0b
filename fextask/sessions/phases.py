"""Suggest which phase of a child's care to mark next, and from when, going by the sessions that they have played."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import NamedTuple

import pandas as pd

from fextask.children.phase_marks import phase_marks
from fextask.children.phases import enter_phase
from fextask.results.loading import load_sessions
from fextask.results.over_time import JUDGED_PURPOSES, counting
from fextask.sessions.course import ASSESSMENT, credited, next_suggested
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.played.selection import Selection

_ORDER = list(CarePhase)
Marks = Sequence[tuple[str, str]]  # the day and the phase, earliest first


@dataclass(frozen=True)
class NextMark:
    phase: CarePhase
    starts: dict[CarePhase, date]  # the suggested first day of each phase, since the therapist may choose another


class _Played(NamedTuple):
    day: date
    protocol: str
    purpose: str


def mark_phase(db: Database, child: str, day: date | None, phase: CarePhase | None) -> None:
    """Without a day, the phase starts on the suggested one. Without a phase, that day's mark is removed."""
    if day is None:
        day = next_mark(db, child).starts[phase] if phase else date.today()
    enter_phase(db, child, day, phase)


def is_still_to_mark(phase: CarePhase, marks: Marks) -> bool:
    """Whether it comes after the phase that was marked last."""
    return not marks or _ORDER.index(phase) > _ORDER.index(CarePhase(marks[-1][1]))


def next_mark(db: Database, child: str) -> NextMark:
    """The phase that the suggested course has reached or, once that is marked, the one after the latest mark."""
    sessions = load_sessions(db, Selection([child]))
    marks = phase_marks(db, [child]).get(child, [])
    due = next_suggested(credited(sessions))
    reached = due.week.phase if due else CarePhase.TREATMENT
    ahead = [phase for phase in _ORDER[_ORDER.index(reached) :] if is_still_to_mark(phase, marks)]
    played = _since_the_latest_mark(sessions, marks)
    return NextMark(
        phase=ahead[0] if ahead else CarePhase.FOLLOW_UP,
        starts={phase: _suggested_start(phase, played, marks) for phase in CarePhase},
    )


def _since_the_latest_mark(sessions: pd.DataFrame, marks: Marks) -> list[_Played]:
    first_day = date.fromisoformat(marks[-1][0]) if marks else date.min
    today = date.today()
    rows = counting(sessions).query("clock_suspect == 0").to_dict("records")
    played = [_Played(date.fromisoformat(row["played"][:10]), row["protocol"], row["purpose"]) for row in rows]
    return [each for each in played if first_day <= each.day <= today]


def _suggested_start(phase: CarePhase, played: Sequence[_Played], marks: Marks) -> date:
    """The day of the phase's first session if that has been played, and otherwise today.

    A mark covers its whole day. So if the child was also measured earlier on that day, as with a last baseline, the
    phase starts on the day after, and that result stays in the phase in which it was taken.
    """
    start = date.today()
    measured_on = set()
    for session in played:
        if is_still_to_mark(phase, marks) and _opens(phase, session):
            start = session.day
            break
        if session.purpose in JUDGED_PURPOSES:
            measured_on.add(session.day)
    return start + timedelta(days=1) if start in measured_on else start


def _opens(phase: CarePhase, session: _Played) -> bool:
    if phase is CarePhase.FAMILIARISATION:
        return session.purpose in JUDGED_PURPOSES
    if phase is CarePhase.BASELINE:
        return session.purpose in JUDGED_PURPOSES and session.protocol != ASSESSMENT
    return phase is CarePhase.TREATMENT and session.purpose == "training"
