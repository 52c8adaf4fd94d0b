"""List children's sessions with a few facts about each. Unlike the table of sessions, this needs no pandas."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from sqlalchemy import func, select

from fextask.play.records import Status
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.played.chronology import places
from fextask.store.played.sessions import excluded_reason, has_answers


@dataclass(frozen=True)
class ListedSession:
    session: str
    protocol: str
    purpose: str
    day: date  # if its own date cannot be right, that of the session before it
    complete: bool
    excluded: bool  # by hand
    merged_in: bool
    on_a_tablet: bool
    unsupervised: bool


def answered_sessions(db: Database, children: Sequence[str]) -> dict[str, list[ListedSession]]:
    """By child and in the order played, the sessions in which anyone gave an answer."""
    sessions, seats, runs = schema.sessions.c, schema.seats.c, schema.runs.c
    own_runs = select(runs.run).where(runs.session == sessions.uuid)
    query = select(
        *seats["child", "session", "seat"],
        *schema.protocols.c["name", "purpose"],
        schema.LOCAL_DAY.label("day"),
        (sessions.status == Status.COMPLETE).label("complete"),
        excluded_reason().is_not(None).label("excluded"),
        sessions.merged_in,
        own_runs.where(func.json_extract(runs.details, "$.kind").is_not(None)).exists().label("on_a_tablet"),
        own_runs.where(func.json_extract(runs.details, "$.supervised") == 0).exists().label("unsupervised"),
    ).select_from(schema.seats.join(schema.sessions).join(schema.protocols))
    listed: dict[str, list[ListedSession]] = defaultdict(list)
    with db.reading() as connection:
        placed = places(connection, children)
        rows = connection.execute(query.where(seats.child.in_(children), has_answers(connection))).all()
    for row in sorted(rows, key=lambda row: placed[row.session, row.seat].number):
        earlier, day = listed[row.child], date.fromisoformat(row.day)
        if placed[row.session, row.seat].misdated:
            day = earlier[-1].day if earlier else min(day, date.today())
        earlier.append(
            ListedSession(
                session=row.session,
                protocol=row.name,
                purpose=row.purpose,
                day=day,
                complete=row.complete,
                excluded=row.excluded,
                merged_in=row.merged_in,
                on_a_tablet=row.on_a_tablet,
                unsupervised=row.unsupervised,
            )
        )
    return listed
