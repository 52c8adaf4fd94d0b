"""Cells that stand for "no value". They are emptied, and the table keeps count, so that the import can say so."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence

from fextask.errors import near_match
from fextask.files.tables.choices import heading_and_code, same_heading
from fextask.files.tables.headings import fold
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, StoredMissing, quoted

# What spreadsheets and statistics programs write, in several languages, and what people type.
_USUAL = re.compile(
    r"|na|n/a|n\.a\.?|nan|nat|<na>|null|none|missing|\\n|\.[a-z]?|-+|\u2013|\u2014|\?+"
    r"|k\. ?a\.?|fehlt|fehlend|n/d|n\.d\.|s/d|ns/nc|sin datos?"
    r"|#(n/a|nv|n/d|n/b|n/v|[^\W\d_]+[!?]|[¡¿][^\W\d_]+[!?]|¡?div/0!)"
)


def is_missing(cell: str) -> bool:
    return isinstance(cell, StoredMissing) or _USUAL.fullmatch(cell.casefold()) is not None


def empty_missing(table: Sheet, columns: Iterable[int], means_missing: Callable[[str], bool] = is_missing) -> None:
    for column in columns:
        for row in table.rows:
            if row.cells[column] and means_missing(row.cells[column]):
                table.empty(row, column)


def empty_codes(table: Sheet, codes: Sequence[str]) -> None:
    """The user's own codes, which never count in the ID's column. The code -99 also matches -99.0 and -99,00."""
    ids = table.candidates.get("child", {})
    columns = [n for n in range(len(table.header.cells)) if n not in ids]
    by_heading = defaultdict(set)
    for heading, code in map(heading_and_code, codes):
        by_heading[heading].add(code)
    everywhere = set(map(_plain, by_heading.pop("", ())))
    for heading, own in by_heading.items():
        wanted = set(map(_plain, own))
        cells = _cells_of_an_outcome(table, heading) or _cells_under(table, heading, columns)
        for row, column in cells:
            if row.cells[column] and _plain(row.cells[column]) in wanted:
                table.empty(row, column)
        if not cells:
            everywhere |= _as_whole_cells(table, heading, own)
    if everywhere:
        empty_missing(table, columns, lambda cell: _plain(cell) in everywhere)


def _cells_under(table: Sheet, heading: str, columns: Sequence[int]) -> list[tuple[Row, int]]:
    headings = table.header.cells
    found = [n for n in columns if same_heading(headings[n], heading)]
    found = found or [n for n in columns if fold(headings[n]) == fold(heading) != ""]
    found = found or [n for n in columns if table.columns.get(heading) == n]  # a measure, however it is headed
    return [(row, n) for n in found for row in table.rows]


def _cells_of_an_outcome(table: Sheet, name: str) -> list[tuple[Row, int]]:
    """In a table with a row for each value. A further score has two names, as in "SDQ percentile"."""
    naming = table.columns.get("outcome", table.columns.get("measure"))
    if naming is None or "value" not in table.columns:
        return []
    endings = {table.columns["value"]: ""} | {n: table.header.cells[n] for n in table.scores}
    cells = []
    for column, ending in endings.items():
        names = set(table.column(naming))
        spellings = {each for each in names if same_heading(f"{each} {ending}", name)}
        if "measure" in table.columns:  # fextask's own measures are known in any spelling
            spellings |= {each for each in names if fold(each) == fold(name)}
        cells += [(row, column) for row in table.rows if row.cells[naming] in spellings]
    return cells


def _as_whole_cells(table: Sheet, heading: str, codes: Iterable[str]) -> set[str]:
    """Handle an item such as "9=unknown", whose first part names no column: it may be what the cells themselves say."""
    present = {
        _plain(re.sub(" *= *", "=", cell)): _plain(cell) for row in table.rows for cell in row.cells if "=" in cell
    }
    found = set()
    for code in codes:
        found.add(present.get(_plain(f"{heading}={code}"), _plain(code)))
    if found.isdisjoint(present.values()):
        hint = near_match(heading, filter(None, table.header.cells))
        raise table.header_error(
            f"missing values are given for {quoted(heading)}, which is no column of values. {hint}"
        )
    return found


def _plain(cell: str) -> str:
    text = " ".join(cell.casefold().replace("\u2212", "-").replace("\u2013", "-").split())
    if number := re.fullmatch(r"(-?\d+)[.,](\d*?)0*", text):
        return f"{number[1]}.{number[2]}".removesuffix(".")
    return text.replace(", ", " ")
