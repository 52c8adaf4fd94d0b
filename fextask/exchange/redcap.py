"""Export for REDCap: a data dictionary, and a file of data for each instrument."""

import csv
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from fextask.exchange.bids import Row, child_label, rows_of, seat_labels, seats_of, typed_ids
from fextask.exchange.codebook import EXPORTED, TABLES
from fextask.exchange.csv_export import as_text
from fextask.exchange.source import Source
from fextask.tasks.columns import Column

_HEADINGS = (
    *("Variable / Field Name", "Form Name", "Section Header", "Field Type", "Field Label"),
    *("Choices, Calculations, OR Slider Labels", "Field Note", "Text Validation Type OR Show Slider Number"),
    *("Text Validation Min", "Text Validation Max", "Identifier?", "Branching Logic (Show field only if...)"),
    *("Required Field?", "Custom Alignment", "Question Number (surveys only)", "Matrix Group Name"),
    *("Matrix Ranking?", "Field Annotation"),
)
# Field names are unique across a project, so each instrument's have a prefix.
_PREFIXES = {table.name: table.prefix for table in EXPORTED}
_RECORD = Column("record_id", "text", "A code made from the typed ID, or one guest's seat.")
_CHILD = TABLES["sessions"][0]
_STUDY_RECORD = "study"
_REPEAT = ("record_id", "redcap_repeat_instrument", "redcap_repeat_instance")
_VALIDATIONS = {"integer": "integer", "number": "number"}

_REPLACES = (
    "Uploading a data dictionary replaces all of a REDCap project's instruments. "
    "Use a new project, or add these rows to the project's own dictionary."
)
_UNTRIED = "These files have not been tried on a REDCap server: check what REDCap shows before you confirm an import."
_README = f"""\
{_REPLACES}

{_UNTRIED}

1. Create an empty classic (not longitudinal) project, with auto-numbering of records off.
2. Under Data Dictionary, upload dictionary.csv.
3. Under Project Setup, enable repeating instruments, and tick every instrument but participants:
   {", ".join(TABLES)}.
4. With the Data Import Tool, import data_participants.csv, then the other data_*.csv files in any order. Choose
   commas and the date format YYYY-MM-DD. Skip a file that has only a header. Import a long one in the background.

A record is a child, or a guest in one session. A child's record_id is a hash of the typed ID, the same in every export,
and the field child holds that ID. A computer player's rows go to the record of the session's first exported player.
The participant flow, and deviations that concern no one child, go to a record called {_STUDY_RECORD}.

Instances are numbered from 1 in each export. Importing another export into the same project writes over instances of
the same number, which may belong to other sessions: erase the earlier data first.

Yes is 1 and no is 0. Text that starts with =, +, - or @ has an apostrophe put before it. A spreadsheet drops the zeros
of an ID such as 007, so upload the files without saving them from one.
"""


def write(source: Source, folder: Path) -> list[str]:
    """Fill an empty folder, and return remarks for the user."""
    _append(folder / "dictionary.csv", [list(_HEADINGS), *_dictionary()])
    people = typed_ids(source) | ({} if source.of_studies["flow"].empty else {_STUDY_RECORD: None})
    _append(folder / "data_participants.csv", [[_RECORD.name, _CHILD.name], *map(list, people.items())])
    for table, columns in TABLES.items():
        _append(folder / f"data_{table}.csv", [[*_REPEAT, *(_field(table, column) for column in columns)]])

    seated = seat_labels(source.sessions)
    hosts = {session: record for (session, _), record in reversed(seated.items())}
    instances: dict[str, Counter[str]] = {table: Counter() for table in TABLES}
    for table, frame in source.chunks():
        if "seat" not in frame:
            records = [
                child_label(child) if child else _STUDY_RECORD for (child,) in rows_of(frame.reindex(columns=["child"]))
            ]
        else:
            records = [seated.get(seat) or hosts[seat[0]] for seat in seats_of(frame)]
        _append(folder / f"data_{table}.csv", _numbered(table, records, rows_of(frame), instances[table]))

    (folder / "README.txt").write_text(_README, encoding="utf-8")
    return [_REPLACES, _UNTRIED, "README.txt gives the order of upload, and the instruments to set as repeating."]


def _field(table: str, column: Column) -> str:
    return f"{_PREFIXES[table]}_{column.name}"


def _dictionary() -> Iterator[Row]:
    fields = [(column.name, "participants", column) for column in (_RECORD, _CHILD)]
    fields += [(_field(table, column), table, column) for table, columns in TABLES.items() for column in columns]
    for name, form, column in fields:
        kind = "yesno" if column.kind == "yes/no" else "text"
        validation = "date_ymd" if column.name in ("date", "opens", "closes") else _VALIDATIONS.get(column.kind)
        row = [name, form, None, kind, column.name, None, column.meaning, validation]
        yield row + [None] * (len(_HEADINGS) - len(row))


def _numbered(table: str, records: list[str], rows: list[Row], instances: Counter[str]) -> Iterator[Row]:
    for record, row in zip(records, rows, strict=True):
        instances[record] += 1
        yield [record, table, instances[record], *row]


def _append(path: Path, rows: Iterable[Row]) -> None:
    """The byte order mark is how REDCap knows UTF-8. Python writes it only at the start of the file."""
    with path.open("a", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)
