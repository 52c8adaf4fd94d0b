"""Text with a separator between its cells."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from fextask.errors import FextaskError
from fextask.files.tables.rows import Row, check_size, tidy, trimmed

# Of separators that fit equally well the first wins, so that a single column keeps its decimal commas.
_SEPARATORS = "\t;|,"


def possible_separators(text: str) -> tuple[str, str]:
    """The text without any first line such as sep=; and the separators that it may have."""
    if declared := re.match(r'"?sep=(.)"?[,;\t ]*$', text, re.IGNORECASE | re.MULTILINE):
        return text[declared.end() :], declared[1] if declared[1] in _SEPARATORS else _SEPARATORS
    return text, _SEPARATORS


def split(text: str, first_line: int, separator: str, path: Path, strict: bool) -> Iterator[Row]:
    padding = re.compile(f'" +(?=[{separator}]|$)')
    unpadded = (padding.sub('"', line) for line in islice(io.StringIO(text), first_line - 1, None))
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
    line = first_line
    row_count = 0
    cell_count = 0
    try:
        for cells in reader:
            cell_count += len(cells)
            check_size(row_count + 1, cell_count)
            if cells := trimmed([tidy(cell) for cell in cells]):
                row_count += 1
                yield Row(line, cells)
            line = first_line + reader.line_num
    except csv.Error as error:
        if strict:
            raise FextaskError(
                f'{path}, line {line}: a cell opens with a quote (") but does not end with one, or is far too long. '
                "Close or remove the quote."
            ) from error
