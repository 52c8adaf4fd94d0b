"""The tables as xlsx, Parquet and SPSS. Each library is imported only for its own format."""

import errno
import textwrap
from collections import Counter, defaultdict
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import pandas as pd

from fextask.exports.codebook import CODEBOOK_HEADER, TABLES, codebook_rows
from fextask.exports.csv_export import arrow_table
from fextask.exports.source import Source

SHEET_ROWS = 1_048_575  # under the header
WORKBOOK = "fextask.xlsx"
SPSS_LABEL_BYTES = 255
_SPSS_NOTE_WIDTH = 80


def write_xlsx(source: Source, folder: Path) -> list[str]:
    import xlsxwriter
    from xlsxwriter.exceptions import FileCreateError

    options = {"constant_memory": True, "tmpdir": folder, "use_zip64": True}
    book = xlsxwriter.Workbook(folder / WORKBOOK, options)
    bold, written = book.add_format({"bold": True}), Counter[str]()

    def new_sheet(title: str, headers: list[str]) -> Any:
        sheet = book.add_worksheet(title)
        sheet.write_row(0, 0, headers, bold)
        sheet.freeze_panes(1, 0)
        sheet.set_column(0, len(headers) - 1, 16)
        return sheet

    def add(name: str, headers: list[str], row: Any) -> None:
        part, place = divmod(written[name], SHEET_ROWS)
        if part and not place:
            sheets[name] = new_sheet(f"{name}_{part + 1}", headers)
        for column, cell in enumerate(row):
            if cell is not None:  # `write` would guess, and take "=..." for a formula
                write = sheets[name].write_string if isinstance(cell, str) else sheets[name].write_number
                write(place + 1, column, cell)
        written[name] += 1

    headers = {name: [column.name for column in columns] for name, columns in TABLES.items()}
    headers["codebook"] = list(CODEBOOK_HEADER)
    sheets = {name: new_sheet(name, names) for name, names in headers.items()}
    for name, frame in source.chunks():
        for row in zip(*(column.to_pylist() for column in arrow_table(name, frame).columns), strict=True):
            add(name, headers[name], row)
    for entry in codebook_rows():
        add("codebook", headers["codebook"], entry)
    try:
        book.close()
    except FileCreateError as error:
        raise error.args[0] from error  # the OSError behind it
    return [
        f"{name} is too long for one sheet, and goes on in {name}_2."
        for name, count in written.items()
        if count > SHEET_ROWS
    ]


def write_parquet(source: Source, folder: Path) -> list[str]:
    from pyarrow import parquet

    with ExitStack() as stack:
        writers: dict[str, Any] = {}
        for name, frame in source.chunks():
            table = arrow_table(name, frame)
            if name not in writers:
                writers[name] = stack.enter_context(parquet.ParquetWriter(folder / f"{name}.parquet", table.schema))
            writers[name].write_table(table)
    return []


def write_spss(source: Source, folder: Path) -> list[str]:
    """A .sav file is written in one piece, so this format alone holds a whole table in memory."""
    import pyreadstat

    parts = defaultdict(list)
    for name, frame in source.chunks():
        parts[name].append(frame)
    for name, columns in TABLES.items():
        frame = pd.concat(parts.pop(name), ignore_index=True)
        plain = {}
        for each in columns:
            cells = frame[each.name]
            plain[each.name] = cells.fillna("").astype(object) if each.kind == "text" else cells.astype(float)
        path = folder / f"{name}.sav"
        labels = {each.name: _spss_label(each.meaning) for each in columns}
        cut = [f"{each.name}: {each.meaning}" for each in columns if labels[each.name] != each.meaning]
        try:
            pyreadstat.write_sav(
                pd.DataFrame(plain),
                path,
                file_label=f"fextask {name}",
                column_labels=labels,
                note=[line for meaning in cut for line in _spss_note(meaning)] or None,
                variable_value_labels={each.name: {0: "no", 1: "yes"} for each in columns if each.kind == "yes/no"},
                variable_format={
                    each.name: "F12.3" if each.kind == "number" else "F12.0" for each in columns if each.kind != "text"
                },
                variable_measure={
                    each.name: "scale" if each.kind in ("number", "integer") else "nominal" for each in columns
                },
                row_compress=True,
            )
        except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
            raise OSError(0, str(error)) from error
        _require_whole(path, columns[-1].name, len(frame))
    return []


def _spss_label(meaning: str) -> str:
    """Shortened between words, because SPSS would cut a long label anywhere, even inside a letter."""
    if len(meaning.encode()) <= SPSS_LABEL_BYTES:
        return meaning
    more = " ... (see DISPLAY DOCUMENTS)"
    start = meaning.encode()[: SPSS_LABEL_BYTES - len(more)].decode(errors="ignore")
    return start.rsplit(" ", 1)[0] + more


def _spss_note(meaning: str) -> list[str]:
    """A line of a note is measured in bytes."""
    widest_letter = max(len(letter.encode()) for letter in meaning)
    return textwrap.wrap(meaning, _SPSS_NOTE_WIDTH // widest_letter, break_on_hyphens=False)


def _require_whole(path: Path, last_column: str, rows: int) -> None:
    """pyreadstat says nothing when a write fails, so the file is read back."""
    import pyreadstat

    cut_short = OSError(errno.ENOSPC, f"{path.name} was cut short")
    try:
        found, _ = pyreadstat.read_sav(path, usecols=[last_column])
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError) as error:
        raise cut_short from error
    if found.shape != (rows, 1):
        raise cut_short
