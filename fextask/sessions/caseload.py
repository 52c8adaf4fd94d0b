"""Which children need a therapist's attention, and for what."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import pandas as pd

from fextask.children.consent import missing_scopes
from fextask.document.names import protocol_name
from fextask.play.records import Scope, Status
from fextask.results.session_table import session_frame
from fextask.sessions.course import credited, next_suggested
from fextask.stats.device_kinds import LAPTOP
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.store.played.sessions import latest_unfinished
from fextask.studies.plan.stored import all_studies
from fextask.studies.queries import select_enrolments
from fextask.studies.schedule import coming_up, due

REST_DAYS = 2  # after a session, before the suggested course counts its next as due


@dataclass(frozen=True)
class Attention:
    last_played: str | None  # the day
    next_up: str | None
    due: bool
    unfinished: bool
    consent_missing: bool


def unfinished(sessions: pd.DataFrame) -> pd.DataFrame:
    """Of one child's sessions, those that were stopped part-way, and have been neither given again nor excluded.

    One that was stopped on a tablet does not count, since only that tablet can resume it.
    """
    left_on_a_tablet = (sessions["device_kind"] != LAPTOP) & (sessions["status"] != Status.COMPLETE)
    latest = sessions[(sessions["answered"] == 1) & ~left_on_a_tablet].drop_duplicates("protocol", keep="last")
    return latest[(latest["status"] != Status.COMPLETE) & latest["excluded_reason"].isna()]


def would_resume(db: Database, session: str, protocol: str, players: Sequence[Child]) -> bool:
    """Whether `--resume` would take this session. It takes the latest unfinished one of a protocol and its players."""
    latest = latest_unfinished(db, protocol, [each.uuid for each in players])
    return latest is not None and latest.uuid == session and not latest.simulated


def attention(db: Database, children: Sequence[Child], today: date) -> dict[str, Attention]:
    """By child."""
    sessions = session_frame(db, Selection([child.uuid for child in children])) if children else pd.DataFrame()
    return {child.uuid: _attention(db, child, sessions[sessions["child"] == child.code], today) for child in children}


def _attention(db: Database, child: Child, sessions: pd.DataFrame, today: date) -> Attention:
    consent_missing = not child.simulated and bool(missing_scopes(db, child, [Scope.TASKS]))
    answered = sessions[sessions["answered"] == 1]  # a start by mistake must not hide a child who is due
    last_played = answered["played"].max()[:10] if len(answered) else None
    next_up: str | None = None
    is_due = False
    if not (child.archived or consent_missing):
        next_up, is_due = _next_visit(db, child, today) or _next_in_course(sessions, last_played, today)
    return Attention(last_played, next_up, is_due, not unfinished(sessions).empty, consent_missing)


def _next_visit(db: Database, child: Child, today: date) -> tuple[str | None, bool] | None:
    """What comes next, in words, and whether it is due. None for a child who is in no study."""
    enrolled = {each.study for each in select_enrolments(db, child=child.uuid) if not each.left}
    studies = [study for study in all_studies(db) if study.uuid in enrolled] if enrolled else []
    for study in studies:
        if now := due(db, study, today, child=child.uuid):
            return f"Study visit {now[0].visit.name}", True
        if later := coming_up(db, study, today, child=child.uuid):
            return f"Study visit {later[0].visit.name}, from {later[0].opens}", False
    return (None, False) if studies else None


def _next_in_course(sessions: pd.DataFrame, last_played: str | None, today: date) -> tuple[str | None, bool]:
    suggested = next_suggested(credited(sessions))
    if suggested is None:
        return None, False
    rested = last_played is None or (today - date.fromisoformat(last_played)).days >= REST_DAYS
    return protocol_name(suggested.protocol), rested
