"""Number the wordings of the families' sheets, so that a recorded version tells what a parent signed."""

import json

from fextask.store.database import Database
from fextask.store.laptop import PRINTED_FORMS, laptop_value, set_laptop_value


def _printed(db: Database) -> dict[str, int]:
    """The version for each wording's digest, with the one that was printed last at the end."""
    return dict(json.loads(laptop_value(db, PRINTED_FORMS) or "{}"))


def version_of(db: Database, wording: str) -> int:
    """A wording that has not been printed would get the next number."""
    printed = _printed(db)
    return printed.get(wording, len(printed) + 1)


def note_printed(db: Database, wording: str) -> None:
    with db.writing():
        others = {each: version for each, version in _printed(db).items() if each != wording}
        set_laptop_value(db, PRINTED_FORMS, json.dumps(others | {wording: version_of(db, wording)}))


def usual_version(db: Database) -> str:
    """That of the sheets that were printed last on this laptop, or else 1."""
    versions = list(_printed(db).values())
    return str(versions[-1]) if versions else "1"
