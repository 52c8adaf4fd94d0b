"""Import outside outcomes from a long or a wide table: all of them or none."""

from collections import defaultdict
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from fextask.casework.outcomes import Tally, check_day, clean_name, record_outcomes
from fextask.errors import FextaskError, near_match
from fextask.exchange.cells import UNSAID, Spelling, is_missing, read_dates, read_numbers
from fextask.exchange.reader import CHILD_NAMES, VALUE_NAMES, Row, Sheet, fold, quoted, read_table
from fextask.store.children import Child, select_children
from fextask.store.database import Database
from fextask.store.outcomes import OutsideOutcome

_NAMES = {
    "child": CHILD_NAMES,
    "date": (
        *("test date", "date of test", "date tested", "assessment date", "date of assessment", "visit date"),
        *("datum", "testdatum", "erhebungsdatum", "fecha", "fecha de evaluación", "fecha de la prueba"),
    ),
    "outcome": (
        *("outcome name", "measure", "test", "scale", "instrument", "variable"),
        *("Maß", "skala", "verfahren", "medida", "prueba", "escala"),
    ),
    "value": VALUE_NAMES,
}
# These describe the child or the row, and some identify the child. Outcomes are exported, so none may become one.
_NOT_OUTCOMES = (
    *("name", "first name", "last name", "surname", "full name", "born", "dob", "birth date", "date of birth"),
    *("age", "age months", "sex", "gender", "class", "school", "group", "site", "visit", "simulated"),
    *("#", "no", "nr", "row"),
    *("note", "notes", "comment", "comments", "vorname", "nachname", "geburtsdatum", "alter", "geschlecht"),
    *("klasse", "schule", "gruppe", "notizen", "bemerkung", "bemerkungen", "kommentar", "nombre", "apellido"),
    *("apellidos", "fecha de nacimiento", "edad", "sexo", "clase", "grupo", "observaciones", "comentarios"),
)
_MOST_HINTS = 20  # a near match searches the whole caseload


def import_outcomes(db: Database, path: Path, spelling: Spelling = UNSAID) -> tuple[Tally, list[str]]:
    """Returns what was stored, and what else the user should be told."""
    table = read_table(path, _NAMES, required=("child", "date"))
    columns = _value_columns(table)
    with db.writing():
        outcomes = list(_outcomes(table, columns, _children(db, table), spelling))
        table.refuse_faults()
        if not outcomes:
            raise FextaskError(f"{table.source} holds no values. Check that it is the right file.")
        tally = record_outcomes(db, outcomes)
    left_out = [table.header.cells[n] for n in table.other_columns() if n not in columns]
    return tally, [f"These columns were left out: {', '.join(left_out)}."] if left_out else []


def _value_columns(table: Sheet) -> list[int]:
    long = [name for name in ("outcome", "value") if name in table.columns]
    if len(long) == 2:
        return [table.columns["value"]]
    skipped = set(map(fold, _NOT_OUTCOMES))
    wide = [n for n in table.other_columns() if fold(table.header.cells[n]) not in skipped]
    if long or not wide:
        found = f"{quoted(table.header.cells[table.columns[long[0]]])} is not enough" if long else "no outcome is named"
        raise table.header_error(
            f'{found}. Beside child and date, give both an "outcome" and a "value" column, '
            "or a column for each outcome, headed by its name."
        )
    return wide


def _children(db: Database, table: Sheet) -> list[Child | None]:
    """The child of each row, or None and a fault."""
    by_code = defaultdict(list)
    for child in select_children(db):
        by_code[child.code].append(child)
    padded = {code.lstrip("0"): code for code in by_code}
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
            register = "Correct the ID, or register them with: fextask child add ID"
            hint = near_match(code, by_code, "") if len(table.faults) < _MOST_HINTS else ""
            table.fault(row, f"unknown child {quoted(code)}. {hint} {register}".replace("  ", " "))
    return children


def _outcomes(
    table: Sheet, columns: list[int], children: list[Child | None], spelling: Spelling
) -> Iterator[OutsideOutcome]:
    days, values = read_dates(table, table.columns["date"], spelling), read_numbers(table, columns, spelling)
    first: dict[tuple[str, date, str], tuple[Row, float]] = {}
    for n, (row, child, day) in enumerate(zip(table.rows, children, days, strict=True)):
        for column in columns:
            if (value := values[column][n]) is None:
                continue
            if is_missing(row.cells[table.columns["date"]]):
                table.fault(row, "the date is missing. Fill it in.")
            typed = row.cells[table.columns["outcome"]] if "outcome" in table.columns else table.header.cells[column]
            try:
                name = clean_name(typed)
                if child is None or day is None:
                    continue
                check_day(child, day)
            except FextaskError as error:
                table.fault(row, str(error))
                continue
            earlier, other = first.setdefault((child.uuid, day, name.casefold()), (row, value))
            if other != value:
                table.fault(row, f'line {earlier.line} gives this child another "{name}" on {day}. Keep one of them.')
            yield OutsideOutcome(child.uuid, day, name, value)
