"""Cells that must not become IDs: names, which exports would carry, and IDs that a spreadsheet has changed."""

import re
from collections import defaultdict
from collections.abc import Container, Sequence

from fextask.children.details import advice_on_unknown
from fextask.errors import near_match
from fextask.files.tables.headings import names_a_person, words
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import StoredMoment, StoredNumber, quoted
from fextask.store.database import Database
from fextask.store.people.children import Child

_MONTH = "(Jan|Feb|Mar|Mrz|Mär|Apr|May|Mai|Jun|Jul|Aug|Sep|Oct|Okt|Nov|Dec|Dez|ene|abr|ago|dic|feb|mar|may|oct|nov)"
_CHANGED_INTO = {
    "a rounded number": re.compile(r"\d([.,]\d+)?[eE]\+\d+|\d[.,]\d+[eE]\d+"),
    "a time": re.compile(r"\d+:\d\d:\d\d( [AP]M)?"),
    "a date": re.compile(rf"\d\d?(-|\. ){_MONTH}(-\d\d)?|{_MONTH}[ -]\d\d|\d\d?([./])\d\d?\5(19|20)\d\d"),
    "an error": re.compile(r"#{3,}|#[A-Z/0]+[!?]|#N/A|#NV"),
}
_MOST_HINTS = 20  # a near match searches the whole caseload
_DIGITS_KEPT = 15  # by a spreadsheet, which turns the rest of a number into zeros
_PLAIN_CODE = re.compile(r"[A-Za-z]{0,4}[-_]?[0-9]+")
_NAME = re.compile(r"[^\W\d_]+(?:[ ,._'\u2019-]+[^\W\d_]+)*\.?")


def choose_registered_ids(table: Sheet, registered: Container[str]) -> None:
    """A survey tool's own "ID" numbers the responses, beside the question that asks for the child's."""
    candidates = table.candidates.get("child", {})
    if known := [n for n in candidates if any(cell in registered for cell in table.column(n))]:
        table.unused |= dict.fromkeys(candidates, "another column gives the ID")
        table.choose("child", known)


def children_in(db: Database, caseload: Sequence[Child], table: Sheet, registering: str) -> list[Child | None]:
    """The child of each row, or None and a fault."""
    by_code = defaultdict(list)
    for child in caseload:
        by_code[child.code].append(child)
    padded = {code.lstrip("0"): code for code in by_code}
    advice = advice_on_unknown(db, f"Correct the ID, or register them with: {registering}")
    children: list[Child | None] = []
    for row, code in zip(table.rows, table.texts("child"), strict=True):
        found = by_code.get(code, [])
        children.append(found[0] if len(found) == 1 else None)
        if not code:
            table.fault(row, "the child's ID is missing. Fill it in, or remove the row.")
        elif len(found) > 1:
            table.fault(row, f"{len(found)} children have the ID {quoted(code)}. Give each their own.")
        elif not found and code in padded:
            table.fault(row, f'unknown child "{code}". If "{padded[code]}" lost its zeros, format the column as text.')
        elif not found:
            hint = near_match(code, by_code, "") if len(table.faults) < _MOST_HINTS else ""
            table.fault(row, retyped_fault(code) or f"unknown child {quoted(code)}. {hint} {advice}".replace("  ", " "))
    return children


def retyped_fault(cell: str) -> str | None:
    into = next((what for what, pattern in _CHANGED_INTO.items() if pattern.fullmatch(cell)), None)
    if isinstance(cell, StoredMoment):
        into = "a date or a time"
    elif isinstance(cell, StoredNumber) and cell.isdecimal() and len(cell.lstrip("0")) > _DIGITS_KEPT:
        into = "a rounded number"
    if into is None:
        return None
    return (
        f"{quoted(cell)} looks like an ID that a spreadsheet has changed into {into}. "
        "Format the column as text, then type or paste the IDs again from their source."
    )


def looks_like_a_name(cell: str, name_beside: str, heading: str) -> bool:
    """`name_beside` is what the row's other columns give as the child's name."""
    if _PLAIN_CODE.fullmatch(cell):
        return False
    own = words(cell)
    beside = set(words(name_beside))
    if re.fullmatch(r"\S+@\S+\.\w+", cell) or len({word for word in own if len(word) > 1} & beside) > 1:
        return True
    plain = re.sub(r" *\(.*\)$", "", cell)  # as in "Lena Hoffmann (1a)"
    if not _NAME.fullmatch(plain) or names_a_person(own[0]):  # "Child A" is an ID
        return False
    if len(beside) > 1 and beside.isdisjoint(own):  # a pseudonym, such as "Red Fox"
        return False
    if " " in plain or "," in plain:
        return True
    # One word is taken for a name only under a heading such as "Pupil", and not if it is written as codes are.
    if plain.islower():
        written_as_a_name = sum(len(word) > 2 for word in own) > 1  # as in lena.hoffmann
    else:
        written_as_a_name = len(plain) > (4 if plain.isupper() else 2)
    return names_a_person(heading) and (written_as_a_name or beside.issuperset(own))
