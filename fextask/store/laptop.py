"""What holds for this copy of the database alone."""

from sqlalchemy import delete, insert, select

from fextask.store import schema
from fextask.store.database import Database

ASSESSOR = "assessor"  # the hash of the passphrase that ends assessor's mode, or empty if only a command does
SERVER = "server"  # without its password
PLAYER = "player"  # the address from which tablets fetch it
SCREEN = "screen"  # the number of the one on which the console starts sessions
INSTITUTION = "institution"  # its details for the ethics forms, as JSON
PRINTED_FORMS = "printed forms"  # the versions of the families' sheets, as JSON
AS_RESTORED = "as restored"  # a digest of the records just after the latest restore
_ROWS = schema.laptop.c


def laptop_value(db: Database, key: str) -> str | None:
    with db.reading() as connection:
        value: str | None = connection.scalar(select(_ROWS.value).where(_ROWS.key == key))
    return value


def set_laptop_value(db: Database, key: str, value: str | None) -> None:
    with db.writing() as connection:
        connection.execute(delete(schema.laptop).where(_ROWS.key == key))
        if value is not None:
            connection.execute(insert(schema.laptop), {"key": key, "value": value})


def in_assessor_mode(db: Database) -> bool:
    return laptop_value(db, ASSESSOR) is not None
