"""Write Witches' Soup decisions and games as they happen, and read them back."""

from collections.abc import Sequence

import pandas as pd
from sqlalchemy import and_, insert, select, update

from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.recorder import SessionRecorder, rounded, stored_phases
from fextask.store.selection import Selection, plain, seated
from fextask.tasks.soup.records import SoupDecisionRecord, SoupGameRecord
from fextask.tasks.soup.tables import soup_decisions, soup_games

_DECISIONS, _GAMES, _SEATS = soup_decisions.c, soup_games.c, schema.seats.c
_REPLACE_GAME = insert(soup_games).prefix_with("OR REPLACE")


class DecisionRecorder:
    """Every method commits before it returns."""

    def __init__(self, recorder: SessionRecorder) -> None:
        self._recorder = recorder
        self._session = recorder.session

    def add(self, records: Sequence[SoupDecisionRecord], game: SoupGameRecord | None) -> None:
        """The answers to one question, together with the game as it then stands."""
        with self._recorder.writing(active_ms=records[0].decision.active_ms) as connection:
            for record in records:
                row = {"session": self._session, "decision": record.number, "run": self._recorder.run, "spoiled": False}
                row |= {"after_break": record.after_break, "phases": stored_phases(record.phases)}
                row |= vars(record.decision) | rounded({"rt_ms": record.decision.rt_ms})
                connection.execute(insert(soup_decisions), row | record.facts)
            if game:
                self.save_game(game)

    def save_game(self, game: SoupGameRecord) -> None:
        with self._recorder.writing() as connection:
            connection.execute(_REPLACE_GAME, {"session": self._session} | vars(game))

    def spoil(self, decision: int) -> None:
        """Only scoring leaves it out."""
        its_rows = (_DECISIONS.session == self._session, _DECISIONS.decision == decision)
        with self._recorder.writing() as connection:
            connection.execute(update(soup_decisions).where(*its_rows).values(spoiled=True))


def stored_decisions(db: Database, session: str) -> list[Row]:
    query = select(soup_decisions).where(_DECISIONS.session == session).order_by("decision", "seat")
    with db.reading() as connection:
        return rows_of(connection, query)


def decision_frame(db: Database, selection: Selection) -> pd.DataFrame:
    columns = [plain(column) for column in _DECISIONS if column.name not in ("known", "phases")]
    query = seated(selection, schema.children.c.code.label("child"), *columns)
    query = query.join(soup_decisions, and_(_DECISIONS.session == _SEATS.session, _DECISIONS.seat == _SEATS.seat))
    with db.reading() as connection:
        return pd.read_sql(query.order_by(_DECISIONS.decision), connection)


def stored_games(db: Database, selection: Selection) -> list[Row]:
    """Every game in which a selected player had a seat."""
    chosen = seated(selection, schema.sessions.c.uuid).order_by(None).correlate(None)
    query = select(soup_games).join(schema.sessions).where(_GAMES.session.in_(chosen))
    with db.reading() as connection:
        return rows_of(connection, query.order_by(schema.sessions.c.started_at, _GAMES.session, _GAMES.game))
