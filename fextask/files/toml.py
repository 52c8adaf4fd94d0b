"""Read a TOML file as Notepad, TextEdit or a word processor may have saved it."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from fextask.errors import FextaskError
from fextask.files.text import read_text

_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u201a\u00a0\u202f\u2212", "\"\"\"'''  -")
MAX_DEPTH = 16  # of the parts in a key such as a.b.c, and of tables and lists within each other
_KEY_PART = r"""(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')"""
_LONG_KEY = re.compile(rf"(?:^|[\[{{,])(?:[ \t]*+{_KEY_PART}[ \t]*+\.){{{MAX_DEPTH}}}", re.MULTILINE)


def read_toml(path: Path) -> dict[str, Any]:
    settings = _parse(path, read_text(path))
    if _is_deeper(settings, MAX_DEPTH):
        raise FextaskError(f"{path} is nested too deeply: the limit is {MAX_DEPTH} levels. Simplify it.")
    return settings


def _is_deeper(value: object, levels: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inside = value.values() if isinstance(value, dict) else value
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in inside)


def _parse(path: Path, text: str) -> dict[str, Any]:
    _refuse_long_keys(path, text)
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    lines = text.split("\n")
    # Only lines that fail are straightened, so curly quotes inside a well-formed string stay as typed.
    straightened = "\n".join(line if _parses(line) else line.translate(_TYPOGRAPHY) for line in lines)
    _refuse_long_keys(path, straightened)
    try:
        return tomllib.loads(straightened)
    except tomllib.TOMLDecodeError as error:
        raise FextaskError(_explain(path, error, lines)) from error
    except (RecursionError, ValueError) as error:
        raise FextaskError(f"{path} holds a value that is too long or nested too deeply. Simplify it.") from error


def _refuse_long_keys(path: Path, text: str) -> None:
    """Before parsing, since tomllib's memory grows with the square of a key's parts."""
    if found := _LONG_KEY.search(text):
        line = text.count("\n", 0, found.start()) + 1
        raise FextaskError(
            f"{path}, line {line}: this key has more than the limit of {MAX_DEPTH} parts joined by dots. Shorten it."
        )


def _parses(text: str) -> bool:
    try:
        tomllib.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _explain(path: Path, error: tomllib.TOMLDecodeError, lines: list[str]) -> str:
    cause = re.sub(r" \(at .*\)", "", str(error))
    found = re.search(r"line (\d+)", str(error))
    where = f", line {found[1]}" if found else ", at its end"
    quoted = f"\n    {lines[int(found[1]) - 1].strip()[:120]}" if found else ""
    if "overwrite" in cause or "twice" in cause:
        return f"{path}{where}: this is set twice. Remove one of the two.{quoted}"
    return (
        f"{path}{where}: this is not valid TOML ({cause}). Write key = value, with words in "
        f'"quotes", true and false in lower case, and numbers such as 0.5, with a point and no unit.{quoted}'
    )
