"""Load a language: a folder with `text.toml`, and perhaps `voice/` and `font.ttf`."""

from functools import cache
from pathlib import Path

from fextask.assets import ASSETS
from fextask.errors import FextaskError, near_match
from fextask.files.home import user_folder
from fextask.files.toml import read_toml
from fextask.play.language import Clip, Language

SHIPPED = ASSETS / "languages"
CLIP_TYPES = (".ogg", ".wav", ".flac", ".mp3")


def language_folders() -> dict[str, Path]:
    """Every language by its code. A user's folder takes the place of a shipped one of the same name."""
    roots = (SHIPPED, user_folder() / "languages")
    return {text.parent.name: text.parent for root in roots for text in sorted(root.glob("*/text.toml"))}


def load_language(code: str) -> Language:
    folders = language_folders()
    if code not in folders:
        raise FextaskError(
            f'Unknown language "{code}". {near_match(code, folders)} '
            f"To add one, put its folder in {user_folder() / 'languages'}."
        )
    return language_in(folders[code])


def language_in(folder: Path) -> Language:
    code = folder.name
    path = folder / "text.toml"
    text = read_toml(path)
    english = read_toml(SHIPPED / "en" / "text.toml")
    speech, labels = (_section(path, name, text.get(name), english[name]) for name in ("speech", "labels"))
    font = folder / "font.ttf"
    return Language(
        code=code,
        name=str(text.get("name", code)),
        machine_translated=text.get("machine_translated") is True,
        speech=english["speech"] | speech,
        labels=english["labels"] | labels,
        untranslated=tuple(key for key in english["speech"] | english["labels"] if key not in speech | labels),
        clips=_clips(folder / "voice", speech),
        sounds=_sounds(),
        font=font if font.is_file() else None,
    )


def _section(path: Path, name: str, lines: object, english: dict[str, str]) -> dict[str, str]:
    if not isinstance(lines, dict):
        raise FextaskError(f"{path} has no [{name}] section. Copy it from {SHIPPED / 'en' / 'text.toml'}.")
    for key, line in lines.items():
        if key not in english:
            raise FextaskError(f'{path}, [{name}]: unknown line "{key}". {near_match(key, english, "Remove it.")}')
        if not isinstance(line, str) or not line.strip():
            raise FextaskError(f'{path}, [{name}]: "{key}" has no text. Put its words in "quotes".')
    return lines


def _clips(folder: Path, speech: dict[str, str]) -> dict[str, Clip]:
    spoken = [path for path in sorted(folder.glob("*")) if path.stem in speech and path.suffix.lower() in CLIP_TYPES]
    return {path.stem: _clip(path) for path in spoken}


@cache
def _sounds() -> dict[str, Clip]:
    """scripts/make_sounds.py makes them."""
    return {path.stem: _clip(path) for path in (ASSETS / "sounds").glob("*.flac")}


def _clip(path: Path) -> Clip:
    import soundfile  # loads a C library, which commands that speak no line need not wait for

    try:
        with path.open("rb") as file:
            return Clip(path, soundfile.info(file).duration * 1000)
    except (OSError, RuntimeError) as error:
        raise FextaskError(f"Cannot play {path}. Save it again as WAV, FLAC, Ogg or MP3.") from error
