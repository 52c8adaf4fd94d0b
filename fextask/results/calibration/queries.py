"""Saved calibrations."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import insert, select

from fextask.store import schema
from fextask.store.database import Database, new_uuid, utc_text


def insert_calibration(db: Database, name: str, settings: Mapping[str, Any]) -> None:
    with db.writing() as connection:
        connection.execute(
            insert(schema.calibrations), {"uuid": new_uuid(), "name": name, "at": utc_text(), "settings": settings}
        )


def saved_calibrations(db: Database) -> dict[str, Mapping[str, Any]]:
    """Two laptops may have given one name to different weights. The earlier keeps it."""
    rows = schema.calibrations.c
    saved: dict[str, Mapping[str, Any]] = {}
    with db.reading() as connection:
        for row in connection.execute(select(schema.calibrations).order_by(rows.at, rows.uuid)):
            if saved.setdefault(row.name, row.settings) != row.settings:
                saved[f"{row.name}#{row.uuid[:8]}"] = row.settings
    return saved
