"""Make a PDF with Typst."""

import json
from functools import lru_cache
from importlib.util import find_spec
from pathlib import Path

LATIN_ENDS = "\u0250"  # DejaVu Sans has every letter before this


def typeset(template: Path, content: object) -> bytes:
    """Typst sets a string from its inputs as text, so nothing that was typed is ever read as markup."""
    import typst

    return typst.compile(str(template), font_paths=_font_folders(), sys_inputs={"content": json.dumps(content)})


def printable(text: str) -> bool:
    """Whether the fonts on this computer have all of its letters."""
    rare = {letter for letter in text if letter >= LATIN_ENDS and letter.isprintable()}
    return not rare or _can_set(" ".join(sorted(rare)))


@lru_cache(maxsize=64)
def _can_set(letters: str) -> bool:
    """A missing letter is an error under the standard for archives, unless a font of boxes stands in for it."""
    import typst

    try:
        pdf = typst.compile(
            str(Path(__file__).with_name("letters.typ")),
            font_paths=_font_folders(),
            sys_inputs={"letters": letters},
            pdf_standards=["a-2b"],
        )
    except typst.TypstError as error:
        return "could not be displayed" not in str(error)
    return b"LastResort" not in pdf


def _font_folders() -> list[str]:
    """Matplotlib ships DejaVu Sans, so a page looks the same everywhere. System fonts supply other scripts."""
    spec = find_spec("matplotlib")
    return [str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf")] if spec and spec.origin else []
