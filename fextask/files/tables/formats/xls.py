"""Excel's workbooks before 2007. Unlike calamine, xlrd tells which rows are hidden and how numbers are shown."""

import io
from typing import Any

import xlrd

from fextask.files.tables.formats.sheets import Layout, Merged, cell_text, laid_out
from fextask.files.tables.rows import Row, check_size


def read_sheets(raw: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by title."""
    book = xlrd.open_workbook(file_contents=raw, formatting_info=True, ragged_rows=True, logfile=io.StringIO())
    return {sheet.name: _rows(book, sheet) for sheet in book.sheets() if sheet.visibility == 0}


def _rows(book: Any, sheet: Any) -> list[Row]:
    check_size(sheet.nrows, sum(map(sheet.row_len, range(sheet.nrows))))
    layout = Layout(
        hidden={n + 1 for n, row in sheet.rowinfo_map.items() if row.hidden},
        merged=[Merged(range(top + 1, end + 1), range(left, right)) for top, end, left, right in sheet.merged_cells],
    )
    return laid_out(([_text(book, cell) for cell in row] for row in sheet.get_rows()), layout)


def _text(book: Any, cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_DATE:
        moment = xlrd.xldate_as_datetime(cell.value, book.datemode)
        return cell_text(moment if cell.value >= 1 else moment.time())
    if cell.ctype == xlrd.XL_CELL_BOOLEAN:
        return cell_text(bool(cell.value))
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return cell_text(xlrd.error_text_from_code[cell.value])
    return cell_text(cell.value, book.format_map[book.xf_list[cell.xf_index].format_key].format_str or "")
