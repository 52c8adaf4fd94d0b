"""Stored sessions that are made to look as if a tablet had played them."""

from sqlalchemy import update

from fextask.store import schema


def move_to(db, sessions, kind="ipad", supervised=True, device_id="0a1b2c"):
    details = {"kind": kind, "input": "browser", "supervised": supervised}
    runs = update(schema.runs).where(schema.runs.c.session.in_(sessions))
    with db.writing() as connection:
        connection.execute(runs.values(device=f"{kind}-{device_id}", details=details))
