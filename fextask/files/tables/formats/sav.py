"""SPSS's data files. The variables' names are line 1.

A labelled value is read as its number, and never as its label, which may be somebody's name.
"""

import io
from collections.abc import Mapping, Sequence
from typing import Any

import pyreadstat

from fextask.files.tables import rows
from fextask.files.tables.formats.sheets import Layout, cell_text, laid_out
from fextask.files.tables.rows import LabelledHeading, Row, StoredMissing, check_size


def read_sheets(raw: bytes) -> dict[str, list[Row]]:
    """Its one table, which has no title."""
    _, about = pyreadstat.read_sav(io.BytesIO(raw), metadataonly=True, output_format="dict")
    width = max(1, about.number_columns)
    stated_rows = about.number_rows or 0
    check_size(stated_rows, stated_rows * width)
    past_the_limit = min(rows.MAX_ROWS, rows.MAX_CELLS // width) + 1  # not every file states its rows
    values, about = pyreadstat.read_sav(
        io.BytesIO(raw), user_missing=True, output_format="dict", row_limit=past_the_limit
    )
    columns = [
        [name, *(_text(value, about.missing_ranges.get(name, ())) for value in cells)] for name, cells in values.items()
    ]
    check_size(len(columns[0]) - 1, (len(columns[0]) - 1) * width)
    header, *records = laid_out(map(list, zip(*columns, strict=True)), Layout())
    labels = about.column_names_to_labels
    headings: list[str] = [LabelledHeading.of(name, labels.get(name) or "") for name in header.cells]
    return {"": [header._replace(cells=headings), *records]}


def _text(value: Any, missing_ranges: Sequence[Mapping[str, Any]]) -> str:
    if value is None or value != value:  # NaN, which is SPSS's empty cell
        return ""
    comparable = [each for each in missing_ranges if type(each["lo"]) is type(value)]
    if any(each["lo"] <= value <= each["hi"] for each in comparable):
        return StoredMissing(cell_text(value))
    return cell_text(value)
