"""Read out all that is held on one child."""

from typing import Any

from sqlalchemy import Select, or_, select

from fextask.play.records import SeatKind
from fextask.store import schema
from fextask.store.database import Database, Row, rows_of
from fextask.store.ownership import task_tables
from fextask.store.people.shared_games import only_seat

_SEATS = schema.seats.c


def whole_record(db: Database, child: str) -> dict[str, list[Row]]:
    """Every stored row about a child, by table, with no other player's answers and no ticket's secret key."""
    with db.reading() as connection:
        record = {name: rows_of(connection, query) for name, query in _queries(child).items()}
        tables = task_tables(connection)
        record |= {table.name: [] for table in tables}
        for seat in record["seats"]:
            session = seat["session"]
            another_child = or_(_SEATS.child != child, _SEATS.kind == SeatKind.ERASED)
            shared = connection.scalar(select(_SEATS.seat).where(_SEATS.session == session, another_child)) is not None
            played = {table: rows_of(connection, select(table).where(table.c.session == session)) for table in tables}
            for table, rows in only_seat(played, seat["seat"], shared).items():
                record[table.name] += rows
    return record


def _queries(child: str) -> dict[str, Select[Any]]:
    """For the tables that all tasks share."""
    sessions = select(schema.sessions).where(
        schema.sessions.c.uuid.in_(select(_SEATS.session).where(_SEATS.child == child))
    )
    used = sessions.with_only_columns(schema.sessions.c.protocol_hash)
    queries = {
        "children": select(schema.children).where(schema.children.c.uuid == child),
        "sessions": sessions,
        "protocols": select(schema.protocols).where(schema.protocols.c.hash.in_(used)),
    }
    for name, table in schema.metadata.tables.items():
        if "child" in table.c:
            shown = [column for column in table.c if column is not schema.tickets.c.secret]
            queries[name] = select(*shown).where(table.c.child == child)
        elif "session" in table.c:
            own = select(_SEATS.seat).where(_SEATS.child == child, _SEATS.session == table.c.session)
            if "seat" in table.c:
                own = own.where(_SEATS.seat == table.c.seat)
            queries[name] = select(table).where(own.exists())
    return queries
