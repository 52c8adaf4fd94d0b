"""Tell whether a database file is whole."""

import sqlite3
from pathlib import Path

_JSON_COLUMNS = """
    SELECT tables.name, columns.name FROM sqlite_master AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.type = 'JSON'
"""


def is_cut_short(path: Path, connection: sqlite3.Connection) -> bool:
    """SQLite notices missing pages, but reads the missing end of a last page as zeros. A journal may hold that page."""
    journal = Path(f"{path}-wal")
    if journal.exists() and journal.stat().st_size:
        return False
    (page_bytes,) = connection.execute("PRAGMA page_size").fetchone()
    return bool(path.stat().st_size % page_bytes)


def is_sound(connection: sqlite3.Connection) -> bool:
    """SQLite's own check looks at the file's structure, and misses a lost page in the middle of a long value.

    Such a page reads as zero bytes, which JSON never holds, so the JSON columns are searched for them too.
    """
    if connection.execute("PRAGMA integrity_check(1)").fetchall() != [("ok",)]:
        return False
    for table, column in connection.execute(_JSON_COLUMNS).fetchall():
        zeroed = f"SELECT 1 FROM {_quoted(table)} WHERE instr(CAST({_quoted(column)} AS BLOB), x'00') LIMIT 1"
        if connection.execute(zeroed).fetchone():
            return False
    return True


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
