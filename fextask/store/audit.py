"""The log of what was done with children's data. It is append-only."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Row, insert, select

from fextask.errors import StoreError
from fextask.store import schema
from fextask.store.database import Database, new_uuid, next_stamp


def log(db: Database, action: str, child: str | None = None, detail: str = "") -> None:
    """`child` is the random UUID. `detail` must hold nothing typed by a user, so no name and no path."""
    with db.writing() as connection:
        row = {
            "uuid": new_uuid(),
            "at": next_stamp(connection, schema.audit_log),
            "action": action,
            "child": child,
            "detail": detail,
        }
        connection.execute(insert(schema.audit_log), row)


def latest_log(db: Database, count: int) -> Sequence[Row[Any]]:
    with db.reading() as connection:
        return connection.execute(select(schema.audit_log).order_by(schema.audit_log.c.at.desc()).limit(count)).all()


def log_if_possible(db: Database, action: str, child: str | None = None, detail: str = "") -> list[str]:
    """For what only reads the database, and so is allowed on a read-only copy. Returns what the user should be told."""
    try:
        log(db, action, child, detail)
    except StoreError:
        return [f"The database is read-only, locked or on a full disk, so this {action} could not be logged in it."]
    return []
