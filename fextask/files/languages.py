"""Load a language: a folder with `text.toml`, and perhaps `voice/` and `font.ttf`."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from fextask.assets import ASSETS
from fextask.errors import FextaskError, near_match
from fextask.files.home import user_folder
from fextask.files.toml import read_toml
from fextask.play.language import Clip, Language

SHIPPED = ASSETS / "languages"
CLIP_TYPES = (".ogg", ".wav", ".flac", ".mp3")
SECTIONS = ("speech", "labels", "tablet")
ADDS_TO_SHIPPED = "adds_to_built_in"  # a key of text.toml


@dataclass(frozen=True)
class Script:
    """The words and recordings that a language has, with no English in place of those that it lacks."""

    code: str
    name: str
    machine_translated: bool
    sections: dict[str, dict[str, str]]  # by section, and then by line
    recordings: dict[str, Path]  # by line
    builds_on_shipped: bool  # it is a shipped language, with or without the user's corrections and recordings

    @property
    def lines(self) -> dict[str, str]:
        return {line: words for section in self.sections.values() for line, words in section.items()}

    @property
    def spoken(self) -> dict[str, str]:
        return self.sections["tablet"] | self.sections["speech"]

    @property
    def own_recordings(self) -> dict[str, Path]:
        return {line: path for line, path in self.recordings.items() if not path.is_relative_to(SHIPPED)}


def language_folders() -> dict[str, Path]:
    """Every language by its code. A user's folder takes the place of a shipped one of the same name."""
    roots = (SHIPPED, user_folder() / "languages")
    return {text.parent.name: text.parent for root in roots for text in sorted(root.glob("*/text.toml"))}


def load_language(code: str) -> Language:
    return language_in(_folder_of(code))


def load_script(code: str) -> Script:
    return script_in(_folder_of(code))


@cache
def english_script() -> Script:
    """As it is shipped. It says which lines there are."""
    folder = SHIPPED / "en"
    text = read_toml(folder / "text.toml")
    sections = {name: text[name] for name in SECTIONS}
    return Script("en", text["name"], False, sections, _recordings(folder, sections), builds_on_shipped=True)


def language_in(folder: Path) -> Language:
    script, english = script_in(folder), english_script().sections
    speech, labels = script.sections["speech"], script.sections["labels"]
    font = folder / "font.ttf"
    return Language(
        code=script.code,
        name=script.name,
        machine_translated=script.machine_translated,
        speech=english["speech"] | speech,
        labels=english["labels"] | labels,
        untranslated=tuple(key for key in english["speech"] | english["labels"] if key not in speech | labels),
        clips={line: read_clip(path) for line, path in script.recordings.items() if line in speech},
        sounds=_sounds(),
        font=font if font.is_file() else None,
    )


def script_in(folder: Path) -> Script:
    code, path, english = folder.name, folder / "text.toml", english_script().sections
    text = read_toml(path)
    text.setdefault("tablet", {})  # a language that is only for the laptop needs no such section
    sections = {name: _section(path, name, text.get(name), english[name]) for name in SECTIONS}
    adds = text.get(ADDS_TO_SHIPPED) is True and (SHIPPED / code).is_dir()
    kept: dict[str, Path] = {}
    if adds:
        shipped = script_in(SHIPPED / code)
        text = {"name": shipped.name, "machine_translated": shipped.machine_translated} | text
        sections = {name: shipped.sections[name] | sections[name] for name in SECTIONS}
        now, before = sections["speech"] | sections["tablet"], shipped.spoken
        kept = {line: clip for line, clip in shipped.recordings.items() if now[line] == before[line]}
    return Script(
        code=code,
        name=str(text.get("name", code)),
        machine_translated=text.get("machine_translated") is True,
        sections=sections,
        recordings=kept | _recordings(folder, sections),
        builds_on_shipped=adds or folder.parent == SHIPPED,
    )


def _folder_of(code: str) -> Path:
    folders = language_folders()
    if code not in folders:
        raise FextaskError(
            f'Unknown language "{code}". {near_match(code, folders)} '
            f"To add one, open Voice in the console, or put its folder in {user_folder() / 'languages'}."
        )
    return folders[code]


def _section(path: Path, name: str, lines: object, english: dict[str, str]) -> dict[str, str]:
    if not isinstance(lines, dict):
        raise FextaskError(f"{path} has no [{name}] section. Copy it from {SHIPPED / 'en' / 'text.toml'}.")
    for key, line in lines.items():
        if key not in english:
            raise FextaskError(f'{path}, [{name}]: unknown line "{key}". {near_match(key, english, "Remove it.")}')
        if not isinstance(line, str) or not line.strip():
            raise FextaskError(f'{path}, [{name}]: "{key}" has no text. Put its words in "quotes".')
    return lines


def _recordings(folder: Path, sections: dict[str, dict[str, str]]) -> dict[str, Path]:
    spoken = sections["speech"] | sections["tablet"]
    files = sorted(folder.glob("voice/*"))
    return {path.stem: path for path in files if path.stem in spoken and path.suffix.lower() in CLIP_TYPES}


@cache
def _sounds() -> dict[str, Clip]:
    """scripts/make_sounds.py makes them."""
    return {path.stem: read_clip(path) for path in (ASSETS / "sounds").glob("*.flac")}


def read_clip(path: Path) -> Clip:
    import soundfile  # loads a C library, which commands that speak no line need not wait for

    try:
        with path.open("rb") as file:
            return Clip(path, soundfile.info(file).duration * 1000)
    except (OSError, RuntimeError) as error:
        raise FextaskError(unplayable(path)) from error


def unplayable(path: Path) -> str:
    return f"Cannot play {path}. Save it again as WAV, FLAC, Ogg or MP3, or record it again under Voice in the console."
