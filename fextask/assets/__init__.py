"""Where the shipped files are: art, languages and protocols."""

from functools import cache
from pathlib import Path

ASSETS = Path(__file__).parent


def art_path(name: str) -> Path:
    """A picture is named by its file alone, whichever folder of `art` holds it."""
    return _art()[name]


@cache
def _art() -> dict[str, Path]:
    return {path.stem: path for path in (ASSETS / "art").glob("*/*.svg")}


def shipped_folder(name: str) -> Path:
    """A folder that the wheel carries here and a checkout keeps at its root."""
    packed = ASSETS / name
    return packed if packed.is_dir() else ASSETS.parents[1] / name
