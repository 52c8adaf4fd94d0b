"""What every kind of table file is read into, and the limits on its size."""

from typing import NamedTuple, Self

MAX_MB = 10
MAX_UNPACKED_MB = 50
MAX_ROWS = 200_000
MAX_CELLS = 2_000_000
MAX_BYTES = MAX_MB * 2**20
_TEXT_MARKS = "\ufeff\u200b\u200e\u200f"


class StoredNumber(str):
    """A cell that a workbook holds as a number, so that its point is certainly a decimal point."""

    shown: str  # as its format makes it look, such as 314.00 or 85%

    @classmethod
    def of(cls, value: float, number_format: str = "") -> Self:
        text = str(int(value)) if value == int(value) else f"{value:.15g}"  # all that Excel keeps
        if set(number_format) == {"0"} and value == int(value):
            text = text.zfill(len(number_format))
        cell = cls(text)
        cell.shown = text
        whole, _, decimals = number_format.partition(".")
        if "%" in number_format:
            cell.shown = f"{value * 100:.13g}%"
        elif set(whole) == set(decimals) == {"0"} and round(value, len(decimals)) == value:
            cell.shown = f"{value:0{len(number_format)}.{len(decimals)}f}"
        return cell


class StoredMoment(str):
    """A cell that a workbook holds as a date or a time, whatever was typed into it."""


class StoredMissing(str):
    """A value that the file itself declares to mean "no value", as SPSS files can."""


class LabelledHeading(str):
    """A variable's name in a file that also says in words what it holds, as SPSS files do."""

    label: str

    @classmethod
    def of(cls, name: str, label: str) -> Self:
        heading = cls(name)
        heading.label = label
        return heading


class Row(NamedTuple):
    line: int
    cells: list[str]
    hidden: bool = False


class TooLargeError(Exception):
    """Raised as soon as reading passes a limit. Whoever knows the file's name and kind words the refusal."""

    def __init__(self, what: str) -> None:
        self.what = what


def check_size(rows: int, cells: int) -> None:
    if rows > MAX_ROWS:
        raise TooLargeError("rows")
    if cells > MAX_CELLS:
        raise TooLargeError("cells")


def quoted(cell: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in cell[:60])
    return f'"{shown}..."' if len(cell) > len(shown) else f'"{shown}"'


def as_shown(cell: str) -> str:
    return cell.shown if isinstance(cell, StoredNumber) else cell


def label_of(heading: str) -> str:
    return heading.label if isinstance(heading, LabelledHeading) else ""


def tidy(cell: str) -> str:
    """Trimmed, and without what kept it as text in a spreadsheet: ="007", or an apostrophe before a formula sign."""
    cell = cell.strip().strip(_TEXT_MARKS).strip()
    if cell.startswith('="') and cell.endswith('"'):
        return cell[2:-1]
    return cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell


def trimmed(cells: list[str]) -> list[str]:
    while cells and not cells[-1]:
        cells.pop()
    return cells
