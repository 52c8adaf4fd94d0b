"""What an import says of a table: what it took, what it left out and what it read as missing."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from fextask.errors import FextaskError
from fextask.files.tables.reader import SCORE, Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.wording import counted, listed_up_to

_MOST_LISTED = 10


def account(table: Sheet, meanings: Mapping[str, str]) -> Iterator[str]:
    """Sentences on what was taken from a table and what was not. `meanings` has each role in the user's words."""
    headings = [quoted(heading or f"#{n}") for n, heading in enumerate(table.header.cells, 1)]
    yield f"The headings are on line {table.header.line} of {table.source}."
    for n, meaning in columns_taken(table, meanings).items():
        yield f"Column {headings[n]}: {meaning}."
    by_reason = defaultdict(list)
    for n, reason in columns_left_out(table).items():
        by_reason[reason].append(headings[n])
    for reason, names in by_reason.items():
        yield f"{counted(len(names), 'column')} left out ({reason}): {', '.join(names)}."
    yield from rows_left_out(table)
    yield from how_cells_were_read(table)


def columns_taken(table: Sheet, meanings: Mapping[str, str]) -> dict[int, str]:
    roles = {n: role for role, n in table.columns.items()} | dict.fromkeys(table.scores, SCORE)
    taken = {n: meanings.get(role, role) for n, role in roles.items()} | table.helpers
    return dict(sorted(taken.items()))


def columns_left_out(table: Sheet) -> dict[int, str]:
    rivals = {n for ranks in table.candidates.values() for n in ranks}
    return {
        n: table.unused.get(n, "another column is taken in its place" if n in rivals else "no use for it is known")
        for n in table.other_columns()
    }


def rows_left_out(table: Sheet) -> Iterator[str]:
    by_reason: defaultdict[str, list[Row]] = defaultdict(list)
    for row, reason in table.left_out:
        by_reason[reason].append(row)
    for reason, rows in by_reason.items():
        lines = [_named(table, row) for row in rows]
        yield f"{counted(len(rows), 'row')} left out ({reason}): {listed_up_to(_MOST_LISTED, lines)}."


def how_cells_were_read(table: Sheet) -> Iterator[str]:
    left_out = set(table.other_columns())
    for column, cells in sorted(table.read_as_missing.items()):
        if column not in left_out:
            yield f"Read as missing under {quoted(table.header.cells[column])}: {_tally(cells)}."
    yield from table.notes


def _named(table: Sheet, row: Row) -> str:
    key = row.cells[table.columns["child"]] if "child" in table.columns else ""
    label = key or next(filter(None, row.cells), "")
    return f"line {row.line} {quoted(label)}" if label and not row.hidden else f"line {row.line}"


def _tally(cells: Counter[str]) -> str:
    return ", ".join(f"{quoted(cell)} ({counted(count, 'cell')})" for cell, count in cells.most_common())


def holds_no_values(table: Sheet) -> FextaskError:
    """The refusal of a table in which nothing is left to take."""
    said = [f"{table.source} holds no values.", *rows_left_out(table), "Check that it is the right file."]
    return FextaskError(" ".join(said))
