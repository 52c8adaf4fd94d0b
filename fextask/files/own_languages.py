"""Add a language, change its words and keep its recordings. All of it goes into the user's data folder."""

import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

import tomli_w

from fextask.errors import EntryError, FextaskError
from fextask.files.home import user_folder
from fextask.files.languages import (
    ADDS_TO_SHIPPED,
    CLIP_TYPES,
    SECTIONS,
    SHIPPED,
    Script,
    english_script,
    language_folders,
    load_script,
    script_in,
)
from fextask.files.staging import write_whole

LONGEST_NAME, LONGEST_WORDS = 40, 200
_CODE = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})?")
_NO_FOLDER_ON_WINDOWS = ("aux", "con", "nul", "prn")


def add_language(code: str, name: str) -> str:
    """It has no words yet. Returns its code, as that is stored."""
    name, code = _checked_name(name), code.strip().lower()
    if not _CODE.fullmatch(code) or code in _NO_FOLDER_ON_WINDOWS:
        raise EntryError("Type two or three letters, such as fr for French, or de-ch for a variety.", "code")
    if code in map(str.lower, language_folders()):
        raise EntryError(f'There is already a language "{code}". Open it from the list, or type another code.', "code")
    _write_text(code, {"name": name, "machine_translated": False} | {section: {} for section in SECTIONS})
    return code


def save_words(code: str, name: str, machine_translated: bool, typed: Mapping[str, str]) -> list[str]:
    """`typed` is by line. An empty one goes back to the shipped words, if there are any.

    Returns the lines whose words changed after they were recorded.
    """
    before = load_script(code)
    text: dict[str, object] = {"name": _checked_name(name), "machine_translated": machine_translated}
    shipped = {}
    if before.builds_on_shipped:  # only what differs is kept, so that a later release's corrections still arrive
        shipped = script_in(SHIPPED / code).lines
        text[ADDS_TO_SHIPPED] = True
    lines = before.lines | {line: checked_words(words, line) for line, words in typed.items()}
    for section, keys in english_script().sections.items():
        text[section] = {key: lines[key] for key in keys if lines.get(key) and lines[key] != shipped.get(key)}
    _write_text(code, text)
    after = load_script(code)
    return [line for line in before.recordings if line in after.lines and after.lines[line] != before.lines[line]]


def checked_words(words: str, line: str = "") -> str:
    words = _tidied(words)
    if len(words) > LONGEST_WORDS:
        raise EntryError(f"This has {len(words)} characters, and at most {LONGEST_WORDS} fit. Shorten it.", line)
    return words


def keep_recording(code: str, line: str, flac: bytes) -> None:
    script = load_script(code)
    if line not in script.spoken:
        raise FextaskError(f"This line has no words in {script.name} yet. Type them first.")
    if language_folders()[code].parent == SHIPPED:
        _write_text(code, {ADDS_TO_SHIPPED: True} | {section: {} for section in SECTIONS})
    path = _folder(code) / "voice" / f"{line}.flac"
    path.parent.mkdir(exist_ok=True)
    write_whole(path, flac, overwrite=True)
    for earlier in _files_of(script, line):
        if not earlier.samefile(path):
            earlier.unlink()


def remove_recording(code: str, line: str) -> None:
    """The user's own. A shipped one then takes its place again."""
    for path in _files_of(load_script(code), line):
        path.unlink()


def _files_of(script: Script, line: str) -> list[Path]:
    files = _folder(script.code).glob("voice/*")
    return [path for path in files if path.stem == line and path.suffix.lower() in CLIP_TYPES]


def _checked_name(name: str) -> str:
    name = _tidied(name)
    if not 1 <= len(name) <= LONGEST_NAME:
        raise EntryError(f"Type the language's name, in at most {LONGEST_NAME} characters.", "name")
    return name


def _tidied(typed: str) -> str:
    """On one line, and in the Unicode form in which the file is read."""
    plain = "".join(" " if unicodedata.category(letter) == "Cc" else letter for letter in typed)
    return unicodedata.normalize("NFC", re.sub(" +", " ", plain).strip())


def _folder(code: str) -> Path:
    return user_folder() / "languages" / code


def _write_text(code: str, text: Mapping[str, object]) -> None:
    _folder(code).mkdir(parents=True, exist_ok=True)
    write_whole(_folder(code) / "text.toml", tomli_w.dumps(text).encode(), overwrite=True)
