"""Excel's workbooks since 2007."""

import io
import warnings
from collections.abc import Iterator
from typing import IO, Any
from xml.etree.ElementTree import iterparse
from zipfile import ZipFile

from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from fextask.files.tables.formats.sheets import Layout, Merged, cell_text, laid_out
from fextask.files.tables.rows import Row, check_size


def read_sheets(raw: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by title."""
    with ZipFile(io.BytesIO(raw)) as archive:
        parts = [name for name in archive.namelist() if "worksheets/" in name and name.endswith(".xml")]
        layouts = {name: _layout(archive.open(name)) for name in parts}
    with warnings.catch_warnings(action="ignore"):  # about styles and extensions, which do not matter here
        typed = load_workbook(io.BytesIO(raw), read_only=True, data_only=False)
        computed = load_workbook(io.BytesIO(raw), read_only=True, data_only=True)  # with its formulas' results
        return {
            sheet.title: laid_out(_lines(sheet, results), layouts[sheet._worksheet_path])
            for sheet, results in zip(typed.worksheets, computed.worksheets, strict=True)
            if sheet.sheet_state == "visible"
        }


def _layout(part: IO[bytes]) -> Layout:
    """openpyxl tells this only of a workbook that it has loaded whole, which is too late to refuse a huge one."""
    layout = Layout()
    line = row_count = cell_count = 0
    for _, element in iterparse(part):
        if element.tag.endswith("}row"):
            line = int(element.get("r", line + 1))
            if element.get("hidden") in ("1", "true"):
                layout.hidden.add(line)
            filled = sum(len(cell) > 0 for cell in element)
            if filled:
                row_count += 1
            cell_count += filled
            check_size(row_count, cell_count)
            element.clear()
        elif element.tag.endswith("}mergeCell"):
            left, top, right, bottom = range_boundaries(element.attrib["ref"])
            layout.merged.append(Merged(range(top, bottom + 1), range(left - 1, right)))
    return layout


def _lines(sheet: Any, results: Any) -> Iterator[list[str]]:
    sheet.reset_dimensions()  # some programs state them wrongly
    results.reset_dimensions()
    calculated = enumerate(results.iter_rows(), 1)
    cell_count = 0
    for line, cells in enumerate(sheet.iter_rows(), 1):
        cell_count += max(1, len(cells))
        check_size(0, cell_count)
        if any(cell.data_type == "f" for cell in cells):
            # A formula that was never calculated stays as typed, to be refused and not taken for an empty cell.
            values = next(values for n, values in calculated if n == line)
            cells = [
                cell if value.value is None and value.data_type == "n" else value
                for cell, value in zip(cells, values, strict=True)
            ]
        yield [cell_text(cell.value, cell.number_format or "") for cell in cells]
