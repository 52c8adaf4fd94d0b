"""The details that every ethics form needs, entered once."""

import json
from collections.abc import Mapping

from fextask.casework.children import clean_text
from fextask.store.database import Database
from fextask.store.laptop import INSTITUTION, laptop_value, set_laptop_value

MAX_DETAIL = 300


def clean_detail(typed: str) -> str:
    return clean_text(" ".join(typed.split()), "entry", MAX_DETAIL)


def institution_details(db: Database) -> dict[str, str]:
    """By the blank that each fills, in lower case and without its brackets."""
    return dict(json.loads(laptop_value(db, INSTITUTION) or "{}"))


def save_institution(db: Database, details: Mapping[str, str]) -> None:
    given = {blank: clean_detail(typed) for blank, typed in details.items() if clean_detail(typed)}
    set_laptop_value(db, INSTITUTION, json.dumps(given))
