"""Read a TOML file as Notepad, TextEdit or a word processor may have saved it."""

import codecs
import re
import tomllib
import unicodedata
from contextlib import suppress
from pathlib import Path
from typing import Any

from fextask.errors import FextaskError

MAX_BYTES = 256 * 1024
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u201a\u00a0\u202f\u2212", "\"\"\"'''  -")


def read_text(path: Path) -> str:
    try:
        if path.exists() and not path.is_file():
            raise FextaskError(f"{path} is not a file. Name a .toml file.")
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise FextaskError(f"Cannot read {path}: {error.strerror}. Check its name and permissions.") from error
    if len(raw) > MAX_BYTES:
        raise FextaskError(
            f"{path} is larger than the limit of {MAX_BYTES // 1024} KB. Check that it is the right file."
        )
    return plain_text(raw, path)


def plain_text(raw: bytes, path: Path) -> str:
    """UTF-8, UTF-16 or Windows-1252, in one Unicode form and with one kind of line end."""
    text = unicodedata.normalize("NFC", _decode(raw))
    if "\0" in text or text.startswith(("{\\rtf", "PK\x03\x04")):
        raise FextaskError(f"{path} is not plain text. Save it as plain text (UTF-8) and try again.")
    return text.replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")


def _decode(raw: bytes) -> str:
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        encoding = "utf-16"
    elif b"\0" in raw[:2]:
        encoding = "utf-16-be" if raw[0] == 0 else "utf-16-le"
    else:
        encoding = "utf-8"
    try:
        return raw.decode(encoding).lstrip("\ufeff")
    except UnicodeDecodeError:
        return raw.decode("cp1252", errors="replace")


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
