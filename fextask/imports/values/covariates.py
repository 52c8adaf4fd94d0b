"""Import covariates from a table with a row for each child and a column for each: all of them or none."""

import re
from collections.abc import Iterator

from fextask.children.covariate_queries import Covariate, insert_covariates
from fextask.children.covariates import clean_name, clean_text_value, differing, holds_labels, is_quantity, number_text
from fextask.errors import FextaskError
from fextask.files.tables.account import columns_left_out, holds_no_values
from fextask.files.tables.cells import read_numbers
from fextask.files.tables.choices import Answer, Choices, Question, Spelling, as_codes, codes_for
from fextask.files.tables.headings import CHILD_NAMES, MORE_CHILD_NAMES, Vocabulary
from fextask.files.tables.missing import empty_missing, is_missing
from fextask.files.tables.reader import SCORE, Sheet
from fextask.files.tables.rows import Row, as_shown, quoted
from fextask.files.tables.suspect_numbers import ask_about_codes, require_one_scale
from fextask.imports.children.statuses import leave_out_unregistered_gone
from fextask.imports.listed_children import ListedChildren, find_children
from fextask.imports.pipeline import FIRST_ROWS, CheckedImport, Importer, require_unchanged
from fextask.imports.privacy.registered_names import ask_about_names
from fextask.imports.privacy.screening import PrivacyCheck
from fextask.imports.values.surveys import empty_unopened_forms, is_usual_in_a_survey
from fextask.imports.writing import ImportKind, set_last_import
from fextask.store.database import Database

MOST_COVARIATES = 100
_MOST_WORDS_AMONG_NUMBERS = 5


def check_covariates(db: Database, table: Sheet, choices: Choices) -> CheckedImport:
    listed = find_children(db, table)
    leave_out_unregistered_gone(table, choices.spelling, (child.code for child in listed.caseload))
    empty_unopened_forms(table)
    _settle_columns(table, listed, choices.spelling)
    covariates = list(_covariates(table, listed, choices.spelling))
    table.refuse_faults()
    if not covariates:
        raise holds_no_values(table)
    fresh, changed = differing(db, covariates)
    codes = {child.uuid: child.code for child in listed.caseload}

    def write() -> str:
        with db.writing():
            require_unchanged(db, listed.caseload)
            new, replaced = differing(db, covariates)
            if at := insert_covariates(db, new):
                set_last_import(db, ImportKind.COVARIATES, at)
        return f"Covariates: {len(new) - replaced} added, {replaced} changed."

    return CheckedImport(
        headings=("ID", "Covariate", "Value"),
        first_rows=[(codes[each.child], each.name, each.value) for each in covariates[:FIRST_ROWS]],
        forecast=f"Values: {len(fresh) - changed} to add, {changed} to change.",
        remarks=["Exports carry covariates only when you ask for them."],
        write=write,
    )


COVARIATES = Importer(
    {"child": "ID", SCORE: "a covariate"},
    Vocabulary({"child": CHILD_NAMES}, ("child",), {"child": MORE_CHILD_NAMES}),
    check=check_covariates,
)


def _settle_columns(table: Sheet, listed: ListedChildren, spelling: Spelling) -> None:
    table.choose("role", [])
    privacy = PrivacyCheck(table, listed)
    for n in table.scores:  # which the user named
        ask_about_names(table, n, listed.children(table), listed.names, spelling)
        privacy.note_birth_details(n)
    for n in table.other_columns():
        if n in table.unused:
            continue
        if reason := _why_not(table, n, privacy):
            table.unused[n] = reason
        else:
            table.scores.append(n)
    table.scores.sort()
    if table.rows and not 0 < len(table.scores) <= MOST_COVARIATES:
        left_out = list(columns_left_out(table).items())[:12]
        unused = ", ".join(f"{quoted(table.header.cells[n])} ({why})" for n, why in left_out)
        raise table.header_error(
            f"{len(table.scores)} columns can be taken. Give 1 to {MOST_COVARIATES} beside the ID, such as sex."
            + (f" Left out: {unused}." if unused else ""),
            "To take a column that was left out, add: --column covariate=HEADING",
        )


def _why_not(table: Sheet, n: int, privacy: PrivacyCheck) -> str | None:
    if not any(not is_missing(cell) or cell.casefold() == "none" for cell in table.column(n)):
        return "it is empty"
    if reason := privacy.why_not_at_all(n):
        return reason
    if is_usual_in_a_survey(table.header.cells[n]) and not privacy.is_harmless(n):
        return "it seems to describe the response, and not the child"
    cells = privacy.filled(n)
    words = sorted({cell for cell in cells if not is_quantity(cell)})
    if not words:
        return privacy.why_not_numbers(n)
    mostly_numbers = sum(map(is_quantity, cells)) >= len(cells) / 2 and len(words) <= _MOST_WORDS_AMONG_NUMBERS
    if not mostly_numbers or holds_labels(table.header.cells[n]):
        return privacy.why_not_text(n)
    if privacy.is_harmless(n) and len(set(cells)) <= 2 * _MOST_WORDS_AMONG_NUMBERS and max(map(len, words)) <= 2:
        return privacy.why_not_text(n)  # such as the grades K, 1 and 2
    if reason := privacy.why_not_numbers(n):
        return reason
    heading = table.header.cells[n]
    answers = [
        Answer("As missing", "missing", as_codes(words, heading)),
        Answer("As text, and the whole column with it", "column", f"covariate={heading}"),
    ]
    text = f"{quoted(heading)} holds numbers, and also {', '.join(map(quoted, words))}. How is that to be read?"
    table.ask(Question(text, answers))
    return None


def _values(table: Sheet, column: int, spelling: Spelling) -> list[str]:
    """Empty where there is none."""
    heading = table.header.cells[column]
    filled = [cell for cell in table.column(column) if not is_missing(cell)]
    if not (filled and all(map(is_quantity, filled))):
        return _texts(table, column, spelling)
    if holds_labels(heading):
        labels = _texts(table, column, spelling)
        ask_about_codes(table, {heading: [float(each) for each in labels if re.fullmatch(r"-?\d+", each)]}, spelling)
        return labels
    numbers = read_numbers(table, [column], spelling)[column]
    require_one_scale(table, heading, list(zip(table.rows, table.column(column), strict=True)))
    ask_about_codes(table, {heading: numbers}, spelling)
    return [
        "" if number is None else number_text(cell, number)
        for cell, number in zip(table.column(column), numbers, strict=True)
    ]


def _texts(table: Sheet, column: int, spelling: Spelling) -> list[str]:
    """As a diagnosis, "none" is an answer. So is NA among codes such as AS and EU."""
    others = {cell for cell in table.column(column) if not is_missing(cell)}
    among_codes = len(others) > 1 and all(re.fullmatch("[A-Z]{2}", cell) for cell in others)
    if among_codes and "NA" in table.column(column):
        table.notes.append(
            f'"NA" under {quoted(table.header.cells[column])} is kept, since the other cells are codes like it. '
            f"If it means no value, give it with {spelling.missing_setting}."
        )

    kept = codes_for(table.header.cells[column], spelling.keep)

    def means_missing(cell: str) -> bool:
        is_an_answer = cell.casefold() == "none" or (among_codes and cell == "NA") or cell in kept
        return is_missing(cell) and not is_an_answer

    empty_missing(table, [column], means_missing)
    return [as_shown(cell) for cell in table.column(column)]


def _covariates(table: Sheet, listed: ListedChildren, spelling: Spelling) -> Iterator[Covariate]:
    values = {column: _values(table, column, spelling) for column in table.scores}
    first: dict[tuple[str, str], tuple[Row, str]] = {}
    for n, row in enumerate(table.rows):
        child = listed.child_of(row)
        for column in table.scores:
            if child is None or not (cell := values[column][n]):
                continue
            try:
                name = clean_name(table.header.cells[column])
                value = clean_text_value(cell)
            except FextaskError as error:
                table.fault(row, str(error))
                continue
            earlier, other = first.setdefault((child.uuid, name.casefold()), (row, value))
            if other != value:
                table.fault(row, f"line {earlier.line} gives this child another {quoted(name)}. Keep one of them.")
            yield Covariate(child.uuid, name, value)
