"""Read a TOML file as Notepad, TextEdit or a word processor may have saved it."""

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Any

from fextask.errors import FextaskError
from fextask.files.text import read_text

_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u201a\u00a0\u202f\u2212", "\"\"\"'''  -")


def read_toml(path: Path) -> dict[str, Any]:
    text = read_text(path)
    with suppress(ValueError, RecursionError):
        return tomllib.loads(text)
    lines = text.split("\n")
    # Only lines that fail are straightened, so curly quotes inside a well-formed string stay as typed.
    straightened = "\n".join(line if _parses(line) else line.translate(_TYPOGRAPHY) for line in lines)
    try:
        return tomllib.loads(straightened)
    except tomllib.TOMLDecodeError as error:
        raise FextaskError(_explain(path, error, lines)) from error
    except (RecursionError, ValueError) as error:
        raise FextaskError(f"{path} holds a value that is too long or nested too deeply. Simplify it.") from error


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
