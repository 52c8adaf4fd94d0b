"""LibreOffice's workbooks.

calamine reads the values. It knows nothing of hidden rows, merged cells or formats, and it reserves memory for the
whole rectangle that a sheet spans, so the sheets are surveyed first.
"""

import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import IO
from xml.etree.ElementTree import Element, iterparse
from zipfile import ZipFile

from python_calamine import CalamineWorkbook, SheetVisibleEnum

from fextask.files.tables.formats.sheets import Layout, Merged, cell_text, laid_out
from fextask.files.tables.rows import Row, check_size

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class _Survey:
    layout: Layout = field(default_factory=Layout)
    formats: dict[tuple[int, int], str] = field(default_factory=dict)  # by line and column
    next_line: int = 1
    width: int = 0


def read_sheets(raw: bytes) -> dict[str, list[Row]]:
    """The visible sheets, by title."""
    with ZipFile(io.BytesIO(raw)) as archive:
        surveys = dict(_surveys(archive.open("content.xml")))
    book = CalamineWorkbook.from_filelike(io.BytesIO(raw))
    return {
        each.name: _rows(book.get_sheet_by_name(each.name).to_python(skip_empty_area=False), surveys[each.name])
        for each in book.sheets_metadata
        if each.visible == SheetVisibleEnum.Visible
    }


def _rows(values: Sequence[Sequence[object]], survey: _Survey) -> list[Row]:
    lines = (
        [cell_text(value, survey.formats.get((line, column), "")) for column, value in enumerate(row)]
        for line, row in enumerate(values, 1)
    )
    return laid_out(lines, survey.layout)


def _surveys(content: IO[bytes]) -> Iterator[tuple[str, _Survey]]:
    survey = _Survey()
    for _, element in iterparse(content):
        if element.tag == f"{_TABLE}table-row":
            _survey_row(element, survey)
            element.clear()
        elif element.tag == f"{_TABLE}table":
            yield element.get(f"{_TABLE}name", ""), survey
            survey = _Survey()


def _survey_row(row: Element, survey: _Survey) -> None:
    lines = range(survey.next_line, survey.next_line + _count(row, "rows-repeated"))
    survey.next_line = lines.stop
    columns = range(0)
    for cell in row:
        columns = range(columns.stop, columns.stop + _count(cell, "columns-repeated"))
        if cell.get(_VALUE_TYPE) is None and len(cell) == 0:
            continue
        survey.width = max(survey.width, columns.stop)
        check_size(lines[-1], lines[-1] * survey.width)
        if row.get(f"{_TABLE}visibility", "visible") != "visible":
            survey.layout.hidden.update(lines)
        if number_format := _number_format(cell):
            survey.formats |= {(line, column): number_format for line in lines for column in columns}
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down > 1 or across > 1:
            survey.layout.merged.append(
                Merged(range(lines[0], lines[0] + down), range(columns[0], columns[0] + across))
            )


def _count(element: Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))


def _number_format(cell: Element) -> str:
    """As Excel would write it, where the cell shows more than its value: 007, 314.00 or 85%."""
    if cell.get(_VALUE_TYPE) == "percentage":
        return "0%"
    shown = "".join(cell.itertext()).strip()
    if cell.get(_VALUE_TYPE) == "float" and re.fullmatch(r"0\d+|\d+[.,]\d*0", shown):
        return re.sub(r"\d", "0", shown).replace(",", ".")
    return ""
