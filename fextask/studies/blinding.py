"""Assessor's mode, in which this laptop shows no arm, training history or score."""

from fextask.errors import FextaskError
from fextask.store.audit import log
from fextask.store.database import Database
from fextask.store.laptop import ASSESSOR, in_assessor_mode, set_laptop_value


def set_assessor_mode(db: Database, on: bool, passphrase_hash: str = "") -> None:
    with db.writing():
        if on != in_assessor_mode(db):
            set_laptop_value(db, ASSESSOR, passphrase_hash if on else None)
            log(db, "assessor's mode", detail="on" if on else "off")


def require_unblinded(db: Database) -> None:
    if in_assessor_mode(db):
        raise FextaskError(
            "This laptop is in assessor's mode, which hides arms, training and scores.",
            command="The study's lead can end it with: fextask study assessor off",
        )
