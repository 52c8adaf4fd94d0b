"""Tables for the terminal."""

from collections.abc import Collection

from rich import box
from rich.table import Table

from fextask.document.parts import TextTable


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
