"""Export for REDCap: a ZIP and a file of data for each instrument, and the steps to upload them."""

import csv
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

import pandas as pd

from fextask.exports.bids import Row, child_label, rows_of, seat_labels, seats_of, typed_ids
from fextask.exports.codebook import TABLES
from fextask.exports.redcap_instruments import FIELDS, PARTICIPANTS, instrument_name, write_instruments
from fextask.exports.redcap_records import EVENT, Records
from fextask.exports.source import Source
from fextask.files.formulas import as_text
from fextask.wording import listed_up_to

# No existing project has a record ID field of this name, so none will take files that were meant for a new one.
OWN_ID_FIELD = "fextask_record"
_STUDY = "study"  # the label of rows that concern no one child
_REPEAT = ("redcap_repeat_instrument", "redcap_repeat_instance")
_MOST_NAMED = 50

_UNTRIED = "These files have not been tried on a REDCap server: check what REDCap shows before you confirm an import."
_FOR_A_NEW_PROJECT = (
    "The data files are for a new REDCap project, and an existing one will refuse them. To add to an existing project, "
    "export again with its list of records: see docs/reference/redcap.md."
)
_NEW_PROJECT = f"""\
Create an empty classic (not longitudinal) project, with auto-numbering of records off. In the Online Designer,
   rename its first field from record_id to {OWN_ID_FIELD}. Never do that in a project that has records."""
_README = """\
{purpose}

{untried}

1. {project}
2. In the Online Designer, choose Upload instrument ZIP, once for each file in the folder instruments. You can skip
   one that the project already has, or whose data file has only a header. This deletes nothing.
3. Under Project Setup, enable repeating instruments, and tick every instrument whose name begins with fextask, except
   {participants}.
4. With the Data Import Tool, import data_participants.csv, then the other data_*.csv files in any order. Choose
   commas and the date format YYYY-MM-DD, keep the record names that are in the file, and let blank values overwrite.
   Import a long file in the background.

A child's rows are numbered from 1 in each export. A later import writes over the instances of the same number, so
export with the same filters each time. If a child now has fewer rows than before, delete the rest in REDCap.

Yes is 1 and no is 0. Text that starts with =, +, - or @ has an apostrophe put before it. A spreadsheet drops the zeros
of an ID such as 007, so upload the files without saving them from one.
"""


def write(source: Source, folder: Path, records: Records | None = None) -> list[str]:
    """Fill an empty folder, and return remarks for the user. Without `records`, the data is for a new project."""
    write_instruments(folder / "instruments")
    people = typed_ids(source)
    if records:
        record_of = {child_label(child): record for child, record in sorted(records.of_child.items())}
        id_field = records.id_field
        event = {EVENT: records.event} if records.event else {}
        purpose = _for_the_project(records, people)
        project = "Open the project that the list of records came from."
        if records.event:
            project += f" After step 2, designate the new instruments for the event {records.event}."
    else:
        if not source.of_studies["flow"].empty:
            people[_STUDY] = None
        record_of = {label: label for label in people}
        id_field, event, purpose, project = OWN_ID_FIELD, {}, _FOR_A_NEW_PROJECT, _NEW_PROJECT

    participants = ([record, *event.values(), people[label]] for label, record in record_of.items())
    _append(folder / f"data_{PARTICIPANTS}.csv", [[id_field, *event, *FIELDS[PARTICIPANTS]], *participants])
    for table in TABLES:
        _append(folder / f"data_{table}.csv", [[id_field, *event, *_REPEAT, *FIELDS[table]]])
    owners = _Owners(source.sessions, record_of)
    instances = Counter[tuple[str, str]]()
    for table, frame in source.chunks():
        rows = []
        for record, row in zip(owners.records(frame), rows_of(frame), strict=True):
            if record:
                instances[table, record] += 1
                rows.append([record, *event.values(), instrument_name(table), instances[table, record], *row])
        _append(folder / f"data_{table}.csv", rows)

    steps = _README.format(
        purpose=purpose, untried=_UNTRIED, project=project, participants=instrument_name(PARTICIPANTS)
    )
    (folder / "README.txt").write_text(steps, encoding="utf-8")
    return [purpose, _UNTRIED, "README.txt gives the order of upload, and the instruments to set as repeating."]


def _for_the_project(records: Records, people: Mapping[str, str | None]) -> str:
    said = f"The data goes to {len(records.of_child)} of the project's records, matched by {records.child_field}."
    if absent := sorted(child for child in people.values() if child and child not in records.of_child):
        where = f"the arm of {records.event}" if records.event else "the project"
        said += f" Left out, as they have no record in {where}: {listed_up_to(_MOST_NAMED, absent)}."
    return f"{said} Guests, the participant flow and a whole study's deviations belong to no record, and are left out."


class _Owners:
    """Whose record each row goes to. A computer player's go to the first player of that session who has a record."""

    def __init__(self, sessions: pd.DataFrame, record_of: Mapping[str, str]) -> None:
        self._record_of = record_of
        self._seated = {seat: record_of.get(label) for seat, label in seat_labels(sessions).items()}
        self._hosts: dict[str, str] = {}
        for (session, _), record in self._seated.items():
            if record:
                self._hosts.setdefault(session, record)

    def records(self, frame: pd.DataFrame) -> list[str | None]:
        if "seat" in frame:
            return [self._seated.get(seat, self._hosts.get(seat[0])) for seat in seats_of(frame)]
        children = rows_of(frame.reindex(columns=["child"]))
        return [self._record_of.get(child_label(child) if child else _STUDY) for (child,) in children]


def _append(path: Path, rows: Iterable[Row]) -> None:
    """The byte order mark is how REDCap knows UTF-8. Python writes it only at the start of the file."""
    with path.open("a", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(map(as_text, row) for row in rows)
