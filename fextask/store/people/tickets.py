"""The tickets that have been issued. None is ever changed, and each goes when its child is erased."""

from collections.abc import Collection, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from sqlalchemy import insert, select

from fextask.store import schema
from fextask.store.audit import log
from fextask.store.database import Database, next_stamp

_TICKETS = schema.tickets.c


@dataclass(frozen=True)
class StoredTicket:
    uuid: str
    child: str
    secret: str = field(repr=False)
    content: Mapping[str, Any]
    titles: Mapping[str, str]
    plan: str | None
    blind: bool


def insert_ticket(db: Database, ticket: StoredTicket) -> None:
    with db.writing() as connection:
        at = next_stamp(connection, schema.tickets, _TICKETS.child == ticket.child)
        connection.execute(insert(schema.tickets), asdict(ticket) | {"at": at})
        log(db, "ticket", ticket.child)


def select_tickets(db: Database, children: Collection[str] | None = None) -> list[StoredTicket]:
    """Oldest first."""
    query = select(*(column for column in _TICKETS if column is not _TICKETS.at)).order_by(_TICKETS.at, _TICKETS.uuid)
    if children is not None:
        query = query.where(_TICKETS.child.in_(children))
    with db.reading() as connection:
        return [StoredTicket(**row._asdict()) for row in connection.execute(query)]


def newest_tickets(db: Database, children: Collection[str] | None = None) -> dict[str, StoredTicket]:
    """By child."""
    return {each.child: each for each in select_tickets(db, children)}
