"""Games that stay on their laptop, because a guest or a child outside the study played too.

The study's lead must still learn that its child played. So a row of enrolment travels in the game's place. It says when
the child played and which protocol, and nothing of the other players or of any answer.
"""

import json
from collections import defaultdict
from collections.abc import Container
from typing import Any
from uuid import NAMESPACE_OID, uuid5

from sqlalchemy import Connection, select

from fextask.play.records import SeatKind
from fextask.store import schema
from fextask.store.database import Row, compact_json, rows_of

FIELD = "kept_back"
_SEATS = schema.seats.c
_SESSIONS = schema.sessions.c
_ROWS = schema.enrolments.c


def stand_ins(connection: Connection, travelling: Container[str], among: Container[str] | None = None) -> list[Row]:
    """The rows of enrolment that stand in for the games which stay behind.

    `travelling` has the children whose records are sent. `among` limits it to these sessions. The same game always
    gives the same row, so sending it twice adds nothing.
    """
    shared = select(_SEATS.session).where(_SEATS.seat > 1, _SEATS.kind.in_([SeatKind.CHILD, SeatKind.GUEST]))
    query = (
        select(
            *_SEATS["session", "seat", "kind", "child", "study"],
            *_SESSIONS["protocol_hash", "started_at"],
            schema.protocols.c.name.label("protocol"),
            schema.PLAYED_AT.label("played_at"),
            schema.LOCAL_DAY.label("day"),
        )
        .select_from(schema.seats.join(schema.sessions).join(schema.protocols))
        .where(_SESSIONS.uuid.in_(shared), _SEATS.kind.in_([SeatKind.CHILD, SeatKind.GUEST]))
    )
    seats = [seat for seat in rows_of(connection, query) if among is None or seat["session"] in among]
    staying = {seat["session"] for seat in seats if seat["child"] not in travelling}
    studies = defaultdict(list)
    for child, study in connection.execute(select(_ROWS.child, _ROWS.study).distinct()):
        studies[child].append(study)
    return [
        _stand_in(seat, study)
        for seat in seats
        if seat["session"] in staying and seat["child"] in travelling
        for study in studies[seat["child"]]
    ]


def _stand_in(seat: Row, study: str) -> Row:
    told = {
        name: seat[name] for name in ("session", "seat", "protocol", "protocol_hash", "started_at", "played_at", "day")
    }
    value = compact_json(told | {"study": study if seat["study"] == study else None})
    row = {"study": study, "child": seat["child"], "at": seat["played_at"], "field": FIELD, "value": value}
    return row | {"uuid": str(uuid5(NAMESPACE_OID, study + value))}


def kept_back_games(connection: Connection, study: str) -> list[dict[str, Any]]:
    """What is known of the study's children's games that are not in this database."""
    query = select(_ROWS.child, _ROWS.value).where(_ROWS.study == study, _ROWS.field == FIELD)
    games = (json.loads(row.value) | {"child": row.child} for row in connection.execute(query.order_by(_ROWS.at)))
    latest = {(game["session"], game["seat"]): game for game in games}
    here = set(connection.scalars(select(_SESSIONS.uuid).where(_SESSIONS.uuid.in_([key[0] for key in latest]))))
    return [game for game in latest.values() if game["session"] not in here]
