"""Where the manual's files are. Each is named by its path in the repository, such as docs/guide/README.md."""

import posixpath
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from fextask.assets import ASSETS, shipped_folder

# What the wheel carries, as pyproject.toml says. A checkout has more, but the help must be the same in both.
_SHIPPED = (
    "README.md",
    "CHANGELOG.md",
    "CITATION.cff",
    "LICENSE",
    "excludes.txt",
    "data/README.md",
    "data/codebook.csv",
    "docs/",
    "ethics/",
    "protocols/",
    "courses/",
    "fextask/",
)


def path_of(name: str) -> Path:
    if name.startswith("fextask/"):
        return ASSETS.parent / name.removeprefix("fextask/")
    return shipped_folder("docs").parent / name


def is_shipped(name: str) -> bool:
    return name.startswith(_SHIPPED) and path_of(name).is_file()


@cache
def pages_in_docs() -> list[str]:
    docs = shipped_folder("docs")
    return sorted(path.relative_to(docs.parent).as_posix() for path in docs.rglob("*.md"))


def linked_file(page: str, link: str) -> str | None:
    """The name of the file that a link on this page leads to, or None if it leads to a web site."""
    address = urlsplit(link)
    if address.scheme or address.netloc:
        return None
    if not address.path:
        return page
    return posixpath.normpath(posixpath.join(posixpath.dirname(page), unquote(address.path)))
