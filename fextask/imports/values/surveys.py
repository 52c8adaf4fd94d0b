"""What survey tools add to the answers: their own bookkeeping, and zeros for forms that nobody opened."""

import re
from collections.abc import Sequence

from fextask.files.tables.headings import fold, folded, without_brackets, words
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.imports.values.redcap_events import record_column
from fextask.wording import listed_up_to

BOOKKEEPING = "a survey tool's bookkeeping"
# Only a survey tool writes these.
_SIGNATURES = folded(
    "response id", "respondent id", "collector id", "recorded date", "distribution channel", "user language",
    "external reference", "submitdate", "lastpage", "startlanguage", "datestamp", "interviewtime", "refurl",
    "date submitted", "date started", "date last action", "start language", "questnnr", "lastdata", "maxpage",
    "missrel", "time_rsi", "time_sum", "deg_time", "mailsent", "q_viewer", "repeat instance", "repeat instrument",
    "event name", "data access group", "survey identifier", "timestamp", "zeitstempel", "marca temporal",
    "instance id", "submission id", "submission date", "last modified time", "form version", "device id",
    "lfdn", "dispcode", "external_lfdn", "network id", "submit date", "antwort id", "horodateur", "_uuid",
)  # fmt: skip
_SIGNATURE_PATTERN = re.compile(
    r"redcap_.*|.*_timestamp|Q_[A-Z]\w+|.*_(First Click|Last Click|Page Submit|Click Count)|record_id"
    r"|Duration \(in seconds\)"
)
# A heading made of these alone could be an outcome in a table of the user's own, such as "progress".
_WORDS = folded(
    "status", "progress", "duration", "finished", "start", "end", "date", "response", "type", "complete", "seed",
    "completed", "completion", "time", "taken", "spent", "token", "case", "serial", "ref", "mode", "started",
    "missing", "language", "version", "consent", "page", "index", "submission", "submitted", "survey", "ended",
    "tester", "quality", "quota", "browser", "device", "elapsed", "created", "modified", "approvals", "respondent",
    "fortschritt", "dauer", "beendet", "startdatum", "enddatum", "antworttyp", "seite", "zufallsgeneratorstartwert",
    "startzeit", "fertigstellungszeit", "gesamtzeit", "bearbeitungszeit", "progreso", "duración", "finalizado",
    "progression", "durée", "terminé", "attempt", "session",
)  # fmt: skip
_FILLERS = folded(
    "number", "total", "last", "in", "of", "to", "at", "is", "seconds", "sec", "s", "minutes", "percent", "letzte"
)
_PATTERN_IN_A_SURVEY = re.compile(r"_.*|.*_complete|TIME\d{3}|groupTime\d+|rts\d+|.*_DO(_.*)?|\w+Time")
_FEWEST_TO_TELL = 3
_UNOPENED = folded("0", "incomplete")
_UNTICKED = folded("0", "unchecked")


def bookkeeping_columns(table: Sheet) -> set[int]:
    headings = table.header.cells
    found = {n for n in range(len(headings)) if _is_signature(headings[n]) or _is_form_status(table, n)}
    record = record_column(table)
    if record is not None:
        found.add(record)
    if not from_a_survey_tool(headings):
        return found
    found |= {
        n for n, each in enumerate(headings) if is_usual_in_a_survey(each) or _PATTERN_IN_A_SURVEY.fullmatch(each)
    }
    # The tool's own columns come first, so one that stands among them is the tool's too, whatever it is called.
    leading = [n for n in found if n < table.columns.get("child", 0) and not _PATTERN_IN_A_SURVEY.match(headings[n])]
    if len(leading) >= _FEWEST_TO_TELL:
        found.update(range(max(leading)))
    return found


def from_a_survey_tool(headings: Sequence[str]) -> bool:
    usual = [each for each in headings if is_usual_in_a_survey(each) and fold(each) != "date"]
    return (
        {"Start time", "Completion time"} <= set(headings)
        or len(usual) > _FEWEST_TO_TELL
        or any(map(_is_signature, headings))
    )


def _is_signature(heading: str) -> bool:
    return fold(without_brackets(heading)) in _SIGNATURES or bool(_SIGNATURE_PATTERN.fullmatch(heading))


def is_usual_in_a_survey(heading: str) -> bool:
    """Such a column may be an outcome in the user's own table, but it is no fact about a child."""
    own = set(words(without_brackets(heading))) - _FILLERS
    return bool(own) and own <= _WORDS


def _is_form_status(table: Sheet, n: int) -> bool:
    """REDCap ends each form with one, as 0, 1 or 2, or in words."""
    heading = table.header.cells[n]
    if heading == "Complete?":
        return True
    return (
        heading.endswith("_complete")
        and set(table.column(n)) <= {"", "0", "1", "2", "Incomplete", "Unverified", "Complete"}
        and ("2" in table.column(n) or any(map(_is_box, table.header.cells)))
    )


def _is_box(heading: str) -> bool:
    return "___" in heading or "(choice=" in heading


def empty_unopened_forms(table: Sheet) -> None:
    """REDCap writes 0 for every tick box of a form that nobody opened, which would read as "no"."""
    headings = table.header.cells
    if not any(map(_is_box, headings)):
        return
    statuses = [n for n in range(len(headings)) if _is_form_status(table, n)]
    not_answers = {*bookkeeping_columns(table), table.columns.get("child")}
    first = 0
    for end in [*statuses, len(headings)]:
        form = [n for n in range(first, end) if n not in not_answers]
        first = end + 1
        boxes = [n for n in form if _is_box(headings[n])]
        status = end if end in statuses else None
        unopened = [row for row in table.rows if _is_unopened(row, form, boxes, status)]
        for row in unopened:
            for n in boxes:
                table.empty(row, n)
        if unopened:
            lines = listed_up_to(10, [row.line for row in unopened])
            table.notes.append(
                f"Nothing was entered in the form with {quoted(headings[boxes[0]])} on line {lines}, "
                "so its empty tick boxes are read as missing."
            )


def _is_unopened(row: Row, form: Sequence[int], boxes: Sequence[int], status: int | None) -> bool:
    others = [row.cells[n] for n in form if n not in boxes]
    if not boxes or any(others) or any(fold(row.cells[n]) not in _UNTICKED for n in boxes):
        return False
    return bool(others) if status is None else fold(row.cells[status] or "0") in _UNOPENED
