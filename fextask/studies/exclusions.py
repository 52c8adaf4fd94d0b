"""Which sessions a study's rules leave out."""

from collections.abc import Iterable
from dataclasses import replace

import pandas as pd

from fextask.play.records import SeatKey
from fextask.results.scoring import read_frames, score
from fextask.results.session_table import session_frame
from fextask.store.database import Database
from fextask.store.played.selection import Selection, studies_among
from fextask.studies.plan.stored import Study, study_by_uuid
from fextask.studies.queries import GivenSession, given_sessions
from fextask.studies.scoring_method import planned_method

BATCH_SESSIONS = 1000
BY_RULE = "study rule: "


def ruled_out(db: Database, selection: Selection) -> dict[SeatKey, str]:
    """Why the studies' rules exclude sessions of the selected children.

    All of a child's visits are looked at, so that a filter by day or by protocol cannot change the answer.
    """
    reasons: dict[SeatKey, str] = {}
    for study, children in studies_among(db, selection).items():
        given = given_sessions(db, study, children[0] if len(children) == 1 else None)
        theirs = (each for child in children for each in given[child])
        reasons |= ruled_out_among(db, study_by_uuid(db, study), theirs)
    return reasons


def ruled_out_among(db: Database, study: Study, given: Iterable[GivenSession]) -> dict[SeatKey, str]:
    """Why the study's rules exclude some of these sessions. `given` has whole visits, each in order of time.

    Flagged sessions go first. Of the rest, one counts for each child, visit and protocol: the earliest complete one or,
    failing that, the earliest.
    """
    sessions = [each for each in given if each.study == study.uuid and each.visit and not each.excluded]
    reasons = _flagged(db, study, sessions)
    filled = set()
    for each in sorted(sessions, key=lambda each: not each.complete):
        if (each.session, each.seat) in reasons:
            continue
        slot = (each.child, each.visit, each.protocol)
        if slot in filled:
            reasons[each.session, each.seat] = f"{BY_RULE}another session counts for this visit"
        filled.add(slot)
    return reasons


def _flagged(db: Database, study: Study, given: list[GivenSession]) -> dict[SeatKey, str]:
    rules = study.plan.analysis.exclude
    if not rules:
        return {}
    reasons = {}
    method = replace(planned_method(study), errors=False)
    for start in range(0, len(given), BATCH_SESSIONS):
        batch = Selection(sessions=[each.session for each in given[start : start + BATCH_SESSIONS]], study=study.uuid)
        with db.reading():
            sessions = session_frame(db, batch)
            frames = read_frames(db, batch, sessions)
        flags = score(sessions, frames, method)[["session", "seat", "flag"]].drop_duplicates()
        for session, seat, raised in flags.itertuples(index=False):
            if broken := [flag for flag in rules if flag in raised.split()]:
                reasons[session, seat] = BY_RULE + " ".join(broken)
    return reasons


def with_reasons(sessions: pd.DataFrame, reasons: dict[SeatKey, str]) -> pd.DataFrame:
    if not reasons:
        return sessions
    rows = sessions[["session", "seat", "excluded_reason"]].itertuples(index=False)
    return sessions.assign(excluded_reason=[reasons.get((session, seat), own) for session, seat, own in rows])
