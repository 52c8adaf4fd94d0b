"""Find each child's record in an existing REDCap project, from a list that the project itself exported.

REDCap makes a record for any ID that it does not know, and writes into whichever record has an ID that it does know.
So a record's ID is only ever copied from the list, letter for letter, and never guessed.
"""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from fextask.errors import EntryError, near_match
from fextask.exports.redcap_instruments import FIELD_PREFIX
from fextask.files.formulas import as_text
from fextask.files.tables.grid import TableFile
from fextask.files.tables.rows import MAX_BYTES, quoted
from fextask.files.text import plain_text
from fextask.wording import listed_up_to

EVENT = "redcap_event_name"
_FIRST_HEADING = re.compile(r'"?[a-z][a-z0-9_]*"?(?:([,;\t|^])|$)', re.MULTILINE)
_COUNTING_NUMBER = re.compile(r"[1-9]\d*")
_EXPORT_AGAIN = (
    'In REDCap, export the record ID and the field with the children\'s IDs as "CSV / Microsoft Excel (raw data)", '
    "and give that file without opening it."
)
_SHOWN = 8
Rows = list[dict[str, str]]


@dataclass(frozen=True)
class Project:
    """What the user gave."""

    records: TableFile
    child_field: str | None = None  # the field that holds fextask's IDs
    event: str | None = None


@dataclass(frozen=True)
class Records:
    id_field: str  # the name of the project's record ID field
    child_field: str
    event: str | None  # in a longitudinal project
    of_child: Mapping[str, str]  # each record's ID, by the child's


def given_project(records: TableFile | None, child_field: str | None, event: str | None) -> Project | None:
    """None if nothing was given, which means a new project."""
    child_field, event = (child_field or "").strip() or None, (event or "").strip() or None
    if records:
        return Project(records, child_field, event)
    if child_field or event:
        raise EntryError(
            "A field or an event needs the project's list of records too.",
            "redcap_records",
            command="Add: --redcap-records FILE",
        )
    return None


def find_records(project: Project, children: Collection[str]) -> Records:
    rows = _read(project.records)
    id_field = next(iter(rows[0]))
    event = _event(project, rows)
    if event:  # data for an event of another arm would make the record in that arm too
        rows = [row for row in rows if _arm(row[EVENT]) == _arm(event)]
    child_field = _child_field(project, rows, children)
    pairs = {(row[child_field].strip(), row[id_field]) for row in rows if row[child_field].strip() in children}
    _require_one_to_one(pairs, child_field)
    return Records(id_field, child_field, event, dict(pairs))


def _read(file: TableFile) -> Rows:
    def refusal(problem: str) -> EntryError:
        return EntryError(f"{file.path} {problem}. {_EXPORT_AGAIN}", "redcap_records")

    if len(file.raw) > MAX_BYTES:
        raise refusal("is too large")
    text = plain_text(file.raw, file.path)
    if not (first := _FIRST_HEADING.match(text)):
        raise refusal("does not begin with the name of a REDCap field, such as record_id")
    try:
        headings, *lines = filter(None, csv.reader(io.StringIO(text), delimiter=first[1] or ",", strict=True))
    except csv.Error as error:
        raise refusal("is not a whole CSV file") from error
    if not lines:
        raise refusal("lists no records")
    if any(len(line) != len(headings) or not line[0] for line in lines):
        raise refusal("has a row that is cut short, too long or without a record ID")
    return [dict(zip(headings, line, strict=True)) for line in lines]


def _arm(event: str) -> str:
    """REDCap names an event such as baseline_arm_1, and adds a letter to tell two alike apart."""
    return "".join(re.findall(r"_arm_(\d+)[a-z]*$", event))


def _event(project: Project, rows: Rows) -> str | None:
    """An event that has no data yet is not in the list, so it is enough for its arm to be."""
    events = list(dict.fromkeys(row[EVENT] for row in rows if EVENT in row))
    if not events and project.event:
        raise EntryError(f"{project.records.path} has no events, so name none.", "redcap_event")
    if len(events) <= 1 and not project.event:
        return events[0] if events else None
    if not project.event or _arm(project.event) not in map(_arm, events):
        raise EntryError(
            "Name the event that is to hold the results, and give the list again. "
            f"It has {listed_up_to(_SHOWN, events)}.",
            "redcap_event",
            command="Add: --redcap-event NAME",
        )
    return project.event


def _child_field(project: Project, rows: Rows, children: Collection[str]) -> str:
    found = {field: {row[field].strip() for row in rows}.intersection(children) for field in rows[0]}
    if named := project.child_field:
        if named not in found:
            raise EntryError(f"The list has no field {quoted(named)}. {near_match(named, found)}", "redcap_field")
        candidates = [named] if found[named] else []
    else:
        candidates = [field for field, ids in found.items() if ids and not field.startswith("redcap_")]
        # An earlier import's fields repeat the IDs. They are wanted only where the project has no field of its own.
        candidates = [field for field in candidates if not field.startswith(FIELD_PREFIX)] or candidates[:1]
    if not candidates:
        raise EntryError(
            f"{project.records.path} has the ID of no child in this export{f' under {named}' if named else ''}. "
            f"IDs must match letter for letter. {_EXPORT_AGAIN}",
            "redcap_records",
        )
    # Child 7 and the project's seventh record need not be the same person.
    by_chance = all(_COUNTING_NUMBER.fullmatch(each) for each in found[candidates[0]])
    if not named and (len(candidates) > 1 or by_chance):
        raise EntryError(
            "Name the field that holds the children's fextask IDs, and give the list again. "
            "A match by chance would put results in someone else's record. "
            f"Some of the IDs are found under {listed_up_to(_SHOWN, candidates)}.",
            "redcap_field",
            command="Add: --redcap-field NAME",
        )
    return candidates[0]


def _require_one_to_one(pairs: set[tuple[str, str]], child_field: str) -> None:
    records, children = defaultdict(list), defaultdict(list)
    for child, record in sorted(pairs):
        records[child].append(record)
        children[record].append(child)
    faults = [
        f"The child {quoted(child)} is in the records {listed_up_to(_SHOWN, several)}, under {child_field}."
        for child, several in records.items()
        if len(several) > 1
    ]
    faults += [
        f"The record {quoted(record)} has the children {listed_up_to(_SHOWN, several)}, under {child_field}."
        for record, several in children.items()
        if len(several) > 1
    ]
    faults += [
        f"The name of the record {quoted(record)} would run as a formula in a spreadsheet."
        for record in children
        if as_text(record) != record
    ]
    if faults:
        raise EntryError(
            f"{' '.join(faults[:_SHOWN])} Put that right in REDCap, and export its list again.", "redcap_records"
        )
