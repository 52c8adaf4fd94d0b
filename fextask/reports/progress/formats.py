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
from fextask.reports.progress import clinician, parents, teacher
from fextask.reports.progress.findings import Progress
from fextask.reports.typesetting import printable, typeset
from fextask.store.people.months import completed_months
from fextask.wording import counted, day_text

Audience = Literal["clinician", "parents", "teacher"]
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
        "one_sheet": False,
        "cut": None,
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
    child, say = progress.child, phrases(language)
    facts = [(say("page.id"), child.code)]
    later = []
    if audience == "parents":
        title, first = say("page.title"), parents.chapters(progress, say)
    elif audience == "teacher":
        title, first = say("teacher.title"), teacher.chapters(progress, say)
    elif language == "en":
        title, first, later = "Progress report", clinician.first_page(progress), clinician.later_pages(progress)
        if child.born:
            years, months = divmod(completed_months(child.born, progress.today), 12)
            facts += [("Born", day_text(child.born)), ("Age", f"{counted(years, 'year')} {counted(months, 'month')}")]
    else:
        raise FextaskError(
            "Only the pages for parents and for the teacher are translated.",
            command="Add --for parents or --for teacher, or leave out --language.",
        )
    return {
        "language": language,
        "words": say.table["page"],
        "title": title,
        "name": child.name or child.code,
        "code": child.code,
        "facts": [*facts, (say("page.date"), say.day(progress.today))],
        "simulated": progress.simulated,
        "notices": [say("page.translated")] if language != "en" else [],
        "one_sheet": audience != "clinician",
        "cut": say("teacher.cut") if audience == "teacher" else None,  # beside the line that ends half a page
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
