"""Read dates and numbers as people spell them.

A cell such as 03/04/2024 or 1,250 can be read in two ways. The user's choice settles it. Failing that, the other cells
do: if one of them is 25/04/2024, the column puts the day first. If nothing settles it, the cell is refused.
"""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import date
from decimal import Decimal
from typing import NamedTuple, TypeVar

from fextask.errors import FextaskError
from fextask.files.tables.choices import UNSAID, Spelling
from fextask.files.tables.conventions import DateOrder, DecimalMark
from fextask.files.tables.headings import is_german_or_spanish_date, stated_date_order
from fextask.files.tables.missing import empty_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import StoredNumber, quoted
from fextask.files.tables.times import TIME, meant_days

T = TypeVar("T")
_MONTHS = (
    "january januar janner enero",
    "february februar febrero",
    "march marz maerz mrz marzo",
    "april abril",
    "may mai mayo",
    "june juni junio",
    "july juli julio",
    "august agosto",
    "september septiembre setiembre",
    "october oktober octubre",
    "november noviembre",
    "december dezember diciembre",
)
_WEEKDAY = re.compile(
    r"^(?:(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag"
    r"|mittwoch|mo|di|mi|do|fr|sa|so|lunes|martes|miercoles|jueves|viernes|sabado|domingo)\b[.,]* *"
)


def _number_pattern(decimal_mark: str, thousands_mark: str) -> re.Pattern[str]:
    in_thousands = rf"[1-9]\d?\d?(?:[{thousands_mark} '\u2019]\d\d\d)+"
    return re.compile(
        rf"(?P<whole>[+-]?(?:{in_thousands}|\d*))"
        rf"(?:[{decimal_mark}](?P<decimals>\d*))?"
        r"(?P<exponent>[eE][+-]?\d\d?\d?)? ?(?P<percent>%?)"
    )


_NUMBERS = {"point": _number_pattern(".", ","), "comma": _number_pattern(",", ".")}
_LONGEST = 60


class _Doubt(NamedTuple):
    """What a column may leave open, the order of its dates or its decimal mark, and how to ask the user about it."""

    setting: str  # where the user can settle it, such as "--dates"
    conventions: Sequence[str]
    chosen: str | None
    unreadable: str  # what to say of a cell that fits no convention
    between_conventions: str  # what joins them in a message, as in "point|comma"


def read_dates(table: Sheet, column: int, spelling: Spelling = UNSAID, births: bool = False) -> list[date | None]:
    """A date for each row. It is None where the cell is empty, or where a fault was noted."""
    empty_missing(table, [column])
    cells = table.column(column)
    stated = None if spelling.dates else stated_date_order(table.header.cells[column])
    of_cell = {cell: _date_readings(_with_century(cell) if stated == "year-first" else cell) for cell in set(cells)}
    readings = [of_cell[cell] for cell in cells]
    remedy = "is not a date. Write year-month-day, such as 2024-03-14, or in a spreadsheet format the cell as a date."
    doubt = _Doubt(
        spelling.dates_setting,
        list(DateOrder),
        spelling.dates,
        remedy + _or_missing(spelling),
        spelling.between_choices,
    )
    if stated in tuple(DateOrder):
        doubt = doubt._replace(setting="its heading, which says", chosen=stated)
    if not doubt.chosen:
        _require_one_order(table, column, readings)
        if _dots_put_the_day_first(table.header.cells[column], of_cell):
            doubt = doubt._replace(setting="its dots and its heading's language, which mean", chosen="day-first")
            if not _shown_by(readings):
                heading = quoted(table.header.cells[column])
                table.notes.append(f"The dates under {heading} are read as day.month.year, as in German and Spanish.")
    return meant_days(table, column, _settle(table, column, readings, _shown_by(readings), doubt), spelling, births)


def read_numbers(table: Sheet, columns: Sequence[int], spelling: Spelling = UNSAID) -> dict[int, list[float | None]]:
    """For each column, a number for each row. It is None where the cell is empty, or where a fault was noted.

    A column that does not show its decimal mark follows the table's other numbers.
    """
    empty_missing(table, columns)
    readings = {column: [_number_readings(row.cells[column]) for row in table.rows] for column in columns}
    anywhere = {mark for each in readings.values() for mark in _shown_by(each)}
    if not anywhere:
        others = {cell for n in table.columns.values() if n != table.columns.get("child") for cell in table.column(n)}
        anywhere = _shown_by([_number_readings(cell) for cell in others])
    remedy = "is not a number. Write it in digits with no unit, or leave the cell empty."
    doubt = _Doubt(
        spelling.decimal_setting,
        list(DecimalMark),
        spelling.decimal,
        remedy + _or_missing(spelling),
        spelling.between_choices,
    )
    return {
        column: _settle(table, column, each, _shown_by(each) or anywhere, doubt) for column, each in readings.items()
    }


def is_number(cell: str) -> bool:
    return bool(_number_readings(cell))


def is_date(cell: str) -> bool:
    return bool(_date_readings(cell))


def possible_numbers(cell: str) -> set[float]:
    return set(_number_readings(cell).values())


def possible_dates(cell: str) -> set[date]:
    return set(_date_readings(cell).values())


def holds_dates(table: Sheet, column: int) -> bool:
    """Whether most of a column's cells are dates. A cell such as 20240314 counts as a number."""
    cells = {cell for cell in table.column(column) if any(map(str.isdigit, cell))}
    return sum(is_date(cell) and not is_number(cell) for cell in cells) > len(cells) / 2


def typed_day(text: str) -> date:
    try:
        return date.fromisoformat(text.strip())
    except ValueError as error:
        raise FextaskError(f"{quoted(text)} is not a date. Write year-month-day, such as 2020-03-14.") from error


def typed_number(text: str) -> float:
    """One number that was typed, with a decimal point or comma. 1.250 and 1,250 could each be 1250, and are refused."""
    numbers = sorted(possible_numbers(text.strip()), key=abs, reverse=True)
    if not numbers:
        raise FextaskError(f"{quoted(text)} is not clearly a number. Write it such as 1250, -2 or 0.5.")
    if len(numbers) > 1:
        raise FextaskError(
            f"{quoted(text)} is not clearly a number, since its mark could set off thousands or decimals. "
            f"Write the one that you mean, such as {' or '.join(map(as_typed, numbers))}."
        )
    return numbers[0]


def as_typed(number: float) -> str:
    """A number as text that `typed_number` accepts. 1.125 could mean 1125, so it is written as 1.1250."""
    text = f"{number:.15g}"
    if len(possible_numbers(text)) > 1:
        digits, e, exponent = text.partition("e")
        return f"{digits}0{e}{exponent}"
    return text


def _or_missing(spelling: Spelling) -> str:
    return f" If it means no value, give it with {spelling.missing_setting}." if spelling.missing_setting else ""


def _shown_by(readings: Sequence[Mapping[str, object]]) -> set[str]:
    """The conventions that some cell needs, because it can be read in no other."""
    return {convention for each in readings if len(each) == 1 for convention in each}


def _dots_put_the_day_first(heading: str, readings: Mapping[str, Mapping[str, date]]) -> bool:
    """Whether the heading is German or Spanish, and all the cells that leave their order open have dots."""
    open_cells = [cell for cell, each in readings.items() if len(set(each.values())) > 1]
    dotted = all(re.search(r"\d\. ?\d\d?\. ?\d", cell) for cell in open_cells)
    has_both_orders = len(_shown_by(list(readings.values()))) > 1  # which is refused in words of its own
    return bool(open_cells) and dotted and not has_both_orders and is_german_or_spanish_date(heading)


def _require_one_order(table: Sheet, column: int, readings: Sequence[Mapping[str, date]]) -> None:
    """Beside 14.02.2020, the cell 05.13.2019 is a typing error, and not the 13th of May."""
    telling = [(row, next(iter(each))) for row, each in zip(table.rows, readings, strict=True) if len(each) == 1]
    counts = Counter(order for _, order in telling)
    if len(counts) < 2:
        return
    usual = max(DateOrder, key=lambda order: counts[order])
    example = next(row for row, order in telling if order == usual)
    for row, order in telling:
        if order != usual:
            table.fault(
                row,
                f"{quoted(row.cells[column])} under {quoted(table.header.cells[column])} can only be {order}, but "
                f"{quoted(example.cells[column])} on line {example.line} is {usual}. "
                "A column has one order, so correct one of them.",
            )


def _settle(
    table: Sheet, column: int, readings: Sequence[Mapping[str, T]], shown: set[str], doubt: _Doubt
) -> list[T | None]:
    """Choose one reading for each cell, by the user's choice or else by the conventions `shown` by other cells."""
    values: list[T | None] = []
    chosen = doubt.chosen
    asked = False
    for row, each in zip(table.rows, readings, strict=True):
        if chosen:
            fitting = {each[chosen]} if chosen in each else set()
        else:
            fitting = {each[name] for name in shown if name in each} or set(each.values())
        values.append(next(iter(fitting)) if len(fitting) == 1 else None)
        if len(fitting) == 1 or not row.cells[column]:
            continue
        cell = f"{quoted(row.cells[column])} under {quoted(table.header.cells[column])}"
        if not each:
            table.fault(row, f"{cell} {doubt.unreadable}")
        elif not fitting:
            table.fault(row, f"{cell} does not fit {doubt.setting} {chosen}. Correct one or the other.")
        elif not asked:  # one answer settles the whole column
            asked = True
            either = " or ".join(dict.fromkeys(str(value).removesuffix(".0") for value in each.values()))
            say_which = f"Say which with {doubt.setting} {doubt.between_conventions.join(doubt.conventions)}."
            remedy = say_which if doubt.setting else "Write it in plain digits."
            table.fault(row, f"{cell} could be {either}. {remedy}")
    return values


def _date_readings(cell: str) -> dict[str, date]:
    """The date that a cell means in each order that it fits."""
    if len(cell) > _LONGEST:
        return {}
    plain = "".join(letter for letter in unicodedata.normalize("NFKD", cell) if not unicodedata.combining(letter))
    text = TIME.sub("", _WEEKDAY.sub("", " ".join(plain.casefold().split())))
    text = re.sub(r"(?<=\d)(?:st|nd|rd|th|o)\b|\b(?:of|del?)\b", " ", text)
    parts = re.findall(r"[0-9]+|[^\W\d_]+", re.sub(r"^(\d{4})(\d\d)(\d\d)$", r"\1-\2-\3", text))
    words = [part for part in parts if not part.isdecimal()]
    if len(parts) != 3 or len(words) > 1:
        return {}
    spellings: dict[str, tuple[str, str, str]]  # the year, month and day in each order
    if words:
        months = [n for n, names in enumerate(_MONTHS, 1) if f" {words[0]}" in f" {names}"]
        if len(words[0]) < 3 or len(months) != 1:
            return {}
        day, year = sorted((part for part in parts if part.isdecimal()), key=lambda part: len(part) == 4)
        spellings = dict.fromkeys(DateOrder, (year, str(months[0]), day))
    elif len(parts[0]) == 4:
        spellings = dict.fromkeys(DateOrder, (parts[0], parts[1], parts[2]))
    else:
        spellings = {"day-first": (parts[2], parts[1], parts[0]), "month-first": (parts[2], parts[0], parts[1])}
        if re.fullmatch(r"\d\d-\d\d-\d\d", text):  # may be a shortened ISO date, so it cannot vouch for day-first
            spellings["year-first"] = (parts[0], parts[1], parts[2])
    found = {}
    for order, (year, month, day) in spellings.items():
        with suppress(ValueError, OverflowError):
            found[order] = date(_full_year(year), int(month), int(day))
    return found if found.keys() & set(DateOrder) else {}


def _with_century(year_first: str) -> str:
    return re.sub(r"^\d\d(?=\D|\d{4}$)", lambda year: str(_full_year(year[0])), year_first)


def _full_year(digits: str) -> int:
    """Two digits mean the latest such year that has begun."""
    if len(digits) == 2:
        this_year = date.today().year
        return this_year - (this_year - int(digits)) % 100
    if len(digits) != 4 or int(digits) < 1900:
        raise ValueError(digits)
    return int(digits)


def _number_readings(cell: str) -> dict[str, float]:
    """The number that a cell means under each decimal mark that it fits."""
    if isinstance(cell, StoredNumber):
        return dict.fromkeys(DecimalMark, float(cell))
    if len(cell) > _LONGEST:
        return {}
    text = re.sub(r"\s", " ", cell.replace("\u2212", "-").replace("\u2013", "-"))
    found = {}
    for mark, pattern in _NUMBERS.items():
        match = pattern.fullmatch(text)
        if match is None:
            continue
        digits = re.sub(r"[^\d+-]", "", match["whole"]) + "." + (match["decimals"] or "")
        if not re.search(r"\d", digits):
            continue
        # A percentage is its share, which is also what a spreadsheet holds in such a cell.
        divisor = 100 if match["percent"] else 1
        number = float(Decimal(digits + (match["exponent"] or "")) / divisor)
        if math.isfinite(number):
            found[mark] = number
    return found
