"""The second stage of an import about registered children: which rows are children, and which child each is."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row
from fextask.imports.id_checks import children_in, choose_registered_ids
from fextask.imports.other_rows import leave_out_other_rows
from fextask.imports.privacy.registered_names import RegisteredNames, require_own_names
from fextask.imports.values.redcap_events import fill_ids_within_records
from fextask.store.database import Database
from fextask.store.people.children import Child, anyone_erased, select_children
from fextask.store.people.erased_ids import erased_on, like_erased_ids


@dataclass(frozen=True)
class ListedChildren:
    caseload: Sequence[Child]
    names: RegisteredNames
    by_line: dict[int, Child]

    def child_of(self, row: Row) -> Child | None:
        """None if the row's ID is missing, unknown or shared. The table then has a fault on that line."""
        return self.by_line.get(row.line)

    def children(self, table: Sheet) -> list[Child | None]:
        return [self.child_of(row) for row in table.rows]


def find_children(db: Database, table: Sheet, registering: str = "fextask child add ID") -> ListedChildren:
    caseload = select_children(db)
    registered = {child.code for child in caseload}
    choose_registered_ids(table, registered)
    fill_ids_within_records(table, registered)
    leave_out_other_rows(table, registered)
    table.require(("child",), can_name=True, only=True)
    leave_out_erased(db, table, registered)
    children = children_in(db, caseload, table, registering)
    names = RegisteredNames(caseload)
    require_own_names(table, children, names)
    by_line = {row.line: child for row, child in zip(table.rows, children, strict=True) if child}
    return ListedChildren(caseload, names, by_line)


def leave_out_erased(db: Database, table: Sheet, registered: Container[str]) -> None:
    """Leave out erased children, so that an old list brings nobody back. An ID that was registered again stays."""
    if "child" not in table.columns or not anyone_erased(db):
        return
    column = table.columns["child"]
    alike = like_erased_ids(db, {code for code in table.column(column) if code and code not in registered})
    reasons = {}
    for code in alike:
        which = "this ID" if erased_on(db, code) else "this ID, but for its zeros,"
        reasons[code] = f"a child with {which} was erased; if it is now another child's, add that child by hand"
    table.leave_out(lambda row: reasons.get(row.cells[column]))
