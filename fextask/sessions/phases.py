"""Suggest which phase a therapist may want to mark by hand, and from when, going by the sessions that were played."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from fextask.children.phases import Phases, PhaseStart, enter_phase, phases_of
from fextask.play.protocol.base import JUDGED_PURPOSES
from fextask.stats.care_phases import CarePhase
from fextask.store.database import Database
from fextask.store.played.listing import ListedSession, answered_sessions

_ORDER = list(CarePhase)


@dataclass(frozen=True)
class NextMark:
    phase: CarePhase
    starts: dict[CarePhase, date]  # the suggested first day of each phase, since the therapist may choose another


def mark_phase(db: Database, child: str, day: date | None, phase: CarePhase | None) -> None:
    """Without a day, the phase starts on the suggested one. Without a phase, that day's mark is removed."""
    if day is None:
        day = next_mark(db, child).starts[phase] if phase else date.today()
    enter_phase(db, child, day, phase)


def next_mark(db: Database, child: str) -> NextMark:
    """The phase after the latest one or, if there has been none, the baseline."""
    starts = phases_of(db, [child]).get(child, Phases()).starts
    latest = starts[-1] if starts else None
    first_day = latest.day if latest else date.min
    sessions = answered_sessions(db, [child])[child]
    played = [each for each in sessions if not each.excluded and first_day <= each.day <= date.today()]
    later = _ORDER[_ORDER.index(latest.phase) + 1 :] if latest else [CarePhase.BASELINE]
    return NextMark(
        phase=later[0] if later else CarePhase.FOLLOW_UP,
        starts={phase: _suggested_start(phase, played, latest) for phase in CarePhase},
    )


def _suggested_start(phase: CarePhase, played: Sequence[ListedSession], latest: PhaseStart | None) -> date:
    """The day of the phase's first session if that has been played, and otherwise today.

    A mark covers its whole day. So if the child was also measured earlier on that day, as with a last baseline, the
    phase starts on the day after, and that result stays in the phase in which it was taken.
    """
    is_ahead = latest is None or _ORDER.index(phase) > _ORDER.index(latest.phase)
    start = date.today()
    measured_on = set()
    for session in played:
        if is_ahead and _opens(phase, session, latest):
            start = session.day
            break
        if session.purpose in JUDGED_PURPOSES:
            measured_on.add(session.day)
    return start + timedelta(days=1) if start in measured_on else start


def _opens(phase: CarePhase, session: ListedSession, latest: PhaseStart | None) -> bool:
    if phase in (CarePhase.FAMILIARISATION, CarePhase.BASELINE):
        return session.purpose in JUDGED_PURPOSES and (latest is None or session.day > latest.day)
    return phase is CarePhase.TREATMENT and session.purpose == "training"
