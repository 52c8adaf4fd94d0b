"""When two spellings name one class, as "2b", "2 B", "02-b" and "Klasse 2b" do."""

import re
import unicodedata

_WORDS_FOR_A_CLASS = ("class", "klasse", "kl", "clase", "grupo")
_ORDINAL_MARKS = re.compile(r"[ºª°]")
_PARTS = re.compile(r"\d+|[^\W\d_]+|\+")


def class_key(name: str) -> str:
    """The same for all spellings of a class. Numbers stay apart, so that the mixed class "1/2" is not "12"."""
    name = without_decimals(name)
    decomposed = unicodedata.normalize("NFKD", _ORDINAL_MARKS.sub(" ", name)).casefold()
    parts = _PARTS.findall("".join(letter for letter in decomposed if not unicodedata.combining(letter)))
    if len(parts) > 1 and parts[0] in _WORDS_FOR_A_CLASS:
        parts = parts[1:]
    return "".join(f"<{part.lstrip('0')}>" if part.isdecimal() else part for part in parts) or name


def without_decimals(name: str) -> str:
    """A spreadsheet saves the class 2 as "2.0"."""
    return re.sub(r"^(\d+)[.,]0+$", r"\1", name)
