"""Import outside outcomes from a long or a wide table: all of them or none."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from datetime import date

from fextask.children.details import check_day
from fextask.children.outcome_queries import OutsideOutcome
from fextask.children.outcomes import clean_name, compare_outcomes
from fextask.errors import FextaskError
from fextask.files.tables.account import columns_left_out, holds_no_values
from fextask.files.tables.cells import read_dates, read_numbers
from fextask.files.tables.choices import Choices, Spelling
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.files.tables.suspect_numbers import ask_about_codes, require_one_scale
from fextask.imports.children.statuses import leave_out_unregistered_gone
from fextask.imports.listed_children import ListedChildren, find_children
from fextask.imports.pipeline import FIRST_ROWS, CheckedImport, Importer, require_unchanged
from fextask.imports.privacy import births
from fextask.imports.privacy.identifying_numbers import PRIVATE, is_private, is_telephone_number
from fextask.imports.privacy.registered_names import ask_about_names
from fextask.imports.privacy.screening import PrivacyCheck
from fextask.imports.values.outcome_columns import ROLES, VOCABULARY, settle_columns
from fextask.imports.values.outcome_dates import dates_of_scores
from fextask.imports.values.surveys import empty_unopened_forms
from fextask.imports.writing import write_outcomes
from fextask.store.database import Database
from fextask.wording import counted


def check_outcomes(db: Database, table: Sheet, choices: Choices) -> CheckedImport:
    listed = find_children(db, table)
    leave_out_unregistered_gone(table, choices.spelling, (child.code for child in listed.caseload))
    empty_unopened_forms(table)
    privacy = PrivacyCheck(table, listed)
    for n in table.scores:  # which the user named
        privacy.note_birth_details(n)
    settle_columns(table, privacy)
    long = "outcome" in table.columns
    date_columns = dates_of_scores(table, choices.dated_scores) if "date" in table.columns and not long else {}
    table.require(("child", "date"), can_name=True)
    columns = _value_columns(table)
    empty_missing(table, columns)
    table.leave_out(lambda row: _why_no_values(table, row, columns))
    if long and not table.is_named("outcome"):
        _leave_out_birth_details(table, columns[0], privacy)
    if long:
        ask_about_names(table, table.columns["outcome"], listed.children(table), listed.names, choices.spelling)
    date_columns = {column: date_columns.get(column, table.columns["date"]) for column in columns}
    outcomes = list(_outcomes(table, date_columns, listed, choices.spelling))
    table.refuse_faults()
    if not outcomes:
        raise holds_no_values(table)
    _, tally = compare_outcomes(db, outcomes)
    codes = {child.uuid: child.code for child in listed.caseload}
    counts = Counter(each.name for each in outcomes)
    made = ", ".join(f"{quoted(name)} ({counted(count, 'value')})" for name, count in counts.items())

    def write() -> str:
        with db.writing():
            require_unchanged(db, listed.caseload)
            fresh, done = compare_outcomes(db, outcomes)
            write_outcomes(db, fresh)
        return str(done)

    return CheckedImport(
        headings=("ID", "Date", "Outcome", "Value"),
        first_rows=[
            (codes[each.child], str(each.day), each.name, f"{each.value:.15g}") for each in outcomes[:FIRST_ROWS]
        ],
        forecast=f"Values: {tally.added} to add, {tally.changed} to change, {tally.already_there} already there.",
        remarks=[f"The outcomes, which exports carry: {made}."],
        write=write,
    )


OUTCOMES = Importer(ROLES, VOCABULARY, check=check_outcomes)


def _value_columns(table: Sheet) -> list[int]:
    if {"outcome", "value"} <= table.columns.keys():
        return [table.columns["value"], *table.scores]
    if not table.scores and table.rows:
        alone = [table.header.cells[table.columns[role]] for role in ("outcome", "value") if role in table.columns]
        left_out = list(columns_left_out(table).items())[:12]
        unused = ", ".join(f"{quoted(table.header.cells[n])} ({why})" for n, why in left_out)
        raise table.header_error(
            (f"{quoted(alone[0])} is not enough" if alone else "no outcome is named")
            + '. Beside child and date, give both an "outcome" and a "value" column, '
            "or a column for each outcome, headed by its name." + (f" Left out: {unused}." if unused else ""),
            "To take a column as an outcome, add: --column score=HEADING",
        )
    return table.scores


def _why_no_values(table: Sheet, row: Row, columns: Sequence[int]) -> str | None:
    # A row that is too long may have its values in the wrong place, and is refused for that.
    if not any(row.cells[n] for n in columns) and len(row.cells) == len(table.header.cells):
        return "it holds no value"
    if "outcome" not in table.columns or table.is_named("outcome"):
        return None
    private = is_private(row.cells[table.columns["outcome"]]) or is_telephone_number(row.cells[columns[0]])
    return PRIVATE if private else None


def _name(table: Sheet, row: Row, column: int) -> str:
    """Beside a column of outcomes' names, a further score has both names, as in "SDQ percentile"."""
    if "outcome" not in table.columns:
        return clean_name(table.header.cells[column])
    name = clean_name(row.cells[table.columns["outcome"]])
    return clean_name(f"{name} {table.header.cells[column]}") if column in table.scores else name


def _places_by_outcome(table: Sheet) -> dict[str, list[int]]:
    """The rows of each outcome of a long table. A wide table's are all under one empty name."""
    places = defaultdict(list)
    for n, name in enumerate(table.texts("outcome")):
        places[name.casefold()].append(n)
    return places


def _leave_out_birth_details(table: Sheet, column: int, privacy: PrivacyCheck) -> None:
    entries = {name: privacy.entries(column, places) for name, places in _places_by_outcome(table).items()}
    has_years = any(map(births.are_birth_years, entries.values()))
    telling = {
        name
        for name, each in entries.items()
        if births.heading_tells_birth(name) or births.values_tell_birth(each, has_years)
    }
    table.leave_out(lambda row: births.BIRTH if row.cells[table.columns["outcome"]].casefold() in telling else None)


def _check_scales(table: Sheet, values: dict[int, list[float | None]], spelling: Spelling) -> None:
    series = {}
    for name, places in _places_by_outcome(table).items():
        rows = [table.rows[n] for n in places]
        for column, numbers in values.items():
            heading = table.header.cells[column]
            written = table.texts("outcome")[places[0]] if name else ""
            label = f"{written} {heading}".strip() if column in table.scores else written
            require_one_scale(table, label, [(row, row.cells[column]) for row in rows])
            series[label] = [numbers[n] for n in places]
    ask_about_codes(table, series, spelling)


def _outcomes(
    table: Sheet, date_columns: dict[int, int], listed: ListedChildren, spelling: Spelling
) -> Iterator[OutsideOutcome]:
    """`date_columns` has, for each column of values, that of their dates."""
    days = {column: read_dates(table, column, spelling) for column in sorted(set(date_columns.values()))}
    values = read_numbers(table, list(date_columns), spelling)
    _check_scales(table, values, spelling)
    first: dict[tuple[str, date, str], tuple[Row, float]] = {}
    for n, row in enumerate(table.rows):
        child = listed.child_of(row)
        for column, date_column in date_columns.items():
            value = values[column][n]
            if value is None:
                continue
            day = days[date_column][n]
            if not row.cells[date_column]:
                table.fault(row, f"the date is missing under {quoted(table.header.cells[date_column])}. Fill it in.")
            try:
                name = _name(table, row, column)
                if child is None or day is None:
                    continue
                check_day(child, day)
            except FextaskError as error:
                table.fault(row, str(error))
                continue
            earlier, other = first.setdefault((child.uuid, day, name.casefold()), (row, value))
            if other != value:
                table.fault(row, f'line {earlier.line} gives this child another "{name}" on {day}. Keep one of them.')
            yield OutsideOutcome(child.uuid, day, name, value)
