"""Each child's class, from a class list. A class that cannot be read is left out, and never stops the import."""

import re
from collections.abc import Sequence

from fextask.children.details import clean_class
from fextask.errors import FextaskError
from fextask.files.tables.cells import is_date
from fextask.files.tables.headings import fold, without_brackets
from fextask.files.tables.missing import empty_missing, is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.store.people.class_spellings import without_decimals
from fextask.wording import listed_up_to

# The best first. They are kept out of the list's vocabulary, where a title such as "Class: 2b" would pass for a header.
_CLASS_HEADINGS = (
    "class", "class name", "klasse", "clase", "school class", "current class", "schulklasse", "aktuelle klasse",
    "klassenname", "klassenbezeichnung", "stammklasse", "kl", "reg group", "registration group", "reg", "tutor group",
    "form group", "form class", "class group", "class code", "homeroom", "classroom", "lerngruppe", "stammgruppe",
    "curso y grupo", "grupo clase", "unidad", "aula", "salón",
)  # fmt: skip
# Under these may stand a study's arm or a test's form, so they count only above cells that look like classes.
_DOUBTFUL_HEADINGS = ("form", "section", "sección", "grupo", "gruppe", "group", "zug", "letra")
_YEAR_HEADINGS = (
    "year group", "nc year", "grade", "grade level", "year", "jahrgang", "jahrgangsstufe", "klassenstufe", "stufe",
    "curso", "grado",
)  # fmt: skip
_YEAR_AND_LETTERS = re.compile(r"\d{1,2}\W{0,3}[ºª]?\W{0,3}[^\W\d_]{1,3}")
_NO_YEAR_GROUP = re.compile(r"\d{3}|\d[.,/-]\d")  # a year of birth, a school year such as 25/26, or a mark
_TIME_OR_DAY = re.compile(r".*\d:\d\d.*|\d+[-.] ?(jan|feb|m[aä]r|mrz|apr|ma[iy]|jun|jul|ene|abr)", re.IGNORECASE)


def settle_class_columns(table: Sheet, typed_class: str | None) -> None:
    """Schools often list the year and the class's letter apart. A list with only the year has that for its class."""
    years = [table.columns["year"]] if table.is_named("year") else _year_columns(table)
    classes = [table.columns["class"]] if table.is_named("class") else _class_columns(table, bool(years))
    if typed_class:
        table.unused |= dict.fromkeys([*classes, *years], "you gave one class for the whole list")
        classes = years = []
    table.choose("class", classes)
    if classes and not table.is_named("year") and not any(map(_is_a_letter, table.texts("class"))):
        years = []
    table.choose("year", years)


def _under(table: Sheet, headings: Sequence[str]) -> list[int]:
    """The columns that are free and not empty, in the order of these headings."""
    free = [n for n in table.other_columns() if n not in table.named and any(table.column(n))]
    return [n for heading in headings for n in free if fold(without_brackets(table.header.cells[n])) == fold(heading)]


def _year_columns(table: Sheet) -> list[int]:
    return [
        n
        for n in _under(table, _YEAR_HEADINGS)
        if not any(_NO_YEAR_GROUP.search(without_decimals(cell)) for cell in table.column(n))
    ]


def _class_columns(table: Sheet, has_years: bool) -> list[int]:
    def look_like_classes(n: int) -> bool:
        cells = [cell for cell in table.column(n) if not is_missing(cell)]
        # Beside a year, a "group" of A or B is as likely to be a study's arm. A Spanish "grupo" is the class.
        may_be_letters = has_years and fold(table.header.cells[n]) not in ("group", "gruppe")
        return all(_YEAR_AND_LETTERS.fullmatch(cell) or (may_be_letters and _is_a_letter(cell)) for cell in cells)

    doubtful = _under(table, _DOUBTFUL_HEADINGS)
    return _under(table, _CLASS_HEADINGS) + [n for n in doubtful if look_like_classes(n)]


def _is_a_letter(cell: str) -> bool:
    return len(cell) == 1 and cell.isalpha()


def read_classes(table: Sheet) -> list[str | None]:
    """For each row."""
    empty_missing(table, [table.columns[role] for role in ("class", "year") if role in table.columns])
    classes: list[str | None] = []
    unread = []
    for row, year, cell in zip(table.rows, table.texts("year"), table.texts("class"), strict=True):
        try:
            classes.append(_whole_name(without_decimals(year), cell, table.is_named("year")))
        except FextaskError as error:
            classes.append(None)
            unread.append((row.line, error.problem))
    if unread:
        lines = listed_up_to(10, [line for line, _ in unread])
        table.notes.append(f"No class is taken from line {lines}. {unread[0][1]}")
    return classes


def _whole_name(year: str, cell: str, always_join: bool) -> str | None:
    if (is_date(cell) and not without_decimals(cell).isdecimal()) or _TIME_OR_DAY.fullmatch(cell):
        raise FextaskError(
            f'{quoted(cell)} is a date or a time, which a spreadsheet makes of classes such as "1/2" and "2 a". '
            "Format that column as text, type the class again, and import the list again."
        )
    if year.isdecimal() and _is_a_letter(cell):
        return clean_class(year + cell)
    if always_join or not cell or _is_a_letter(cell):
        return clean_class(f"{year} {without_decimals(cell)}")
    return clean_class(cell)
