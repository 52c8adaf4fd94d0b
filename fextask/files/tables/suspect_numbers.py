"""Numbers that look wrong beside the others in their column: codes such as -99, and a 90 among percentages."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from fextask.files.tables.choices import MOST_ASKED_SINGLY, Answer, Question, Spelling, as_codes, codes_for
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, as_shown, quoted

_USUAL_CODE = re.compile(r"-?(9+(\.9+)?|9+[0-8]|8{2,}|7{2,}|6{2,}|5{3,})|-[1-8]|-10{2,}|-1{3,}")


def ask_about_codes(table: Sheet, series: Mapping[str, Sequence[float | None]], spelling: Spelling) -> None:
    """Ask whether numbers such as -99 mean "no value". `series` has the values of each thing that was measured."""
    names_by_codes = defaultdict(list)
    for name, values in series.items():
        kept = codes_for(name, spelling.keep)
        codes = tuple(code for code in likely_codes(values) if code not in kept)
        if codes:
            names_by_codes[codes].append(name)
    for codes, names in names_by_codes.items():
        if len(names) > MOST_ASKED_SINGLY:
            table.ask(_question(codes, names))
        else:
            for name in names:
                table.ask(_question(codes, [name]))


def _question(codes: Sequence[str], names: Sequence[str]) -> Question:
    stand, do_they = ("stands", "Does it") if len(codes) == 1 else ("stand", "Do they")
    text = (
        f"{' and '.join(codes)} {stand} apart from the other values of {', '.join(map(quoted, names))}. "
        f"{do_they} mean that a value is missing?"
    )
    listed = ",".join(as_codes(codes, name) for name in names)
    return Question(text, [Answer("Yes, missing", "missing", listed), Answer("No, measured", "keep", listed)])


def likely_codes(values: Sequence[float | None]) -> list[str]:
    """Numbers such as -99 and 999, where the other values come nowhere near them."""
    given = [value for value in values if value is not None]
    suspects = {value for value in set(given) if _USUAL_CODE.fullmatch(f"{value:.15g}")}
    others = [value for value in given if value not in suspects]
    return [f"{value:.15g}" for value in sorted(suspects) if _stands_apart(value, others, given)]


def _stands_apart(code: float, others: Sequence[float], given: Sequence[float]) -> bool:
    low, high = min(others, default=0), max(others, default=0)
    if code > 100:
        return code >= 2 * high
    if code <= -50:
        return code <= 2 * low
    if not others:
        return False
    if code >= 99:
        return len(others) >= 2 and code >= 2 * high
    if code >= 10:  # 77, 88 and 98 are ordinary scores on many scales
        return len(others) >= 3 and code >= 4 * high
    whole = all(value.is_integer() for value in others)
    if code > 0:  # 9, beside a rating from 1 to 5 or a choice between 1 and 2
        return whole and low >= 0 and ((high <= 5 and len(others) >= 8) or (high <= 2 and len(others) >= 3))
    if code <= -7:
        return len(others) >= 2 and low >= 0
    # -1 is an ordinary rating of a goal or a change, but then 0 or -2 is usually there too.
    often_alone = len(others) >= 10 and given.count(code) > 1 and code - 1 not in given and high >= 5
    return low >= 0 and ((len(others) >= 3 and low >= 1 and high >= 4) or often_alone)


def require_one_scale(table: Sheet, name: str, cells: Sequence[tuple[Row, str]]) -> None:
    """85% is read as 0.85, so a bare 90 beside it would be a hundred times too large."""
    signed = next(((row, cell) for row, cell in cells if as_shown(cell).endswith("%")), None)
    if signed is None:
        return
    for row, cell in cells:
        if re.search("[1-9]", cell) and not as_shown(cell).endswith("%"):
            table.fault(
                row,
                f"{quoted(cell)} for {quoted(name)} has no % sign, but {quoted(as_shown(signed[1]))} on line "
                f"{signed[0].line} has one. Write them all in the same way.",
            )
