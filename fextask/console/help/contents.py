"""What belongs to the manual, and the order in which its pages are listed."""

from collections.abc import Iterator
from functools import cache

from fextask.console.help.files import pages_in_docs
from fextask.console.help.rendering import render_page, title_of

FIRST_PAGE = "docs/guide/README.md"
_GUIDE = (
    FIRST_PAGE,
    "docs/games.md",
    "docs/guide/install.md",
    "docs/guide/console.md",
    "docs/guide/children.md",
    "docs/guide/consent.md",
    "docs/guide/courses.md",
    "docs/guide/assessment.md",
    "docs/guide/training.md",
    "docs/guide/tablets.md",
    "docs/guide/soup.md",
    "docs/guide/notes.md",
    "docs/guide/reports.md",
    "docs/guide/end-of-term.md",
    "docs/guide/parents-evening.md",
    "docs/guide/backups.md",
    "docs/guide/voice.md",
    "docs/guide/troubleshooting.md",
    "docs/guide/studies.md",
    "docs/glossary.md",
)
_OUTSIDE_DOCS = ("README.md", "ethics/README.md", "CHANGELOG.md")


@cache
def contents() -> dict[str, dict[str, str]]:
    """Under each heading, the pages' titles by name. A new page in docs/ is listed after those that are named here."""
    guide = [name for name in _GUIDE if name in pages_in_docs()]
    reference, more = [], list(_OUTSIDE_DOCS)
    for name in pages_in_docs():
        if name in guide:
            continue
        if name.startswith("docs/guide/"):
            guide.append(name)
        elif name.startswith("docs/reference/"):
            reference.append(name)
        else:
            more.append(name)
    groups = {"Guide": guide, "Reference": sorted(reference, key=title_of), "More": more}
    return {heading: {name: title_of(name) for name in names} for heading, names in groups.items()}


def manual_files() -> Iterator[str]:
    """The listed pages, and every file that their links lead to. The help serves these and no others.

    Pages are read only as far as the caller goes, so a picture in the guide does not wait for the reference pages.
    """
    found = [page for titles in contents().values() for page in titles]
    yield from found
    for name in found:  # it grows as it is read
        if name.endswith(".md"):
            new = sorted(render_page(name).linked_files.difference(found))
            yield from new
            found += new
