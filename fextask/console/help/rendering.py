"""Turn a file of the manual into HTML. Markdown comes out as on GitHub, so that the same links work in both."""

import csv
import io
import re
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath

from bs4 import BeautifulSoup, Tag
from jinja2 import Environment
from markdown_it import MarkdownIt
from markupsafe import Markup

from fextask.console.help.files import is_shipped, linked_file, path_of
from fextask.tasks.games import GAMES

_MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
_HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"]


@dataclass(frozen=True)
class Page:
    title: str
    html: Markup
    sections: dict[str, str] = field(default_factory=dict)  # the headings under the title, by anchor
    linked_files: frozenset[str] = frozenset()  # pictures too


def is_ethics_sheet(name: str) -> bool:
    return name.startswith("ethics/") and name != "ethics/README.md"


def text_of(name: str) -> str:
    """An ethics sheet is a template. It is given as it reads outside a study, with its blanks left empty."""
    text = path_of(name).read_text(encoding="utf-8-sig")
    if is_ethics_sheet(name):
        return Environment(trim_blocks=True).from_string(text).render(given=set(), games=set(GAMES), bluffing=True)
    return text


@cache
def render_page(name: str) -> Page:
    file, text = PurePosixPath(name), text_of(name)
    if file.suffix == ".md":
        return _markdown_page(name, text)
    body = _csv_table(text) if file.suffix == ".csv" else Markup('<pre tabindex="0">{}</pre>').format(text)
    return Page(file.name, Markup("<h1>{}</h1>{}").format(file.name, body))


@cache
def title_of(name: str) -> str:
    """For the contents list, which needs every page's title and must not wait for them all to be rendered."""
    heading = re.search(r"^# (.+)", text_of(name), re.MULTILINE)
    return Markup(_MARKDOWN.renderInline(heading[1])).striptags() if heading else PurePosixPath(name).name


def anchor_for(heading: str, taken: set[str]) -> str:
    """GitHub's rule: lower case, no punctuation, a hyphen for each space, and -1, -2... after a repeated heading."""
    plain = re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
    anchor, repeats = plain, 0
    while anchor in taken:
        repeats += 1
        anchor = f"{plain}-{repeats}"
    return anchor


def _markdown_page(name: str, text: str) -> Page:
    document = BeautifulSoup(_MARKDOWN.render(text), "html.parser")
    _add_anchors(document)
    linked_files = _settle_pictures(document, name) | _settle_links(document, name)
    for table in document.find_all("table"):
        _tidy_table(document, table)
    for code in document.find_all("pre"):
        code["tabindex"] = "0"  # so that a wide one can be scrolled with the keyboard
    sections = {str(heading["id"]): heading.get_text() for heading in document.find_all("h2")}
    return Page(title_of(name), Markup(document.decode()), sections, frozenset(linked_files))


def _add_anchors(document: BeautifulSoup) -> None:
    taken: set[str] = set()
    for heading in document.find_all(_HEADINGS):
        anchor = anchor_for(heading.get_text(), taken)
        heading["id"] = anchor
        taken.add(anchor)


def _settle_pictures(document: BeautifulSoup, page: str) -> set[str]:
    """A picture from a web site is replaced by its description. Returns the files of the others."""
    files = set()
    for picture in document.find_all("img"):
        file = linked_file(page, str(picture.get("src", "")))
        if file is None:
            picture.replace_with(str(picture.get("alt", "")))
        elif is_shipped(file):
            files.add(file)
    return files


def _settle_links(document: BeautifulSoup, page: str) -> set[str]:
    """A link to something that only a checkout has, such as a test, becomes text. Returns the files of the others."""
    files = set()
    for link in document.find_all("a", href=True):
        file = linked_file(page, str(link["href"]))
        if file is None:
            link.attrs |= {"target": "_blank", "rel": "noreferrer", "class": "web"}
        elif is_shipped(file):
            files.add(file)
        else:
            link.name = "span"
            link.attrs = {"data-file": file, "title": f"In fextask's source code: {file}"}
    return files


def _tidy_table(document: BeautifulSoup, table: Tag) -> None:
    """Markdown demands a row of headings, so a table that needs none has empty ones."""
    if table.thead and not table.thead.get_text().strip():
        table.thead.decompose()
    for heading in table.find_all("th"):
        if not heading.get_text().strip():
            heading.name = "td"
    table.wrap(document.new_tag("div", attrs={"class": "scrolls", "tabindex": "0"}))


def _csv_table(text: str) -> Markup:
    headings, *rows = csv.reader(io.StringIO(text))
    head = _table_row("th", headings)
    body = Markup().join(_table_row("td", row) for row in rows)
    table = Markup("<table><thead>{}</thead><tbody>{}</tbody></table>").format(head, body)
    return Markup('<div class="scrolls" tabindex="0">{}</div>').format(table)


def _table_row(tag: str, cells: list[str]) -> Markup:
    filled = Markup().join(Markup("<{0}>{1}</{0}>").format(tag, cell) for cell in cells)
    return Markup("<tr>{}</tr>").format(filled)
