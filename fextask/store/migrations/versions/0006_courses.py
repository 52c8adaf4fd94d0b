"""Give each child who is part of the way through the ten-week course the rest of it, as a course of their own.

Until now that course was suggested to every child outside a study, and was not stored.
"""

import json
from collections import Counter, defaultdict
from datetime import date, datetime, timedelta
from typing import Any
from uuid import UUID, uuid5

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

_ASSESSMENT, _PROBE, _TRAINING = "witch-assess", "witch-probe", "witch-coach"
_UNTRAINED = ("sides-assess", "span-assess")
_WEEKS = (
    ("familiarisation", (_ASSESSMENT,)),
    ("baseline", (_PROBE, _PROBE, _PROBE, *_UNTRAINED)),
    *[("treatment", (_TRAINING, _TRAINING, _TRAINING, _PROBE))] * 7,
    ("treatment", (_PROBE, *_UNTRAINED, _ASSESSMENT)),
)
_REST_DAYS = 2
_NAMESPACE = UUID("5d0c9f0e-6f0b-4b53-9a55-0c7f3b1d2e06")
_SESSIONS = """
    SELECT child, session, previous, name, status, started_at, coalesce(played_at, started_at) AS played,
        utc_offset_minutes, (
            SELECT reason FROM exclusions WHERE exclusions.session = seats.session AND exclusions.seat = seats.seat
            ORDER BY at DESC, exclusions.uuid DESC LIMIT 1
        ) AS excluded
    FROM seats JOIN sessions ON sessions.uuid = session JOIN protocols ON hash = protocol_hash
    WHERE child IS NOT NULL AND child NOT IN (SELECT child FROM enrolments)
"""


def upgrade() -> None:
    connection = op.get_bind()
    by_child = defaultdict(list)
    for row in connection.execute(sa.text(_SESSIONS)):
        by_child[row.child].append(row)
    marked = set(connection.scalars(sa.text("SELECT child FROM child_edits WHERE field LIKE 'phase%'")))
    registered = {row.uuid: row.created_at for row in connection.execute(sa.text("SELECT * FROM children"))}
    for child, rows in by_child.items():
        sessions = [row for row in _in_order(rows) if row.status == "complete"]
        given = _given(sessions)
        # The course gives phases only where the therapist had begun to mark them. Otherwise the next baseline
        # would be the first to be marked, and the earlier ones would drop out of the verdict.
        visits = _still_to_give(given, with_phases=child in marked)
        if given and visits:
            term = json.dumps(_term(visits, sessions[-1], trained=_TRAINING in given))
            # Two copies of one record make the same row. Of two that differ, the one that knew more stands in a merge,
            # and any course that the therapist gives stands over both.
            at = datetime.fromisoformat(registered[child]) + timedelta(microseconds=len(sessions))
            connection.execute(
                sa.text("INSERT INTO child_edits VALUES (:uuid, :child, :at, 'course', :term)"),
                {
                    "uuid": str(uuid5(_NAMESPACE, child + term)),
                    "child": child,
                    "at": at.isoformat(timespec="microseconds"),
                    "term": term,
                },
            )


def _in_order(rows: list[Any]) -> list[Any]:
    """By the clock, but never before the session that each names as the one before it."""
    by_session = {row.session: row for row in rows}

    def place(row: Any) -> tuple[str, int, str]:
        moment, earlier, seen = row.played, row, {row.session}
        while earlier.previous in by_session and earlier.previous not in seen:
            earlier = by_session[earlier.previous]
            seen.add(earlier.session)
            moment = max(moment, earlier.started_at)
        return moment, len(seen), row.session

    return sorted(rows, key=place)


def _given(sessions: list[Any]) -> list[str]:
    """The course's protocols, in order. An excluded session counts once the child has gone on without repeating it."""
    own = [row for row in sessions if row.name in (_ASSESSMENT, _PROBE, _TRAINING, *_UNTRAINED)]
    given = []
    for place, row in enumerate(own):
        later = [each.name for each in own[place + 1 :]]
        went_on = _TRAINING in later or (row.name == _ASSESSMENT and _PROBE in later)
        if row.excluded is None or went_on:
            given.append(row.name)
    return given


def _still_to_give(given: list[str], with_phases: bool) -> list[dict[str, Any]]:
    """A visit for each session."""
    unused, left_out = Counter(given), set()
    if _TRAINING in given:
        left_out = set(_UNTRAINED) - set(given[: given.index(_TRAINING)])
        since_training = given[::-1][: given[::-1].index(_TRAINING)]
        unused[_ASSESSMENT] = 1 + since_training.count(_ASSESSMENT)
    else:
        unused[_ASSESSMENT] = min(unused[_ASSESSMENT], 1)
    visits = []
    for week, (phase, protocols) in enumerate(_WEEKS, 1):
        for number, name in enumerate(protocols, 1):
            if unused[name]:
                unused[name] -= 1
            elif name not in left_out:
                visit = {"name": f"week {week}, session {number}", "protocols": [name], "every_days": _REST_DAYS}
                visits.append(visit | {"phase": phase if with_phases else None})
    return visits


def _term(visits: list[dict[str, Any]], latest: Any, trained: bool) -> dict[str, Any]:
    day: date = (datetime.fromisoformat(latest.played) + timedelta(minutes=latest.utc_offset_minutes)).date()
    return {
        "course": {"name": "ten-weeks", "title": "The rest of the ten-week course", "visit": visits},
        "training": [] if trained else [_TRAINING],  # or a child who has trained would skip to the next training
        "untrained": list(_UNTRAINED),
        "since": latest.session,
        "given_on": day.isoformat(),
        "starts": (day + timedelta(_REST_DAYS)).isoformat(),
    }
