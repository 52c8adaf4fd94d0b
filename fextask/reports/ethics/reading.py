"""Read an ethics template into blocks that any format can lay out, and fill in its blanks.

A blank is a name in [brackets]. Jinja's tags, each on a line of its own, choose the passages that apply.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

from jinja2 import Environment, StrictUndefined
from markdown_it import MarkdownIt

from fextask.assets import shipped_folder

_SVG = "{http://www.w3.org/2000/svg}svg"
_BLANK = re.compile(r"(\[(?!brackets\])[^]]+\])")
_PASSAGES = Environment(trim_blocks=True, undefined=StrictUndefined)
Kind = Literal["title", "heading", "text", "small", "quote", "bullet", "table", "pictures", "answers"]


@dataclass(frozen=True)
class Run:
    text: str
    bold: bool = False
    small: bool = False
    blank: bool = False  # still to be filled in


@dataclass(frozen=True)
class Cell:
    runs: list[Run]
    pictures: list[str]  # as SVG


@dataclass(frozen=True)
class Block:
    """Most kinds have one cell. A table's first row is its header, and a row with an empty cell is for writing in."""

    kind: Kind
    rows: list[list[Cell]]


@dataclass(frozen=True)
class Template:
    title: str
    blocks: list[Block]

    @property
    def blanks(self) -> list[str]:
        """The names of those that are still to be filled in."""
        runs = (run for block in self.blocks for row in block.rows for cell in row for run in cell.runs)
        return [run.text[1:-1].lower() for run in runs if run.blank]


def template_files() -> dict[str, Path]:
    """By name, without the ending."""
    return {path.stem: path for path in sorted(shipped_folder("ethics").glob("*.*")) if path.stem != "README"}


def read_template(path: Path, details: Mapping[str, str], conditions: Mapping[str, object]) -> Template:
    """The details go in after the markup is read, so that they stay text."""
    source = _PASSAGES.from_string(path.read_text(encoding="utf-8")).render(conditions)
    if path.suffix == ".md":
        source = f"<body>{MarkdownIt().enable('table').render(source)}</body>"
    body = ElementTree.fromstring(source[source.index("<body>") : source.index("</body>")] + "</body>")
    return Template(body.findtext(".//h1", ""), list(_Reader(details).blocks(body)))


@dataclass(frozen=True)
class _Reader:
    details: Mapping[str, str]

    def blocks(self, parent: Element) -> Iterator[Block]:
        simple: dict[str, Kind] = {"h1": "title", "h2": "heading", "p": "text", "blockquote": "quote", "li": "bullet"}
        for element in parent:
            if element.tag in simple:
                yield Block("small" if element.get("class") == "adult" else simple[element.tag], [[self.cell(element)]])
            elif element.tag == "table":
                yield Block("table", [[self.cell(cell) for cell in row] for row in element.iter("tr")])
            elif element.tag == "section" and len(element) > 1:
                yield Block("pictures", [[self.cell(part) for part in element]])
            elif element.get("class") == "answers":
                yield Block("answers", [[self.cell(figure) for figure in element]])
            else:
                yield from self.blocks(element)

    def cell(self, element: Element) -> Cell:
        runs = list(self.runs(element, bold=element.tag in ("th", "figure"), small=False))
        pictures = [ElementTree.tostring(svg, encoding="unicode") for svg in element.iter(_SVG)]
        return Cell(runs, pictures)

    def runs(self, element: Element, bold: bool, small: bool) -> Iterator[Run]:
        bold = bold or element.tag in ("strong", "b")
        small = small or element.tag == "small"
        if element.tag == "small":
            yield Run("\n")
        yield from self.filled(element.text, bold, small)
        for child in element:
            if child.tag != _SVG:
                yield from self.runs(child, bold, small)
            yield from self.filled(child.tail, bold, small)

    def filled(self, text: str | None, bold: bool, small: bool) -> Iterator[Run]:
        if not text or not text.strip("\n"):
            return
        pieces = list(filter(None, _BLANK.split(re.sub(r"\s+", " ", text))))
        for piece, following in zip(pieces, [*pieces[1:], ""], strict=True):
            is_blank = bool(_BLANK.fullmatch(piece))
            detail = self.details.get(piece[1:-1].lower()) if is_blank else None
            if detail and following.startswith("."):  # the sentence has a full stop of its own
                detail = detail.removesuffix(".")
            yield Run(detail or piece, bold, small, blank=is_blank and not detail)
