"""Lay a report out as HTML or as PDF."""

import json
from dataclasses import asdict
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any, Literal

import jinja2

from fextask import __version__
from fextask.document.wording import SIMULATED, counted, day_text
from fextask.records import age_months
from fextask.reports.progress import clinician, parents
from fextask.reports.progress.findings import Progress

Audience = Literal["clinician", "parents"]
_TEMPLATES = Path(__file__).with_name("templates")


def as_html(progress: Progress, audience: Audience, fragment: bool = False) -> str:
    """A page that needs no other file. A fragment has only the chapters, and does not name the child."""
    return _pages().get_template("chapters.html" if fragment else "page.html").render(_content(progress, audience))


def as_pdf(progress: Progress, audience: Audience) -> bytes:
    import typst

    # Typst sets a string from its inputs as text, so nothing that was typed is ever read as markup.
    return typst.compile(
        str(_TEMPLATES / "report.typ"),
        font_paths=_font_folders(),
        sys_inputs={"report": json.dumps(_content(progress, audience))},
    )


def _content(progress: Progress, audience: Audience) -> dict[str, Any]:
    child, for_parents = progress.child, audience == "parents"
    facts = [("ID", child.code)]
    if child.born and not for_parents:
        years, months = divmod(age_months(child.born, progress.today), 12)
        facts += [("Born", day_text(child.born)), ("Age", f"{counted(years, 'year')} {counted(months, 'month')}")]
    chapters = parents.chapters(progress) if for_parents else clinician.chapters(progress)
    return {
        "title": "How your child is getting on" if for_parents else "Progress report",
        "name": child.name or child.code,
        "code": child.code,
        "facts": [*facts, ("Report date", day_text(progress.today))],
        "simulated": SIMULATED if progress.simulated else None,
        "maker": f"fextask {__version__}",
        "one_page": for_parents,
        "chapters": [asdict(chapter) for chapter in chapters],
    }


@cache
def _pages() -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )


def _font_folders() -> list[str]:
    """Matplotlib ships DejaVu Sans, so a report looks the same everywhere. System fonts supply other scripts."""
    spec = find_spec("matplotlib")
    return [str(Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf")] if spec and spec.origin else []
