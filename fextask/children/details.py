"""Register children and find them by their typed ID."""

import json
import unicodedata
from collections.abc import Iterable
from dataclasses import asdict, replace
from datetime import date
from typing import Any

from fextask.children.classes import Spellings
from fextask.children.linking import link
from fextask.errors import EntryError, FextaskError, near_match
from fextask.play.records import Settings
from fextask.store.database import Database
from fextask.store.people.children import Child, anyone_erased, edit_child, insert_child, select_children, written_alike
from fextask.store.people.class_spellings import without_decimals
from fextask.store.people.months import completed_months

MAX_ID = 64
MAX_NAME = 200
OLDEST_YEARS = 120
EARLIEST_YEAR = 2000  # of anything but a birth: an earlier one is a typing error, even if the birth date is not known


def clean_text(text: str, what: str, limit: int) -> str:
    """Trimmed and in one Unicode form, so that what looks the same is the same."""
    text = unicodedata.normalize("NFC", text).strip().strip("\ufeff\u200b").strip()
    if not text.isprintable() and any(unicodedata.category(letter) in ("Cc", "Cs") for letter in text):
        raise FextaskError(f"The {what} {text!a} holds a line break or an unreadable character. Type it again.")
    if len(text) > limit:
        raise FextaskError(f"The {what} is {len(text)} characters long, and the limit is {limit}. Shorten it.")
    return text


def clean_id(typed: str) -> str:
    return _not_empty(clean_text(typed, "ID", MAX_ID))


def _not_empty(code: str) -> str:
    if not code:
        raise FextaskError("The ID is empty. Give the child an ID such as C01.")
    return code


def clean_name(typed: str) -> str | None:
    return clean_text(typed, "name", MAX_NAME) or None


def clean_class(typed: str) -> str | None:
    return without_decimals(" ".join(clean_text(typed, "class", MAX_ID).split())) or None


def _class_as_spelled(db: Database, typed: str | None, child: Child | None = None) -> str | None:
    """As the other children of that class have it."""
    name = clean_class(typed or "")
    if name is None or (child and name == child.class_name):
        return name
    return Spellings(other for other in select_children(db) if other != child).of(name)


def clean_reason(typed: str) -> str:
    if not (reason := clean_text(typed, "reason", MAX_NAME)):
        raise FextaskError("Give a reason, so that others can judge the exclusion.")
    return reason


def unused_id(db: Database, typed: str, keeping: Child | None = None) -> str:
    code = clean_id(typed)
    if not (keeping and keeping.code == code) and select_children(db, code):
        raise FextaskError(f'There is already a child "{code}". Choose another ID.')
    return code


def doubt_about_id(db: Database, child: Child) -> str | None:
    if not (alike := written_alike(db, child)):
        return None
    listed = " and ".join(f'"{code}"' for code in alike)
    return (
        f'"{child.code}" is easily taken for {listed}. If it is the same child, keep one record. If not, change an ID.'
    )


def check_day(child: Child, day: date) -> None:
    if day > date.today():
        raise FextaskError(f"The date {day} is in the future. Check its year, and the order of day and month.")
    check_born_by(child, day)
    check_not_long_ago(day)


def check_not_long_ago(day: date) -> None:
    if day.year < EARLIEST_YEAR:
        raise FextaskError(f"The date {day} is before the year {EARLIEST_YEAR}. Check its year.")


def check_born_by(child: Child, day: date) -> None:
    if child.born and day < child.born:
        raise FextaskError(f'The date {day} is before "{child.code}" was born. Check its year.')


def plausible_birth(born: date) -> date:
    if not 0 <= completed_months(born, date.today()) < OLDEST_YEARS * 12:
        raise FextaskError(f"The birth date {born} is in the future or too long ago. Check its year.")
    return born


def add_child(
    db: Database,
    typed_id: str,
    name: str | None = None,
    born: date | None = None,
    simulated: bool = False,
    class_name: str | None = None,
) -> Child:
    with db.writing():
        details = (unused_id(db, typed_id), clean_name(name or ""), born and plausible_birth(born))
        return insert_child(db, *details, simulated, _class_as_spelled(db, class_name))


def usual_settings(child: Child) -> Settings:
    return Settings.from_plain(json.loads(child.settings)) if child.settings else Settings()


def save_settings(db: Database, child: Child, settings: Settings) -> None:
    edit_child(db, child.uuid, {"settings": json.dumps(asdict(settings))})


def find_child(db: Database, typed_id: str, registering: str = "fextask child add ID") -> Child:
    code = _not_empty(clean_text(typed_id, "ID", MAX_NAME))  # not MAX_ID, since a merge lengthens a shared ID
    found = select_children(db, code)
    if not found:
        hint = near_match(code, (child.code for child in select_children(db)), "")
        problem = f'Unknown child "{code}". {hint}'.strip()
        raise EntryError(problem, field="child", command=advice_on_unknown(db, f"To register them, run: {registering}"))
    if len(found) > 1:
        raise EntryError(shared_id(code, found), field="child")
    return found[0]


def advice_on_unknown(db: Database, usual: str) -> str:
    """An erased child's ID is unknown too, and importing an old list to register it would bring them back."""
    if not anyone_erased(db):
        return usual
    return (
        "If this child was erased, take them off your lists and do not register them again. "
        "Only for a child who is new, run: fextask child add ID"
    )


def shared_id(code: str, holders: Iterable[Child]) -> str:
    listed = " and ".join(f'"{child.code}"' for child in holders)
    return f'Several records have the ID "{code}": {listed}. Name one in full, or rename or link them.'


def change_details(db: Database, child: Child, wanted: Child) -> Child:
    """Give a child the details of `wanted`, and its place in the archive. Only what differs is stored."""
    with db.writing():
        details = {
            "code": unused_id(db, wanted.code, keeping=child),
            "name": clean_name(wanted.name or ""),
            "born": wanted.born and plausible_birth(wanted.born),
            "class_name": _class_as_spelled(db, wanted.class_name, child),
            "archived": wanted.archived,
        }
        changes: dict[str, Any] = {field: value for field, value in details.items() if value != getattr(child, field)}
        edit_child(db, child.uuid, changes)
    return replace(child, **changes)


def rename_child(db: Database, child: Child, typed: str) -> str:
    return change_details(db, child, replace(child, code=typed)).code


def link_children(db: Database, first: Child, second: Child) -> str:
    """Returns the UUID of the one child that they become."""
    if first == second:
        raise FextaskError("That is the same record twice. Name the other one.")
    if first.simulated != second.simulated or (first.born and second.born and first.born != second.born):
        raise FextaskError(
            "These records have different birth dates, or only one is simulated. If they are two children, "
            "rename one. If they are one, first correct the birth date in the console."
        )
    return link(db, first, second)
