"""The ages of a reference sample, in months, however its table gives them."""

import re

from fextask.files.tables.cells import read_numbers
from fextask.files.tables.choices import Spelling
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import as_shown, quoted

AGE_NAMES = {
    "age_months": (
        "age in months", "months", "age m", "age mo", "age mos", "alter monate", "alter in monaten",
        "monate", "edad meses", "edad en meses", "meses", "mois",
    ),
    "age_years": (
        "age in years", "years", "age y", "age yr", "age yrs", "alter jahre", "alter in jahren", "jahre",
        "edad años", "edad en años", "años", "ans",
    ),
    "age": ("alter", "edad"),
}  # fmt: skip
# As test manuals write it: 7;3 or 7:03, and also 7y 3m.
_YEARS_AND_MONTHS = re.compile(r"(\d\d?) ?(?:[;:]|[yja][a-zñ]*\.?,?) ?(0?\d|1[01]) ?(?:m[a-z]*\.?)?", re.IGNORECASE)


def read_ages(table: Sheet, spelling: Spelling) -> list[float | None]:
    columns = {role: table.columns[role] for role in AGE_NAMES if role in table.columns}
    empty_missing(table, columns.values())
    for column in columns.values():
        ages = _written_together(table, column)
        if ages is not None:
            return ages
    months = _numbers(table, columns.get("age_months"), spelling)
    months_past_a_year = "age_months" in columns and all(each is None or each <= 12 for each in months)
    years_column = columns.get("age_years", columns.get("age") if months_past_a_year else None)
    if "age_months" in columns and not (months_past_a_year and years_column is not None):
        for role in columns.keys() - {"age_months"}:
            table.choose(role, [])
        return months
    if years_column is None:
        if "age" in columns:
            heading = quoted(table.header.cells[columns["age"]])
            raise table.header_error(f'{heading} could be months or years. Rename it "age_months" or "age_years".')
        return months
    return _from_years(table, years_column, _numbers(table, years_column, spelling), months)


def _numbers(table: Sheet, column: int | None, spelling: Spelling) -> list[float | None]:
    return [None] * len(table.rows) if column is None else read_numbers(table, [column], spelling)[column]


def _written_together(table: Sheet, column: int) -> list[float | None] | None:
    cells = table.column(column)
    found = [_YEARS_AND_MONTHS.fullmatch(cell) for cell in cells]
    if not any(found) or any(cell and not match for cell, match in zip(cells, found, strict=True)):
        return None
    table.notes.append(f"The ages under {quoted(table.header.cells[column])} are read as years and months.")
    return [12 * int(match[1]) + int(match[2]) if match else None for match in found]


def _from_years(table: Sheet, column: int, years: list[float | None], months: list[float | None]) -> list[float | None]:
    heading = quoted(table.header.cells[column])
    decimals = {found[1] for cell in table.column(column) if (found := re.search(r"[.,](\d+)$", as_shown(cell)))}
    if decimals & {"10", "11"} and all(int(each) <= 11 for each in decimals):
        raise table.header_error(
            f"{heading} seems to give years and months, such as 7.11, and not decimals. "
            'Give the columns "years" and "months", or write 7:11.'
        )
    if any(each is not None and not each.is_integer() for each in years):
        return [None if each is None else 12 * each for each in years]
    if any(each is not None for each in months):
        table.notes.append(f"Each age is the years under {heading} plus the months beside them.")
    if any(year is not None and month is None for year, month in zip(years, months, strict=True)):
        table.notes.append(
            f"An age in whole years under {heading} is read as the middle of that year: 7 is 7 years and 6 months."
        )
    return [
        None if year is None else 12 * year + (6 if month is None else month)
        for year, month in zip(years, months, strict=True)
    ]
