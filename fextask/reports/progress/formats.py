"""Lay a report out as HTML or as PDF."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

import jinja2

from fextask import __version__
from fextask.document.parts import Chapter
from fextask.document.phrases import phrases
from fextask.errors import FextaskError
from fextask.reports.progress import clinician, parents
from fextask.reports.progress.findings import Progress
from fextask.reports.typesetting import printable, typeset
from fextask.store.people.months import completed_months
from fextask.wording import counted, day_text

Audience = Literal["clinician", "parents"]
_TEMPLATES = Path(__file__).with_name("templates")


def as_html(progress: Progress, audience: Audience, language: str = "en", fragment: bool = False) -> str:
    """A page that needs no other file. A fragment has only the chapters, and does not name the child."""
    template = _pages().get_template("chapters.html" if fragment else "page.html")
    return template.render(_content(progress, audience, language), folded=fragment)


def chapters_html(title: str, name: str, chapters: Sequence[Chapter], simulated: bool, fragment: bool = False) -> str:
    """Any chapters, in the look of a report."""
    content = {
        "language": "en",
        "words": phrases().table["page"] | {"confidential": "No child's data"},
        "title": title,
        "name": name,
        "code": name,
        "facts": [],
        "simulated": simulated,
        "notices": [],
        "maker": f"fextask {__version__}",
        "first": [asdict(chapter) for chapter in chapters],
        "later": [],
    }
    return _pages().get_template("chapters.html" if fragment else "page.html").render(content, folded=fragment)


def as_pdf(progress: Progress, audience: Audience, language: str = "en") -> bytes:
    content = _content(progress, audience, language)
    if lacks_letters(progress, audience, language):
        content["notices"].append(phrases(language)("page.no_font"))
    return typeset(_TEMPLATES / "report.typ", content)


def lacks_letters(progress: Progress, audience: Audience, language: str = "en") -> bool:
    """Whether the PDF has boxes in place of some of what was typed."""
    return not printable(json.dumps(_content(progress, audience, language), ensure_ascii=False))


def _content(progress: Progress, audience: Audience, language: str) -> dict[str, Any]:
    child = progress.child
    for_parents = audience == "parents"
    say = phrases(language)
    if language != "en" and not for_parents:
        raise FextaskError(
            "Only the parents' page is translated.", command="Add --for parents, or leave out --language."
        )
    facts = [(say("page.id"), child.code)]
    if child.born and not for_parents:
        years, months = divmod(completed_months(child.born, progress.today), 12)
        facts += [("Born", day_text(child.born)), ("Age", f"{counted(years, 'year')} {counted(months, 'month')}")]
    first = parents.chapters(progress, say) if for_parents else clinician.first_page(progress)
    later = [] if for_parents else clinician.later_pages(progress)
    return {
        "language": language,
        "words": say.table["page"],
        "title": say("page.title") if for_parents else "Progress report",
        "name": child.name or child.code,
        "code": child.code,
        "facts": [*facts, (say("page.date"), say.day(progress.today))],
        "simulated": progress.simulated,
        "notices": [say("page.translated")] if language != "en" else [],
        "maker": f"fextask {__version__}",
        "first": [asdict(chapter) for chapter in first if chapter.parts],
        "later": [asdict(chapter) for chapter in later if chapter.parts],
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
