"""Import a class list: all of it or none, and harmless to repeat."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from fextask.casework.children import clean_id, clean_name, plausible_birth, shared_id
from fextask.errors import FextaskError
from fextask.exchange.cells import UNSAID, Spelling, read_dates
from fextask.exchange.reader import CHILD_NAMES, Sheet, quoted, read_table
from fextask.store.children import Child, edit_child, insert_child, select_children
from fextask.store.database import Database

MAX_ROWS = 20_000
_NAMES = {
    "child": CHILD_NAMES,
    "name": ("full name", "child name", "child's name", "pupil name", "student name", "nombre", "nombre completo"),
    "first": ("first name", "given name", "forename", "vorname"),
    "last": ("last name", "surname", "family name", "nachname", "familienname", "apellido", "apellidos"),
    "born": (
        *("dob", "birth date", "date of birth", "birthday", "birth", "born on"),
        *("geburtsdatum", "geburtstag", "geboren", "geb", "fecha de nacimiento", "nacimiento"),
    ),
}
_NOT_A_CHILD = re.compile(r"[\W_]+|(total|sum|count|summe|gesamt|anzahl)(\W*|\W*\s.*)", re.IGNORECASE)
Details = tuple[str | None, date | None]


@dataclass(frozen=True)
class Imported:
    added: int
    completed: int  # were registered, and have gained a name or a birth date
    unchanged: int
    ignored_columns: list[str]

    def __str__(self) -> str:
        ignored = f" These columns were not used: {', '.join(self.ignored_columns)}." if self.ignored_columns else ""
        done = f"Added {self.added} children, completed {self.completed}, and {self.unchanged} were already there."
        return done + ignored


def import_roster(db: Database, path: Path, spelling: Spelling = UNSAID) -> Imported:
    table = read_table(path, _NAMES, required=("child",))
    if not 0 < len(table.rows) <= MAX_ROWS:
        raise FextaskError(
            f"{table.source} lists {len(table.rows):,} children. Give from 1 to the limit of {MAX_ROWS:,}."
        )
    added = completed = 0
    with db.writing():
        known = {child.code: child for child in select_children(db)}
        listed = _listed(table, known, spelling)
        table.refuse_faults()
        for code, (name, born) in listed.items():
            if code not in known:
                insert_child(db, code, name, born, simulated=False)
                added += 1
                continue
            details = {"name": name, "born": born}
            gains = {field: value for field, value in details.items() if value and not getattr(known[code], field)}
            if gains:
                edit_child(db, known[code].uuid, gains)
                completed += 1
    return Imported(
        added, completed, len(listed) - added - completed, [table.header.cells[n] for n in table.other_columns()]
    )


def _listed(table: Sheet, known: dict[str, Child], spelling: Spelling) -> dict[str, Details]:
    births = read_dates(table, table.columns["born"], spelling) if "born" in table.columns else [None] * len(table.rows)
    # Beside a first name, "Name" is the surname, as in German lists; beside a surname it is the first name.
    both = {"first", "last"} <= table.columns.keys()
    parts = [
        table.texts(part)
        for part in ("first", "name", "last")
        if part in table.columns and not (both and part == "name")
    ]
    listed: dict[str, Details] = {}
    shared = {child.shared_code for child in known.values()}
    for row, typed, born, *names in zip(table.rows, table.texts("child"), births, *parts, strict=True):
        try:
            code, details = clean_id(typed), (clean_name(" ".join(names)), born and plausible_birth(born))
            if _NOT_A_CHILD.fullmatch(code):
                raise FextaskError(f"{quoted(code)} looks like a total or a ruled line, not an ID. Remove this row.")
            if listed.setdefault(code, details) != details:
                raise FextaskError(
                    f"the ID {quoted(code)} is on an earlier row with other details. Give each child their own."
                )
            if code in shared:
                raise FextaskError(shared_id(code, (child for child in known.values() if child.shared_code == code)))
            if code in known:
                _check_same(known[code], details)
        except FextaskError as error:
            table.fault(row, str(error))
    return listed


def _check_same(child: Child, details: Details) -> None:
    if child.simulated or any(
        old and new and old != new for old, new in zip((child.name, child.born), details, strict=True)
    ):
        raise FextaskError(
            f"{quoted(child.code)} is already registered with another name or birth date. "
            "Give this child another ID, or correct the details in the console."
        )
