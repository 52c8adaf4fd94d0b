"""Tables and chapters for the terminal."""

from collections.abc import Collection, Iterable, Iterator

from rich import box
from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from fextask.document.parts import Bullets, Chapter, Paragraph, TextTable


def plain_table(*headers: str, numbers: Collection[int] = ()) -> Table:
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for n, header in enumerate(headers):
        table.add_column(header, justify="right" if n in numbers else "left", overflow="fold")
    return table


def filled_table(text: TextTable) -> Table:
    table = plain_table(*text.header, numbers=text.numbers)
    for row in text.rows:
        table.add_row(*row)
    return table


def printed(chapters: Iterable[Chapter]) -> Iterator[RenderableType]:
    """Without their charts."""
    for chapter in chapters:
        yield Text(chapter.heading, "bold")
        for part in chapter.parts:
            if isinstance(part, Paragraph):
                yield Text(part.text, "dim" if part.kind == "note" else "")
            elif isinstance(part, Bullets):
                yield from map(Text, part.points)
            elif isinstance(part, TextTable):
                yield filled_table(part)
                yield ""
        yield ""
