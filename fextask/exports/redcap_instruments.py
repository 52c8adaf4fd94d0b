"""Each exported table as a ZIP for REDCap's Online Designer, which adds an instrument and deletes none.

Instruments and fields have fextask's own prefixes, so that no data lands in a project's own "visits" or "vis_date".
"""

import csv
import io
from collections.abc import Mapping
from pathlib import Path
from zipfile import ZipFile

from fextask.exports.codebook import EXPORTED, TABLES
from fextask.tasks.columns import Column

FIELD_PREFIX = "fx_"
PARTICIPANTS = "participants"  # the one instrument that does not repeat
# By table, each column under the name of its field.
FIELDS: Mapping[str, Mapping[str, Column]] = {
    PARTICIPANTS: {f"{FIELD_PREFIX}child": TABLES["sessions"][0]},
    **{
        table.name: {f"{FIELD_PREFIX}{table.prefix}_{column.name}": column for column in table.columns}
        for table in EXPORTED
    },
}
_HEADINGS = (
    "Variable / Field Name",
    "Form Name",
    "Section Header",
    "Field Type",
    "Field Label",
    "Choices, Calculations, OR Slider Labels",
    "Field Note",
    "Text Validation Type OR Show Slider Number",
    "Text Validation Min",
    "Text Validation Max",
    "Identifier?",
    "Branching Logic (Show field only if...)",
    "Required Field?",
    "Custom Alignment",
    "Question Number (surveys only)",
    "Matrix Group Name",
    "Matrix Ranking?",
    "Field Annotation",
)
_DAYS = {"date", "opens", "closes"}
# What can tell who a child is: the ID, any date, the place, the staff, and whatever was typed freely about the child.
_IDENTIFYING = {"child", *_DAYS, "started", "played", "site", "cluster", "device", "operator", "excluded_reason"}
_IDENTIFYING_IN = {"covariates": {"value", "number"}, "outcomes": {"outcome"}, "deviations": {"detail"}}
_VALIDATIONS = {"integer": "integer", "number": "number"}


def instrument_name(table: str) -> str:
    return f"fextask_{table}"


def write_instruments(folder: Path) -> None:
    folder.mkdir()
    for table, fields in FIELDS.items():
        text = io.StringIO()
        writer = csv.DictWriter(text, _HEADINGS)
        writer.writeheader()
        writer.writerows(_described(table, field, column) for field, column in fields.items())
        with ZipFile(folder / f"{instrument_name(table)}.zip", "w") as archive:
            archive.writestr("instrument.csv", text.getvalue())


def _described(table: str, field: str, column: Column) -> dict[str, str]:
    identifying = column.name in _IDENTIFYING or column.name in _IDENTIFYING_IN.get(table, ())
    validation = "date_ymd" if column.name in _DAYS else _VALIDATIONS.get(column.kind, "")
    return {
        "Variable / Field Name": field,
        "Form Name": instrument_name(table),
        "Field Type": "yesno" if column.kind == "yes/no" else "text",
        "Field Label": column.name,
        "Field Note": column.meaning,
        "Text Validation Type OR Show Slider Number": validation,
        "Identifier?": "y" if identifying else "",
    }
