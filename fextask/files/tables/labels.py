"""Rows that explain or sum up a table, and are none of its records."""

import re
from collections.abc import Container

from fextask.files.tables.cells import is_date, is_number
from fextask.files.tables.headings import fold, folded, names_a_person, words
from fextask.files.tables.missing import is_missing
from fextask.files.tables.reader import FURTHER_HEADINGS, Sheet
from fextask.files.tables.rows import Row

_MOST_LABEL_ROWS = 3
_ROWS_TO_COMPARE = 50
_ID_WORDS = folded("id", "code", "kennung", "código", "identifier", "identifiant")
_TOTALS = folded(
    "total", "totals", "grand total", "subtotal", "sum", "summe", "gesamt", "insgesamt", "suma", "somme",
    "totale", "totaal",
)  # fmt: skip
_SUMMARIES = _TOTALS | folded(
    "mean", "average", "median", "sd", "count", "anzahl", "mittelwert", "durchschnitt", "media", "promedio",
    "moyenne",
)  # fmt: skip


def shape(cell: str) -> str:
    """A cell with each run of letters as "a" and of digits as "9". C01 and AB7 are both "a9", but "Class 1b" is not."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


def has_digit(cell: str) -> bool:
    return re.search(r"\d", cell) is not None


def is_summary(cell: str) -> bool:
    """Such as "Total", "Mean:" and "Total (24 trials)"."""
    return _label(cell) in _SUMMARIES


def is_total(cell: str) -> bool:
    return _label(cell) in _TOTALS


def _label(cell: str) -> str:
    return fold(re.split(r"[(:]", cell)[0])


def leave_out_label_rows(table: Sheet, registered: Container[str] = ()) -> None:
    """Survey tools and statistics programs can put each column's label, unit or type below its heading."""
    for _ in range(_MOST_LABEL_ROWS):
        if len(table.rows) < 2 or not _holds_labels(table, table.rows[0], registered):
            return
        table.labels = table.labels or table.rows[0].cells
        table.leave_out(lambda row: FURTHER_HEADINGS if row is table.rows[0] else None)


def _holds_labels(table: Sheet, row: Row, registered: Container[str]) -> bool:
    """It has words where the records have numbers and dates, and no ID where they have one."""
    if any(map(_is_value, row.cells)) or sum(map(bool, row.cells)) < 2:
        return False
    records = table.rows[1:_ROWS_TO_COMPARE]
    if "child" not in table.columns:
        return _labelled(row, [each for each in records if any(map(_is_value, each.cells))], table) >= 2
    column = table.columns["child"]
    key = row.cells[column]
    records = [each for each in records if each.cells[column] in registered or has_digit(each.cells[column])]
    if not records or key in registered or shape(key) in {shape(each.cells[column]) for each in records}:
        return False
    says_id = " " in key and any(word in _ID_WORDS or names_a_person(word) for word in words(key))
    return says_id or (not has_digit(key) and _labelled(row, records, table) > 0)


def _labelled(row: Row, records: list[Row], table: Sheet) -> int:
    """How many of the row's cells hold text in a column where the records hold only numbers or dates."""
    columns = range(len(table.header.cells))
    return sum(_holds_values(records, n) and not is_missing(row.cells[n]) for n in columns)


def _holds_values(rows: list[Row], column: int) -> bool:
    cells = [row.cells[column] for row in rows if not is_missing(row.cells[column])]
    return bool(cells) and all(map(_is_value, cells))


def _is_value(cell: str) -> bool:
    return is_number(cell) or is_date(cell)
