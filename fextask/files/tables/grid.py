"""The rows of a table file of any kind, as text."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NamedTuple, Self

from fextask.errors import FextaskError
from fextask.files.tables.formats.delimited import possible_separators, split
from fextask.files.tables.formats.kinds import SAVE_AGAIN, reader_for, refuse_markup
from fextask.files.tables.rows import MAX_BYTES, MAX_MB, Row, TooLargeError, quoted
from fextask.files.text import plain_text, read_bytes

HEADER_WITHIN_ROWS = 50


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


def read_rows(file: TableFile, encoding: str | None, find_header: FindHeader) -> tuple[str, list[Row]]:
    """What to call the table, and its rows that hold anything. The best header decides the separator or the sheet."""
    if len(file.raw) > MAX_BYTES:
        raise FextaskError(
            f"{file.path} is larger than the limit of {MAX_MB} MB. Remove what is not needed, or split it."
        )
    try:
        read_sheets = reader_for(file.raw, file.path)
        sheets = read_sheets(file.raw) if read_sheets else None
    except (FextaskError, TooLargeError):
        raise
    except Exception as error:  # the libraries pass on whatever their zip and XML parsers raise
        raise FextaskError(f"{file.path} is damaged, or has a password. {SAVE_AGAIN}") from error
    if sheets is None:
        return str(file.path), _from_text(plain_text(file.raw, file.path, encoding), file.path, find_header)
    return _best_sheet({title: rows for title, rows in sheets.items() if rows}, file.path, find_header)


def _from_text(text: str, path: Path, find_header: FindHeader) -> list[Row]:
    refuse_markup(text, path)
    text, separators = possible_separators(text)
    # The search is lenient, since a title may hold any quotes. The table is not: an open quote would swallow rows.
    headers = {
        separator: find_header(list(islice(split(text, 1, separator, path, strict=False), HEADER_WITHIN_ROWS)))
        for separator in separators
    }
    separator = max(headers, key=lambda each: headers[each][1])
    header, _ = headers[separator]
    return list(split(text, header.line, separator, path, strict=True))


def _best_sheet(sheets: Mapping[str, list[Row]], path: Path, find_header: FindHeader) -> tuple[str, list[Row]]:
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
    return f"{path}, sheet {quoted(best)}" if best else str(path), sheets[best]
