"""Remember the IDs of children who are gone, so that an old list brings back neither them nor their consent.

Only a one-way fingerprint of each ID is stored, with the day. It stays on this laptop and in its backups.
"""

import hashlib
import re
from collections.abc import Iterable
from datetime import date

from sqlalchemy import Connection, select

from fextask.store import schema
from fextask.store.database import Database
from fextask.store.laptop import laptop_value, set_laptop_value

REMEMBERED = "gone: "  # begins these keys in the table `laptop`
_MOST_DIGITS = 20


def _key(code: str, what: str = "erased") -> str:
    return f"{REMEMBERED}{what} {hashlib.sha256(code.casefold().encode()).hexdigest()[:16]}"


def ids_ever_held(connection: Connection, child: str) -> set[str]:
    edits = schema.child_edits.c
    return set(connection.scalars(select(edits.value).where(edits.child == child, edits.field == "code")))


def remember_erased(db: Database, codes: Iterable[str]) -> None:
    """An ID that another child has now is that child's, and is not remembered."""
    if not (keys := {_key(code) for code in codes}):
        return
    with db.writing() as connection:
        in_use = {_key(child.shared_code or child.code) for child in connection.execute(select(schema.children))}
        for key in keys - in_use:
            set_laptop_value(db, key, date.today().isoformat())


def erased_on(db: Database, code: str) -> date | None:
    """The day on which a child with this ID was erased."""
    day = laptop_value(db, _key(code))
    return date.fromisoformat(day) if day else None


def like_erased_ids(db: Database, codes: Iterable[str]) -> set[str]:
    """Those that are an erased ID, or would be with more or fewer zeros: 46 and 46.0 for 0046, and K7 for K07."""
    keys = schema.laptop.c.key
    with db.reading() as connection:
        remembered = set(connection.scalars(select(keys).where(keys.startswith(REMEMBERED))))
    return {code for code in codes if not remembered.isdisjoint(map(_key, _spellings(code)))}


def _spellings(code: str) -> set[str]:
    """A fingerprint tells nothing of a similar ID, so each spelling has to be tried."""
    number = re.fullmatch(r"()([0-9]+)[.,]0+()", code) or re.fullmatch(r"(.*?)([0-9]+)([^0-9]*)", code)
    if number is None:
        return {code}
    before, digits, after = number.groups()
    return {code} | {before + digits.lstrip("0").zfill(width) + after for width in range(1, _MOST_DIGITS + 1)}


def remember_withdrawn(db: Database, code: str, scope: str, day: str) -> None:
    """For a child whose history of consent is about to go."""
    set_laptop_value(db, _key(code, scope), day)


def consent_ended_on(db: Database, code: str, scope: str) -> date | None:
    """The last day on which a child who had this ID, and is gone, withdrew the scope or was erased."""
    days = [laptop_value(db, key) for key in (_key(code), _key(code, scope))]
    return max((date.fromisoformat(day) for day in days if day), default=None)
