"""Enter, correct and remove a child's covariates."""

import re
from collections.abc import Sequence
from dataclasses import replace

from fextask.children.covariate_queries import FIELD, Covariate, insert_covariates, select_covariates
from fextask.children.details import clean_text
from fextask.errors import EntryError
from fextask.files.tables.cells import is_number, typed_number
from fextask.files.tables.headings import folded, words
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.entries import Entry, change_entries, entries_on
from fextask.store.played.selection import Selection

MAX_NAME = 64
MAX_VALUE = 100
LABEL_WORDS = (
    "diagnosis",
    "diagnoses",
    "diagnose",
    "diagnosen",
    "diagnóstico",
    "diagnostic",
    "diagnosi",
    "dx",
    "icd",
    "dsm",
    "hauptdiagnose",
    "nebendiagnose",
    "class",
    "classroom",
    "klasse",
    "clase",
    "classe",
    "klas",
)
_LABELS = folded(*LABEL_WORDS)
_WITH_A_LABEL = folded("main", "primary", "secondary", "first", "second", "school")  # as in "main diagnosis"
_STORED_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?(e[-+]\d+)?")


def clean_name(typed: str) -> str:
    if name := clean_text(" ".join(typed.split()), "covariate's name", MAX_NAME):
        return name
    raise EntryError("The covariate has no name. Give it one such as sex.", field="name")


def clean_text_value(typed: str) -> str:
    if value := clean_text(" ".join(typed.split()), "value", MAX_VALUE):
        return value
    raise EntryError("The value is empty. Type a word or a number, or remove the covariate.", field="value")


def holds_labels(name: str) -> bool:
    """Whether a number under this name is a label and no amount, as a diagnosis of 314.00 is."""
    own = {word for word in words(name) if not word.isdecimal()}
    if own & {"code", "codigo"}:
        return True
    return bool(own & _LABELS) and own <= _LABELS | _WITH_A_LABEL


def is_quantity(typed: str) -> bool:
    """Codes such as 007 and 2E1 are text."""
    return is_number(typed) and not re.fullmatch(r"0\d.*|\d+[eE]\d+", typed)


def number_text(typed: str, number: float) -> str:
    """As it was typed, unless that has a decimal comma, a sign for per cent or the like."""
    for text in (typed, typed.replace(",", ".")):
        if _STORED_NUMBER.fullmatch(text) and float(text) == number:
            return str(text)
    return f"{number:.15g}"


def as_number(name: str, stored: str) -> float | None:
    return float(stored) if _STORED_NUMBER.fullmatch(stored) and not holds_labels(name) else None


def covariates_of(db: Database, child: Child) -> dict[str, str]:
    return {each.name: each.value for each in select_covariates(db, Selection([child.uuid]))}


def differing(db: Database, given: Sequence[Covariate]) -> tuple[list[Covariate], int]:
    """Those that are new or differ, and how many of them replace a value. A name keeps its first spelling."""
    current = select_covariates(db, Selection())
    spellings = {each.name.casefold(): each.name for each in current}
    values = {(each.child, each.name): each.value for each in current}
    named = [replace(each, name=spellings.setdefault(each.name.casefold(), each.name)) for each in given]
    fresh = [each for each in dict.fromkeys(named) if values.get((each.child, each.name)) != each.value]
    return fresh, sum((each.child, each.name) in values for each in fresh)


def set_covariate(db: Database, child: Child, name: str, typed: str) -> str:
    """The value that it replaces is deleted, since it may have been another child's. Returns what happened."""
    name, value = clean_name(name), clean_text_value(typed)
    if is_quantity(value) and not holds_labels(name):
        value = number_text(value, typed_number(value))
    with db.writing():
        earlier = _entries(db, child, name)
        fresh, changed = differing(db, [Covariate(child.uuid, name, value)])
        insert_covariates(db, fresh)
    if not fresh:
        return f"Already there: {name} is {value}."
    change_entries(db, child.uuid, earlier)
    return f"{'Changed' if changed else 'Added'}: {name} is {value}."


def remove_covariate(db: Database, child: Child, name: str) -> None:
    if not (entries := _entries(db, child, clean_name(name))):
        raise EntryError(f'"{child.code}" has no covariate "{name}".', command="See: fextask covariate list")
    change_entries(db, child.uuid, entries)


def _entries(db: Database, child: Child, name: str) -> list[Entry]:
    return [each for each in entries_on(db, child.uuid, FIELD) if each.field.casefold() == (FIELD + name).casefold()]
