"""Make one child of two records."""

from sqlalchemy import insert, select

from fextask.errors import StoreError
from fextask.store import schema
from fextask.store.audit import log
from fextask.store.database import Database
from fextask.store.people.ages import settle_ages
from fextask.store.people.children import Child, edit_child
from fextask.store.people.identity import apply_links
from fextask.store.played.sessions import require_no_session

_SEATS = schema.seats.c


def link(db: Database, first: Child, second: Child) -> str:
    """The child keeps the first record's ID. Returns their UUID."""
    require_no_session(db.path, "link")
    kept, other = sorted([first.uuid, second.uuid])
    with db.writing() as connection:
        of_other = select(_SEATS.session).where(_SEATS.child == other)
        if connection.scalar(select(_SEATS.session).where(_SEATS.child == kept, _SEATS.session.in_(of_other))):
            raise StoreError("These two have played in one game, so they are two children. Give each their own ID.")
        connection.execute(insert(schema.links), {"one": kept, "other": other})
        apply_links(connection)
        settle_ages(connection, kept)
        edit_child(db, kept, {"code": first.shared_code or first.code})
        log(db, "link", kept, other)
    return kept
