"""Keep rows that have been read until a later step needs them, without holding them all in memory."""

import io
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from tempfile import SpooledTemporaryFile
from typing import IO, Any

import pandas as pd
import pyarrow as pa

from fextask.tasks.columns import ExportedTable

IN_MEMORY_BYTES = 8 * 2**20  # compressed


class SetAside:
    """Rows of tables, sorted into numbered piles. Reading them back is far quicker than a second query."""

    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._pieces: dict[tuple[int, str], list[tuple[int, int]]] = defaultdict(list)  # where each starts; its size

    def add(self, pile: int, table: ExportedTable, rows: Any) -> None:
        """`rows` is an Arrow table."""
        piece = pa.BufferOutputStream()
        options = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
        with pa.ipc.new_stream(piece, rows.schema, options=options) as writer:
            writer.write_table(rows)
        start = self._file.seek(0, io.SEEK_END)
        size = self._file.write(piece.getvalue())
        self._pieces[pile, table.name].append((start, size))

    def take(self, pile: int, table: ExportedTable) -> pd.DataFrame:
        pieces = []
        for start, size in self._pieces.pop((pile, table.name), []):
            self._file.seek(start)
            pieces.append(pa.ipc.open_stream(self._file.read(size)).read_all())
        if not pieces:
            return pd.DataFrame(columns=table.names)
        # A column of whole numbers is read as floats from a batch in which it has an empty cell.
        frame: pd.DataFrame = pa.concat_tables(pieces, promote_options="permissive").to_pandas()
        return frame


@contextmanager
def setting_aside() -> Iterator[SetAside]:
    """What outgrows memory goes to a temporary file, which the system deletes even if the program is killed."""
    with SpooledTemporaryFile(IN_MEMORY_BYTES) as file:
        yield SetAside(file)
