"""What lists of enrolment and of allocation share: a row for each child, and the plan's own sites and arms."""

from collections.abc import Iterator, Sequence

from fextask.errors import FextaskError, near_match
from fextask.files.tables.headings import MORE_CHILD_NAMES
from fextask.files.tables.missing import empty_missing, is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.imports.children.statuses import STATUS_NAMES
from fextask.imports.other_rows import ROLE_NAMES

SITE_NAMES = ("school", "centre", "center", "schule", "standort", "escuela", "colegio", "centro")
GROUP_NAMES = ("arm", "allocation", "condition", "gruppe", "grupo")
CLUSTER_NAMES = ("clusters", "cluster id", "cluster name", "cluster code", "cluster number", "conglomerado", "grappe")
FALLBACKS = {
    "child": MORE_CHILD_NAMES,
    "site": ("study site", "site name", "school name", "clinic", "einrichtung", "zentrum", "école"),
    "group": ("study arm", "treatment group", "treatment", "bedingung", "studienarm", "brazo", "condición", "groupe"),
    "cluster": (
        "class", "classroom", "class name", "class id", "class code", "school class", "homeroom", "tutor group",
        "reg group", "registration group", "klasse", "schulklasse", "lerngruppe", "clase", "aula", "classe",
    ),
    "role": ROLE_NAMES,
    "status": STATUS_NAMES,
}  # fmt: skip
ROW_ROLES = {"role": "role, to leave out adults", "status": "status, to leave out those who have gone"}


def first_rows(table: Sheet) -> Iterator[tuple[int, Row]]:
    """Each child's first row, with its place. Another row may only repeat it."""
    seen: dict[str, Row] = {}
    for n, (row, code) in enumerate(zip(table.rows, table.texts("child"), strict=True)):
        first = seen.setdefault(code, row)
        if first is row:
            yield n, row
        elif code and any(first.cells[column] != row.cells[column] for column in table.columns.values()):
            table.fault(row, f"{quoted(code)} is on line {first.line} with other details. Keep one of the two.")


def one_of(typed: str, known: Sequence[str], what: str) -> str:
    by_fold = {" ".join(name.casefold().split()): name for name in known}
    if found := by_fold.get(" ".join(typed.casefold().split())):
        return found
    problem = f"the plan has no {what} {quoted(typed)}" if typed else f"the {what} is empty"
    raise FextaskError(f"{problem}. {near_match(typed, known)}")


def empty_unless_planned(table: Sheet, role: str, planned: Sequence[str]) -> None:
    """An arm may well be called "none"."""
    if role in table.columns:
        known = {name.casefold() for name in planned}
        empty_missing(table, [table.columns[role]], lambda cell: is_missing(cell) and cell.casefold() not in known)
