"""Lay an ethics template out as a Word file."""

import io

import docx
import resvg_py
from docx.document import Document
from docx.enum.text import WD_COLOR_INDEX
from docx.shared import Mm, Pt
from docx.text.paragraph import Paragraph

from fextask.reports.ethics.reading import Block, Cell, Template

_STYLES = {"title": "Title", "heading": "Heading 1", "quote": "Quote", "bullet": "List Bullet"}
TEXT_WIDTH_MM = 170
PICTURE_MM = 22
TO_WRITE_IN_MM = 11


def as_word(template: Template) -> bytes:
    document = docx.Document()
    properties = document.core_properties
    properties.title = template.title
    properties.author = ""
    properties.comments = ""
    body = document.styles["Normal"].font
    body.name = "Calibri"
    body.size = Pt(10)
    page = document.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(20)
    for block in template.blocks:
        if block.kind in ("table", "pictures", "answers"):
            _table(document, block)
        else:
            _write(document.add_paragraph(style=_STYLES.get(block.kind)), block.rows[0][0])
    saved = io.BytesIO()
    document.save(saved)
    return saved.getvalue()


def _table(document: Document, block: Block) -> None:
    has_header = any(cell.runs or cell.pictures for cell in block.rows[0])
    rows = block.rows if has_header else block.rows[1:]
    table = document.add_table(len(rows), len(rows[0]), style=None if block.kind == "pictures" else "Table Grid")
    for column, width in zip(table.columns, _widths(block), strict=True):
        column.width = Mm(width)
        for place in column.cells:
            place.width = Mm(width)
    for row, cells in zip(table.rows, rows, strict=True):
        if not all(cell.runs for cell in cells):
            row.height = Mm(TO_WRITE_IN_MM)
        for place, cell in zip(row.cells, cells, strict=True):
            _write(place.paragraphs[0], cell)
    if block.kind != "pictures":
        document.add_paragraph()


def _widths(block: Block) -> list[float]:
    """Longer text gets more room. An empty cell is for writing in, and counts as a few words."""
    if block.kind == "pictures":
        return [3 * PICTURE_MM, TEXT_WIDTH_MM - 3 * PICTURE_MM]
    lengths = [[sum(len(run.text) for run in cell.runs) or 30 for cell in row] for row in block.rows]
    shares = [max(column) ** 0.5 for column in zip(*lengths, strict=True)]
    return [TEXT_WIDTH_MM * share / sum(shares) for share in shares]


def _write(paragraph: Paragraph, cell: Cell) -> None:
    for svg in cell.pictures:
        png = resvg_py.svg_to_bytes(svg, width=300, skip_system_fonts=True)
        paragraph.add_run().add_picture(io.BytesIO(png), width=Mm(PICTURE_MM))
    for run in cell.runs:
        written = paragraph.add_run(run.text)
        written.bold = run.bold or None
        if run.small:
            written.font.size = Pt(9)
        if run.blank:
            written.font.highlight_color = WD_COLOR_INDEX.YELLOW
