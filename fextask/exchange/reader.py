"""Read a table as people save it. `cells` turns its text into dates and numbers."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from fextask.errors import FextaskError
from fextask.files.text import plain_text, read_bytes

MAX_MB, MAX_UNPACKED_MB, MAX_CELLS = 10, 50, 2_000_000
HEADER_WITHIN_ROWS = 50
# Of separators that fit equally well the first wins, so that a single column keeps its decimal commas.
_SEPARATORS = "\t;|,"
_SAVE_AGAIN = "Save it as CSV or as an .xlsx workbook with no password, and try again."

Names = Mapping[str, Sequence[str]]
CHILD_NAMES = (
    *("id", "child id", "child code", "code", "participant", "participant id", "subject", "subject id", "record id"),
    *("student", "student id", "pupil", "pupil id", "kind", "kind id", "kennung", "teilnehmer", "proband"),
    *("niño", "niña", "niño/a", "id niño", "código", "identificador", "participante", "alumno"),
)
VALUE_NAMES = ("score", "result", "wert", "messwert", "ergebnis", "punkte", "valor", "puntuación", "resultado")


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its point is certainly a decimal point."""


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """Rows of text, each as wide as the header. Faults gather, so that one refusal lists them all."""

    source: str
    header: Row
    columns: dict[str, int]  # where each of the known names was found
    rows: list[Row]
    faults: list[tuple[int, str]] = field(default_factory=list)

    def texts(self, name: str) -> list[str]:
        """A known column, which is all empty if the table lacks it."""
        return [row.cells[self.columns[name]] if name in self.columns else "" for row in self.rows]

    def other_columns(self) -> list[int]:
        return [n for n, header in enumerate(self.header.cells) if header and n not in self.columns.values()]

    def fault(self, row: Row, message: str) -> None:
        self.faults.append((row.line, message))

    def header_error(self, message: str) -> FextaskError:
        return FextaskError(f"{self.source}, line {self.header.line}: {message}")

    def refuse_faults(self) -> None:
        if self.faults:
            faults = sorted(dict.fromkeys(self.faults), key=lambda fault: fault[0])
            listed = "".join(f"\n  line {line}: {message}" for line, message in faults)
            raise FextaskError(f"Nothing was taken from {self.source}. Put this right and try again:{listed}")


def read_table(path: Path, names: Names, required: Sequence[str] = ()) -> Sheet:
    """`names` gives each column's other usual names. The header is the early row that holds most of them."""
    known = {fold(usual): name for name, others in names.items() for usual in (name, *others)}
    wanted = _Wanted(known, required)
    raw = _table_bytes(path)
    source, rows = _from_workbook(raw, path, wanted) if raw.startswith(b"PK\x03\x04") else _from_text(raw, path, wanted)
    if not rows:
        raise FextaskError(f"{source} is empty. Check that it is the right file, and that it was saved.")
    header = wanted.header(rows)
    table = Sheet(source, header, {}, [])
    _find_columns(table, wanted)
    unnamed = {n for n, cell in enumerate(header.cells) if not cell and any(header.cells[:n])}
    width = len(header.cells)
    if len(rows) * width > MAX_CELLS:
        raise _too_many_cells(path)
    for row in rows:
        if row.line <= header.line or row.cells == header.cells:
            continue
        if stray := [cell for n, cell in enumerate(row.cells) if cell and (n >= width or n in unnamed)]:
            remedy = "Name its column, or put quotes around a cell that holds the separator."
            table.fault(row, f"{quoted(stray[0])} has no header above it. {remedy}")
        else:
            table.rows.append(Row(row.line, row.cells + [""] * (width - len(row.cells))))
    if not table.rows and not table.faults:
        raise table.header_error("there are no rows below this header. Check that it is the right file.")
    return table


def fold(name: str) -> str:
    """Without case, accents, spaces or punctuation."""
    return "".join(letter for letter in unicodedata.normalize("NFKD", name).casefold() if letter.isalnum())


def quoted(cell: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:60])
    return f'"{shown}..."' if len(cell) > len(shown) else f'"{shown}"'


@dataclass(frozen=True)
class _Wanted:
    known: dict[str, str]
    required: Sequence[str]

    def name_of(self, cell: str) -> str | None:
        # "Date (dd/mm/yyyy)" is the date, but the brackets on other columns may change their meaning, as a unit does.
        bare = self.known.get(fold(re.split(r"[(\[]", cell)[0]))
        return self.known.get(fold(cell), bare if bare in self.required else None)

    def fit(self, row: Row) -> tuple[int, int, int]:
        found = {name for cell in row.cells if (name := self.name_of(cell))}
        labels = sum(cell[:1].isalpha() for cell in row.cells)
        return len(found.intersection(self.required)), len(found), labels

    def header(self, rows: Sequence[Row]) -> Row:
        return max(rows[:HEADER_WITHIN_ROWS], key=self.fit, default=Row(1, []))


def _find_columns(table: Sheet, wanted: _Wanted) -> None:
    headers = table.header.cells
    for n, header in enumerate(headers):
        name = wanted.name_of(header)
        if name in table.columns:
            both = f"{quoted(headers[table.columns[name]])} and {quoted(header)}"
            raise table.header_error(f'{both} could each be the "{name}" column. Remove or rename one.')
        if name:
            table.columns[name] = n
    if missing := [f'"{name}"' for name in wanted.required if name not in table.columns]:
        raise table.header_error(
            f"there is no {' or '.join(missing)} column among {', '.join(map(quoted, headers[:12]))}. "
            f"Give the table a header row that names {' and '.join(wanted.required)}."
        )


def _table_bytes(path: Path) -> bytes:
    raw = read_bytes(path, MAX_MB * 2**20, ".csv or .xlsx")
    if len(raw) > MAX_MB * 2**20:
        raise FextaskError(f"{path} is larger than the limit of {MAX_MB} MB. Remove what is not needed, or split it.")
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise FextaskError(f"{path} is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    return raw


def _too_many_cells(path: Path) -> FextaskError:
    return FextaskError(f"{path} has more than the limit of {MAX_CELLS:,} cells. Remove what is not needed.")


def _tidy(cell: str) -> str:
    """Trimmed, and without what kept it as text in a spreadsheet: ="007", or an apostrophe before a formula sign."""
    cell = cell.strip().strip("\ufeff\u200b\u200e\u200f").strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def _trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _from_text(raw: bytes, path: Path, wanted: _Wanted) -> tuple[str, list[Row]]:
    text, separators = plain_text(raw, path), _SEPARATORS
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        text, separators = text[declared.end() :], declared[1] if declared[1] in _SEPARATORS else separators
    lines = io.StringIO(text).readlines()
    # The search is lenient, since a title may hold any quotes. The table is not: an open quote would swallow rows.
    headers = {
        separator: wanted.header(list(islice(_split(lines, 1, separator, path, strict=False), HEADER_WITHIN_ROWS)))
        for separator in separators
    }
    separator = max(headers, key=lambda each: wanted.fit(headers[each]))
    return str(path), list(_split(lines, headers[separator].line, separator, path, strict=True))


def _split(lines: list[str], first: int, separator: str, path: Path, strict: bool) -> Iterator[Row]:
    padding = re.compile(f'" +(?=[{separator}]|$)')
    unpadded = (padding.sub('"', line) for line in islice(lines, first - 1, None))
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
    line, count = first, 0
    try:
        for cells in reader:
            if (count := count + len(cells)) > MAX_CELLS:
                raise _too_many_cells(path)
            if cells := _trimmed([_tidy(cell) for cell in cells]):
                yield Row(line, cells)
            line = first + reader.line_num
    except csv.Error as error:
        if strict:
            raise FextaskError(
                f'{path}, line {line}: a cell opens with a quote (") but does not end with one, or is far too long. '
                "Close or remove the quote."
            ) from error


def _from_workbook(raw: bytes, path: Path, wanted: _Wanted) -> tuple[str, list[Row]]:
    try:
        with zipfile.ZipFile(io.BytesIO(raw)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_MB * 2**20:
                raise FextaskError(f"{path} unpacks to more than the limit of {MAX_UNPACKED_MB} MB. Save it as CSV.")
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
            sheets = dict(_sheets(raw, path))
    except FextaskError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise FextaskError(f"{path} is damaged, or is not an .xlsx workbook. {_SAVE_AGAIN}") from error
    if not sheets:
        return str(path), []
    fits = {title: wanted.fit(wanted.header(rows)) for title, rows in sheets.items()}
    best = max(fits, key=fits.__getitem__)
    # A sheet of notes may mention one column; one that names as many as a table needs is a second table.
    enough = (len(wanted.required), max(1, min(2, fits[best][1])))
    if len(tables := [quoted(title) for title, fit in fits.items() if fit[:2] >= enough]) > 1:
        raise FextaskError(f"{path} has a table on each of the sheets {', '.join(tables)}. Save one in its own file.")
    return f"{path}, sheet {quoted(best)}", sheets[best]


def _sheets(raw: bytes, path: Path) -> Iterator[tuple[str, list[Row]]]:
    """The visible sheets that hold anything."""
    from openpyxl import load_workbook

    typed, computed = (load_workbook(io.BytesIO(raw), read_only=True, data_only=only) for only in (False, True))
    count = 0
    for sheet, results in zip(typed.worksheets, computed.worksheets, strict=True):
        if sheet.sheet_state != "visible":
            continue
        sheet.reset_dimensions()  # some programs state them wrongly
        results.reset_dimensions()
        rows, later = [], enumerate(results.iter_rows(), 1)
        for line, cells in enumerate(sheet.iter_rows(), 1):
            if (count := count + max(1, len(cells))) > MAX_CELLS:
                raise _too_many_cells(path)
            if any(cell.data_type == "f" for cell in cells):
                # A formula that was never calculated stays as typed, to be refused and not taken for an empty cell.
                values = next(values for n, values in later if n == line)
                cells = [
                    cell if value.value is None and value.data_type == "n" else value
                    for cell, value in zip(cells, values, strict=True)
                ]
            if texts := _trimmed([_cell_text(cell) for cell in cells]):
                rows.append(Row(line, texts))
        if rows:
            yield sheet.title, rows


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return value.date().isoformat()
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _tidy(unicodedata.normalize("NFC", str(value)))
    if value != int(value):
        return StoredNumber(f"{value:.15g}")  # all that Excel keeps
    zeros = cell.number_format or ""
    return StoredNumber(str(int(value)).zfill(len(zeros) if set(zeros) == {"0"} else 0))
