"""The sentences of the pages for parents and the teacher, in each of their languages."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date
from functools import cache
from typing import Any

from fextask.assets import ASSETS
from fextask.document.numbers import outside_value
from fextask.errors import FextaskError, near_match
from fextask.files.toml import read_toml
from fextask.wording import listed

LANGUAGES = ("en", "es", "de")


@dataclass(frozen=True)
class Phrases:
    code: str
    table: Mapping[str, Any]

    def __call__(self, key: str, **values: object) -> str:
        """`key` is a section and a line, such as "done.played". A value `n` chooses between a pair of lines."""
        section, line = key.split(".")
        text = self.table[section][line]
        if not isinstance(text, str):
            singular, plural = text
            text = singular if values["n"] == 1 else plural
        return str(text.format(**values))

    def day(self, day: date) -> str:
        month = self.table["months"][day.month - 1]
        return self("words.day_and_year", day=day.day, month=month, year=day.year)

    def duration(self, minutes: float) -> str:
        hours, rest = divmod(round(minutes), 60)
        parts = [self(f"words.{unit}", n=number) for number, unit in ((hours, "hours"), (rest, "minutes")) if number]
        return " ".join(parts) or self("words.no_time")

    def listed(self, words: Iterable[str]) -> str:
        return listed(words, self("words.and"))

    def number(self, value: float) -> str:
        return outside_value(value).replace(".", self.table["decimal_mark"])


@cache
def phrases(code: str = "en") -> Phrases:
    if code not in LANGUAGES:
        raise FextaskError(
            f'The pages for parents and the teacher do not come in the language "{code}". {near_match(code, LANGUAGES)}'
        )
    return Phrases(code, read_toml(ASSETS / "parents_page" / f"{code}.toml"))
