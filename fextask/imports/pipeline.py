"""What the imports of class lists, outcomes and covariates share: a table is opened, checked, shown, then written."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from fextask.errors import FextaskError
from fextask.files.tables.choices import Choices
from fextask.files.tables.opening import TableKind
from fextask.files.tables.reader import Sheet
from fextask.store.database import Database
from fextask.store.people.children import Child, select_children

FIRST_ROWS = 8


@dataclass(frozen=True)
class CheckedImport:
    """A table that passed its checks. Nothing is stored until `write` is called, which says what it did."""

    headings: Sequence[str]
    first_rows: Sequence[Sequence[str]]  # as they would be stored
    forecast: str
    remarks: Sequence[str]
    write: Callable[[], str]
    classes: Sequence[str] = ()  # those that a class list names


@dataclass(frozen=True, kw_only=True)
class Importer(TableKind):
    """`check` settles the table's columns and rows, which can be shown even if it then refuses."""

    check: Callable[[Database, Sheet, Choices], CheckedImport]


def require_unchanged(db: Database, checked_against: Sequence[Child]) -> None:
    """A table is checked before the write lock is taken, so that a session is kept waiting only for the writing."""
    if select_children(db) != checked_against:
        raise FextaskError("The caseload changed while the table was checked, so nothing was imported. Try again.")
