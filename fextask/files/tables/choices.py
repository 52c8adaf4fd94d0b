"""What the user can say about a table, and the questions that ask them for it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from fextask.errors import FextaskError
from fextask.files.tables.conventions import DateOrder, DecimalMark
from fextask.files.tables.headings import fold

MOST_ASKED_SINGLY = 5  # of more columns with one and the same doubt, a single question names them all


class NamedColumn(NamedTuple):
    role: str
    heading: str  # or its place, as in "#3"


class DatedScore(NamedTuple):
    """The heading or place of a score's column, and that of its date's."""

    score: str
    date: str


@dataclass(frozen=True)
class Spelling:
    """What the user said about cells that could be read in two ways, and the options that messages should name."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    # An item of these three counts in every column or, written such as "rating=99", in that one alone.
    missing: Sequence[str] = ()  # these mean "no value"
    keep: Sequence[str] = ()  # these were doubted, and are right as they stand
    gone: Sequence[str] = ()  # the statuses of children who have left
    time_zone: str | None = None
    dates_setting: str = "--dates"
    # These two are empty if there is nowhere to say it.
    decimal_setting: str = "--decimal"
    missing_setting: str = "--missing"
    between_choices: str = "|"

    def keeps(self, text: str, heading: str = "") -> bool:
        """Whether the user said that this is right as it stands. Punctuation is ignored, as commas also divide the
        list.
        """
        return fold(text) in map(fold, codes_for(heading, self.keep))


UNSAID = Spelling()


@dataclass(frozen=True)
class Choices:
    spelling: Spelling = UNSAID
    columns: Sequence[NamedColumn] = ()
    encoding: str | None = None
    make_ids: bool = False
    dated_scores: Sequence[DatedScore] = ()
    class_name: str = ""  # of every child on a class list


NO_CHOICES = Choices()


class Answer(NamedTuple):
    """The console offers the `words`. At a terminal the user adds the option with its value."""

    words: str
    option: str  # without its dashes
    value: str

    def typed(self) -> str:
        plain = all(letter.isalnum() or letter in "-_.,=/" for letter in self.value)
        joint = "=" if self.value.startswith("-") else " "
        return f"--{self.option}{joint}" + (self.value if plain else f'"{self.value}"')


class Question(NamedTuple):
    text: str
    answers: Sequence[Answer]


def codes(typed: Sequence[str] | None) -> tuple[str, ...]:
    """The items of lists with commas between. A heading goes with the items after it, as in "rating=-99, 999"."""
    items = []
    for each in typed or ():
        heading = ""
        for item in each.split(","):
            own_heading, code = heading_and_code(item)
            heading = own_heading or heading
            if code:
                items.append(f"{heading}={code}" if heading else code)
    return tuple(items)


def heading_and_code(item: str) -> tuple[str, str]:
    """The heading is empty for a code that counts in every column, such as -99 or >=90."""
    heading, _, code = (part.strip() for part in item.partition("="))
    is_heading = bool(heading.strip("<>"))
    return (heading, code) if is_heading and code else ("", item.strip())


def codes_for(heading: str, items: Sequence[str]) -> list[str]:
    """The codes that apply under this heading: those given for it, and those given for every column."""
    return [code for own, code in map(heading_and_code, items) if not own or same_heading(own, heading)]


def same_heading(one: str, other: str) -> bool:
    return _in_a_list(one).casefold() == _in_a_list(other).casefold()


def _in_a_list(heading: str) -> str:
    """Without the signs that divide a list of codes, or that would end its quotes at a terminal."""
    return " ".join(re.sub(r'[,="]', " ", heading).split())


def dated_scores(options: Sequence[str] | None) -> list[DatedScore]:
    """From options such as "sdq,mood=second visit"."""
    dated = []
    for option in options or ():
        scores, _, date = (part.strip() for part in option.partition("="))
        if not (scores and date):
            raise FextaskError(f'--date-of "{option}" is not SCORE=DATE. Write it such as --date-of "mood=sdq_date"')
        dated += [DatedScore(score.strip(), date) for score in scores.split(",")]
    return dated


def named_columns(options: Sequence[str] | None) -> list[NamedColumn]:
    """From options such as "child=Pupil no."."""
    named = []
    for option in options or ():
        role, _, heading = (part.strip() for part in option.partition("="))
        if not (role and heading):
            raise FextaskError(f'--column "{option}" is not ROLE=HEADING. Write it such as --column "child=Pupil no."')
        named.append(NamedColumn(role, heading))
    return named


def as_codes(items: Sequence[str], heading: str = "") -> str:
    """Write codes as `codes` reads them. With a heading, they count in that column alone."""
    listed = ",".join(item.replace(",", " ") for item in items)
    return f"{_in_a_list(heading)}={listed}" if _in_a_list(heading) else listed
