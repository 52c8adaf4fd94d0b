"""REDCap gives a child a row for each event, and writes what was entered once, such as their ID, on only one."""

from collections import defaultdict
from collections.abc import Container

from fextask.files.tables.headings import fold, folded
from fextask.files.tables.missing import is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted

_OF_EVENTS = folded(
    "redcap_event_name", "redcap_repeat_instrument", "redcap_repeat_instance",
    "Event Name", "Repeat Instrument", "Repeat Instance",
)  # fmt: skip


def fill_ids_within_records(table: Sheet, registered: Container[str]) -> list[Row]:
    """Returns the rows that got their ID in this way. A record with two IDs gives none."""
    record = record_column(table)
    child = table.columns.get("child")
    if record is None or child is None or record == child:
        return []
    ids = defaultdict(set)
    lacking = []
    for row in table.rows:
        if is_missing(row.cells[record]):
            continue
        if is_missing(row.cells[child]) and row.cells[child] not in registered:
            lacking.append(row)
        else:
            ids[row.cells[record]].add(row.cells[child])
    filled = [row for row in lacking if len(ids[row.cells[record]]) == 1]
    for row in filled:
        (row.cells[child],) = ids[row.cells[record]]
    if filled:
        headings = table.header.cells
        table.notes.append(
            f"Where {quoted(headings[child])} is empty, it comes from a row with the same {quoted(headings[record])}."
        )
    return filled


def record_column(table: Sheet) -> int | None:
    """A project may rename it, but in an export with events it is always the first."""
    headings = [fold(heading) for heading in table.header.cells]
    if "recordid" in headings:
        return headings.index("recordid")
    if headings[0] and headings[0] not in _OF_EVENTS and not _OF_EVENTS.isdisjoint(headings[1:2]):
        return 0
    return None
