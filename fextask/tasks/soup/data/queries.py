"""Read Witches' Soup decisions and games for scoring and export."""

import pandas as pd
from sqlalchemy import and_, select

from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.played.selection import Selection, select_seats, yes_no_as_int
from fextask.tasks.soup.data.tables import soup_decisions, soup_games

_DECISIONS, _GAMES, _SEATS = soup_decisions.c, soup_games.c, schema.seats.c


def decision_frame(db: Database, selection: Selection) -> pd.DataFrame:
    columns = [yes_no_as_int(column) for column in _DECISIONS if column.name not in ("known", "phases")]
    query = select_seats(selection, schema.children.c.code.label("child"), *columns)
    query = query.join(soup_decisions, and_(_DECISIONS.session == _SEATS.session, _DECISIONS.seat == _SEATS.seat))
    with db.reading() as connection:
        return pd.read_sql(query.order_by(_DECISIONS.decision), connection)


def stored_games(db: Database, selection: Selection) -> list[Row]:
    """Every game in which a selected player had a seat, in the order of each session's play."""
    chosen = select_seats(selection, schema.sessions.c.uuid).order_by(None).correlate(None)
    query = (
        select(soup_games, *schema.sessions.c["seed", "protocol_hash"])
        .join(schema.sessions)
        .where(_GAMES.session.in_(chosen))
    )
    with db.reading() as connection:
        return rows_of(connection, query.order_by(schema.sessions.c.started_at, _GAMES.session, _GAMES.game))
