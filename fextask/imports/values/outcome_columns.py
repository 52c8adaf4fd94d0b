"""Which columns of a table of outcomes hold the child, the date and the values."""

from fextask.files.tables.cells import holds_dates, is_date, is_number
from fextask.files.tables.headings import (
    CHILD_NAMES,
    MORE_CHILD_NAMES,
    VALUE_NAMES,
    Vocabulary,
    fold,
    folded,
    without_brackets,
    words,
)
from fextask.files.tables.missing import is_missing
from fextask.files.tables.reader import SCORE, Sheet
from fextask.files.tables.rows import quoted
from fextask.imports.listed_children import ListedChildren
from fextask.imports.privacy.births import heading_tells_birth
from fextask.imports.privacy.registered_names import RegisteredNames
from fextask.imports.privacy.screening import PrivacyCheck
from fextask.imports.values.outcome_dates import DATE_WORDS, LATER_DATE, is_of_something_else
from fextask.imports.values.surveys import from_a_survey_tool

ROLES = {
    "child": "ID",
    "date": "date",
    LATER_DATE: "date of the scores on its right",
    "outcome": "outcome's name",
    "value": "value",
    SCORE: "an outcome of its own",
}
VOCABULARY = Vocabulary(
    usual={
        "child": CHILD_NAMES,
        "date": (
            "test date", "date of test", "date tested", "assessment date", "date of assessment", "visit date",
            "datum", "testdatum", "erhebungsdatum", "fecha", "fecha de evaluación", "fecha de la prueba",
        ),
        "outcome": (
            "outcome name", "measure", "test", "scale", "instrument", "variable",
            "Maß", "skala", "verfahren", "medida", "prueba", "escala",
        ),
        "value": VALUE_NAMES,
    },
    required=("child", "date"),
    fallbacks={
        "child": MORE_CHILD_NAMES,
        "date": (
            "date of visit", "session date", "date completed", "completed on", "testtag", "untersuchungsdatum",
            "end date", "recorded date", "submitdate", "date submitted", "submission date", "submitted at",
            "completion time", "_submission_time", "timestamp", "zeitstempel", "marca temporal", "enddatum",
            "fertigstellungszeit", "datestamp", "lastdata", "start date", "start time", "started",
        ),
    },
)  # fmt: skip
_SCHOOL_YEARS = folded("grade", "grade level", "year", "jahrgang", "stufe", "klassenstufe", "curso")
_OF_THE_CHILD = folded(
    "sex", "gender", "class", "school", "group", "site", "visit", "simulated", "year group", "geschlecht", "klasse",
    "schule", "gruppe", "sexo", "clase", "grupo", "note", "notes", "comment", "comments", "notizen", "bemerkung",
    "bemerkungen", "kommentar", "observaciones", "comentarios",
)  # fmt: skip


def settle_columns(table: Sheet, privacy: PrivacyCheck) -> None:
    if "date" not in table.columns:
        table.choose("date", [n for n in table.other_columns() if n not in table.named and _names_a_day(table, n)])
    # Of several dates that are as likely, the first counts until `outcome_dates` finds each one's scores.
    if "date" in table.columns and "outcome" not in table.columns:
        table.choose("date", [table.columns["date"]])
    if table.is_named("outcome") and "value" not in table.columns and _holds_numbers(table, table.columns["outcome"]):
        _make_scores(table, "outcome")
    long = {"outcome", "value"} <= table.columns.keys()
    survey = from_a_survey_tool(table.header.cells)
    for n in table.other_columns():
        if n in table.unused or n in table.named or n in table.candidates.get("value", ()):
            continue
        if reason := _why_no_outcome(table, n, privacy):
            table.unused[n] = reason
        elif long:
            table.unused[n] = f"the values are under {quoted(table.header.cells[table.columns['value']])}"
        else:
            table.scores.append(n)
    # A bare "Score" says nothing of what was measured, so alone it is taken only if the user asks.
    if "outcome" not in table.columns and (table.is_named("value") or table.scores or survey):
        _make_scores(table, "value")
    table.scores.sort()


def looks_like_outcomes(table: Sheet) -> bool:
    """Whether a table that was given as a class list holds dated results."""
    headings = table.header.cells
    others = table.other_columns()
    roles = {n: match.role for n in others if (match := VOCABULARY.match(headings[n]))}
    if {"outcome", "value"} <= set(roles.values()):
        return True
    if "born" in table.columns:
        return False
    survey = from_a_survey_tool(headings)
    dated = any(roles.get(n) == "date" and (survey or "start" not in words(headings[n])) for n in others)
    has_names = bool(table.columns.keys() & {"name", "first", "last"})
    if not (dated or (survey and not has_names)):
        return False
    numeric = [n for n in others if fold(headings[n]) not in _SCHOOL_YEARS and _holds_numbers(table, n)]
    privacy = PrivacyCheck(table, ListedChildren([], RegisteredNames([]), {}))
    return any(not _why_no_outcome(table, n, privacy) for n in numeric)


def _why_no_outcome(table: Sheet, n: int, privacy: PrivacyCheck) -> str | None:
    if reason := privacy.why_not_at_all(n):
        return reason
    if fold(without_brackets(table.header.cells[n])) in _OF_THE_CHILD:
        return "it describes the child or the row"
    cells = set(privacy.filled(n))
    if not cells:
        return "it holds no value"
    # A cell such as "12 kg" is a value that was badly typed, and is refused by its line.
    if holds_dates(table, n) or not any(is_number(cell) or (cell[0].isdigit() and not is_date(cell)) for cell in cells):
        return "it holds no numbers"
    return privacy.why_not_numbers(n)


def _make_scores(table: Sheet, role: str) -> None:
    table.scores += table.candidates.get(role, ())
    table.choose(role, [])


def _names_a_day(table: Sheet, n: int) -> bool:
    heading = table.header.cells[n]
    named_so = any(word in DATE_WORDS or word.endswith("datum") for word in words(heading))
    return named_so and not heading_tells_birth(heading) and not is_of_something_else(heading) and _has_a_date(table, n)


def _has_a_date(table: Sheet, n: int) -> bool:
    return any(map(is_date, table.column(n)))


def _holds_numbers(table: Sheet, n: int) -> bool:
    return any(is_number(cell) for cell in set(table.column(n)) if not is_missing(cell))
