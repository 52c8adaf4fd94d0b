"""The rows of a CSV file or a workbook, as text."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple, Self
from xml.etree.ElementTree import iterparse

from fextask.errors import FextaskError
from fextask.files.text import plain_text, read_bytes

MAX_MB, MAX_UNPACKED_MB, MAX_CELLS = 10, 50, 2_000_000
MAX_BYTES = MAX_MB * 2**20
HEADER_WITHIN_ROWS = 50
# Of separators that fit equally well the first wins, so that a single column keeps its decimal commas.
_SEPARATORS = "\t;|,"
_SAVE_AGAIN = "Save it as CSV or as an .xlsx workbook with no password, and try again."


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its point is certainly a decimal point."""


class StoredMoment(str):
    """A cell that a workbook holds as a date or a time, whatever was typed into it."""


class Row(NamedTuple):
    line: int
    cells: list[str]
    hidden: bool = False


class Fit(NamedTuple):
    """How much a row looks like the header. The greatest wins."""

    roles: int
    required_roles: int
    labels: int


FindHeader = Callable[[Sequence[Row]], tuple[Row, Fit]]


@dataclass(frozen=True)
class TableFile:
    """A file's content, so that an upload never has to be written to disk."""

    path: Path  # only to name it in messages
    raw: bytes = field(repr=False)

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls(path, read_bytes(path, MAX_BYTES, ".csv or .xlsx"))


def quoted(cell: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:60])
    return f'"{shown}..."' if len(cell) > len(shown) else f'"{shown}"'


def read_rows(file: TableFile, encoding: str | None, find_header: FindHeader) -> tuple[str, list[Row]]:
    """What to call the table, and its rows that hold anything. The best header decides the separator or the sheet."""
    if len(file.raw) > MAX_BYTES:
        raise FextaskError(
            f"{file.path} is larger than the limit of {MAX_MB} MB. Remove what is not needed, or split it."
        )
    if file.raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise FextaskError(f"{file.path} is an old .xls workbook, or has a password. {_SAVE_AGAIN}")
    if file.raw.startswith(b"PK\x03\x04"):
        return _from_workbook(file.raw, file.path, find_header)
    return str(file.path), _from_text(plain_text(file.raw, file.path, encoding), file.path, find_header)


def check_size(cells: int, path: Path) -> None:
    if cells > MAX_CELLS:
        raise FextaskError(f"{path} has more than the limit of {MAX_CELLS:,} cells. Remove what is not needed.")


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


def _from_text(text: str, path: Path, find_header: FindHeader) -> list[Row]:
    separators = _SEPARATORS
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        text, separators = text[declared.end() :], declared[1] if declared[1] in _SEPARATORS else separators
    lines = io.StringIO(text).readlines()
    # The search is lenient, since a title may hold any quotes. The table is not: an open quote would swallow rows.
    headers = {
        separator: find_header(list(islice(_split(lines, 1, separator, path, strict=False), HEADER_WITHIN_ROWS)))
        for separator in separators
    }
    separator = max(headers, key=lambda each: headers[each][1])
    header, _ = headers[separator]
    return list(_split(lines, header.line, separator, path, strict=True))


def _split(lines: list[str], first: int, separator: str, path: Path, strict: bool) -> Iterator[Row]:
    padding = re.compile(f'" +(?=[{separator}]|$)')
    unpadded = (padding.sub('"', line) for line in islice(lines, first - 1, None))
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
    line, count = first, 0
    try:
        for cells in reader:
            check_size(count := count + len(cells), path)
            if cells := _trimmed([_tidy(cell) for cell in cells]):
                yield Row(line, cells)
            line = first + reader.line_num
    except csv.Error as error:
        if strict:
            raise FextaskError(
                f'{path}, line {line}: a cell opens with a quote (") but does not end with one, or is far too long. '
                "Close or remove the quote."
            ) from error


def _from_workbook(raw: bytes, path: Path, find_header: FindHeader) -> tuple[str, list[Row]]:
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
    fits = {title: find_header(rows)[1] for title, rows in sheets.items()}
    best = max(fits, key=lambda title: (fits[title].required_roles, fits[title]))
    # A sheet of notes may mention one column; one that names as many as a table needs is a second table.
    enough_roles = max(1, min(2, fits[best].roles))
    tables = [
        quoted(title)
        for title, fit in fits.items()
        if fit.roles >= enough_roles and fit.required_roles >= fits[best].required_roles
    ]
    if len(tables) > 1:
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
        rows, later, hidden = [], enumerate(results.iter_rows(), 1), _hidden_lines(sheet)
        for line, cells in enumerate(sheet.iter_rows(), 1):
            check_size(count := count + max(1, len(cells)), path)
            if any(cell.data_type == "f" for cell in cells):
                # A formula that was never calculated stays as typed, to be refused and not taken for an empty cell.
                values = next(values for n, values in later if n == line)
                cells = [
                    cell if value.value is None and value.data_type == "n" else value
                    for cell, value in zip(cells, values, strict=True)
                ]
            if texts := _trimmed([_cell_text(cell) for cell in cells]):
                rows.append(Row(line, texts, line in hidden))
        if rows:
            yield sheet.title, rows


def _hidden_lines(sheet: Any) -> set[int]:
    """Hidden by a filter or by hand. openpyxl tells this only of a workbook that it has loaded whole."""
    hidden, line = set(), 0
    with sheet._get_source() as source:
        for _, element in iterparse(source):
            if element.tag.endswith("}row"):
                line = int(element.get("r", line + 1))
                if element.get("hidden") in ("1", "true"):
                    hidden.add(line)
                element.clear()
    return hidden


def _cell_text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, datetime):
        return StoredMoment(value.date())
    if isinstance(value, date | time | timedelta):
        return StoredMoment(value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return _tidy(unicodedata.normalize("NFC", str(value)))
    if value != int(value):
        return StoredNumber(f"{value:.15g}")  # all that Excel keeps
    zeros = cell.number_format or ""
    return StoredNumber(str(int(value)).zfill(len(zeros) if set(zeros) == {"0"} else 0))
