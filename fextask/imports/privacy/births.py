"""Numbers that would give a birth date away: its year, month or day, or an age.

Exports count ages from the 15th of the birth month. A true age beside them, even in whole months or years, can tell on
which side of some day of that month the child was born.
"""

import re
from collections.abc import Callable, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from fextask.files.tables.cells import possible_dates, possible_numbers
from fextask.files.tables.headings import fold, folded, without_brackets, words
from fextask.store.people.months import age_months, completed_months

BIRTH = "it could give a birth date away"
_BIRTH_WORDS = folded(
    "birth", "born", "dob", "yob", "mob", "birthday", "birthdate", "birthyear", "birthmonth", "geb", "geboren",
    "nacimiento", "nac", "naissance", "nascita", "nascimento", "urodzenia",
)  # fmt: skip
_BIRTH_COMPOUND = re.compile(r"(geburts|geb|geboorte|fodelse|fodsels)(jahr|monat|tag|dat|datum|jaar|maand|dag|ar|dato)")
_AGE_WORDS = folded(
    "age", "alter", "lebensalter", "testalter", "edad", "età", "idade", "leeftijd", "wiek", "agemos", "agemonths",
    "ageyears", "ageyrs", "lebensmonate", "altersmonate", "old", "alt",
)  # fmt: skip
_UNITS = folded(
    "year", "years", "yr", "yrs", "month", "months", "mo", "mos", "mths", "week", "weeks", "day", "days", "jahr",
    "jahre", "jahren", "monat", "monate", "monaten", "tag", "tage", "tagen", "año", "años", "mes", "meses", "día",
    "días", "année", "ans", "mois", "jour", "jours", "anno", "mese", "giorno",
)  # fmt: skip
_WITH_EITHER = _UNITS | folded(
    "date", "y", "m", "d", "of", "at", "in", "on", "s", "child", "pupil", "test", "testing", "assessment", "visit",
    "t", "baseline", "pre", "post", "exact", "decimal", "chronological", "calc", "datum", "bei", "am", "testung",
    "fecha", "de", "en", "di", "the", "your", "how", "is", "was", "completed", "whole", "current", "entry",
    "enrolment", "enrollment", "intake", "des", "kindes", "kind", "ihr", "ihres", "wie", "ist", "beim", "zum",
    "testzeitpunkt", "del", "niño", "niña",
)  # fmt: skip
_DAYS_IN = {"year": 365.25, "month": 30.4375, "week": 7, "day": 1}
_SPREADSHEETS_DAY_ZERO = date(1899, 12, 30)
_MOST = 0.8  # a few rows may be mistyped
_OLDEST_CHILD_YEARS = 25
_LONGEST_ROUND_OF_TESTS_DAYS = 120


class Entry(NamedTuple):
    """One cell, with what is known of its row."""

    cell: str
    born: date | None
    days: frozenset[date]  # every date that the row gives


class _Known(NamedTuple):
    cell: str
    numbers: set[float]
    born: date
    days: frozenset[date]


def heading_tells_birth(heading: str) -> bool:
    """As "year born" and "age at test" do, and "birth weight" and "reading age" do not."""
    own = {word for word in words(without_brackets(heading)) if not word.isdecimal()}
    telling = own & (_BIRTH_WORDS | _AGE_WORDS)
    if telling and telling <= {"old", "alt"} and own.isdisjoint(_UNITS | {"how", "wie"}):  # as in "old" and "new" items
        return False
    return bool(_BIRTH_COMPOUND.fullmatch(fold(heading))) or (bool(telling) and own - telling <= _WITH_EITHER)


def are_birth_years(entries: Sequence[Entry]) -> bool:
    known = _known(entries)
    if known:
        return _mostly(known, lambda each: each.born.year in each.numbers)
    years = {str(date.today().year - age) for age in range(2, _OLDEST_CHILD_YEARS)}
    return bool(entries) and all(entry.cell.removesuffix(".0") in years for entry in entries)


def names_only_a_unit(heading: str) -> bool:
    """Such as "Month" and "yrs"."""
    own = set(words(heading))
    return bool(own) and own <= _UNITS


def values_tell_birth(entries: Sequence[Entry], hinted: bool) -> bool:
    """Whether a column's values match the children's birth dates or ages.

    A score can equal a month or a day by chance, so it takes several children to tell, unless the column is `hinted`:
    another column has the year of birth, or this one has a heading such as "Month".
    """
    if are_birth_years(entries):
        return True
    known = _known(entries)
    if _mostly(known, _is_whole_date) or any(_is_exact_age(known, days, hinted) for days in _DAYS_IN.values()):
        return True
    only_small_codes = all(max(each.numbers) <= 2 for each in known)  # 1 and 2 match a month or a day too easily
    children = 0 if only_small_codes else len({each.born for each in known})
    children_needed: list[tuple[int, Callable[[_Known], bool]]] = [
        (4, lambda each: each.born.month in each.numbers),
        (2, lambda each: each.born.day in each.numbers),
        (3, lambda each: each.born.year % 100 in each.numbers),
        (2, _is_age_in_months),
    ]
    return any((hinted or children >= needed) and _mostly(known, fits) for needed, fits in children_needed)


def _known(entries: Sequence[Entry]) -> list[_Known]:
    return [
        _Known(cell, numbers, born, days)
        for cell, born, days in entries
        if born and (numbers := possible_numbers(cell))
    ]


def _mostly(known: Sequence[_Known], fits: Callable[[_Known], bool]) -> bool:
    return bool(known) and sum(map(fits, known)) >= _MOST * len(known)


def _is_age_in_months(each: _Known) -> bool:
    ages = {count(each.born, day) for count in (age_months, completed_months) for day in each.days}
    return not ages.isdisjoint(each.numbers)


def _is_whole_date(each: _Known) -> bool:
    patterns = ("%Y%m%d", "%d%m%Y", "%m%d%Y", "%y%m%d", "%d%m%y", "%m%d%y", "%Y%m", "%m%Y", "%Y.%m", "%m.%Y")
    if max(each.numbers) < 1:
        return False
    forms = {float(each.born.strftime(pattern)) for pattern in patterns}
    forms |= {(each.born - _SPREADSHEETS_DAY_ZERO).days, (each.born - date(1970, 1, 1)).days}
    return not forms.isdisjoint(each.numbers) or each.born in possible_dates(each.cell)


def _decimals(cell: str) -> int:
    """Without zeros at the end."""
    found = re.search(r"[.,](\d*[1-9])", cell)
    return len(found[1]) if found else 0


def _is_exact_age(known: Sequence[_Known], unit_days: float, hinted: bool) -> bool:
    """Whether adding each value to its birth date gives the row's date, or one and the same day for all."""
    decimals = max((_decimals(each.cell) for each in known), default=0)
    step_days = unit_days / 10**decimals
    if step_days > 40 or (step_days > 4 and len(known) < 3 and not hinted):
        return False
    slack_days = step_days + 3  # for rounding, and for years of 365 days

    def reached(each: _Known) -> list[date]:
        ages = [number * unit_days for number in each.numbers]
        return [each.born + timedelta(age) for age in ages if 365 <= age <= 365 * _OLDEST_CHILD_YEARS]

    def fits(each: _Known) -> bool:
        return any(abs((end - day).days) <= slack_days for end in reached(each) for day in each.days)

    if _mostly(known, fits):
        return True
    ends = [end for each in known for end in reached(each)[:1]]
    if len(known) < 3 or len(ends) < len(known) or max(ends) > date.today() + timedelta(slack_days):
        return False
    ends_apart = (max(ends) - min(ends)).days
    if step_days == _DAYS_IN["month"] and ends_apart > _LONGEST_ROUND_OF_TESTS_DAYS:  # many scores look like months
        return False
    births_apart = (max(each.born for each in known) - min(each.born for each in known)).days
    return 4 * max(ends_apart, step_days) < births_apart
