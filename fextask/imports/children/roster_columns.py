"""Which columns of a class list hold the ID and the name."""

from collections.abc import Container

from fextask.files.tables.headings import CHILD_NAMES, MORE_CHILD_NAMES, Vocabulary, fold, names_a_person, words
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.imports.children.statuses import STATUS_NAMES
from fextask.imports.id_checks import looks_like_a_name
from fextask.imports.other_rows import ROLE_NAMES

ROLES = {
    "child": "ID",
    "name": "name",
    "first": "first name",
    "last": "surname",
    "last2": "second surname",
    "born": "date of birth",
    "class": "class",
    "year": "year group, as part of the class",
    "role": "role, to leave out adults",
    "status": "status, to leave out those who have gone",
}
VOCABULARY = Vocabulary(
    usual={
        "child": CHILD_NAMES,
        "name": ("full name", "child name", "child's name", "pupil name", "student name", "nombre", "nombre completo"),
        "first": ("first name", "given name", "forename", "vorname"),
        "last": ("last name", "surname", "family name", "nachname", "familienname", "apellido", "apellidos"),
        "born": (
            "dob", "birth date", "date of birth", "birthday", "birth", "born on",
            "geburtsdatum", "geburtstag", "geboren", "geb", "fecha de nacimiento", "nacimiento",
        ),
    },
    required=("child",),
    fallbacks={
        "child": MORE_CHILD_NAMES,
        "name": (
            "name, vorname", "nachname, vorname", "vorname name", "vorname nachname", "vor- und nachname",
            "name des kindes", "schülername", "name of child", "name of pupil", "name of student", "learner name",
            "participant name", "pupil's name", "student's name", "last name, first name", "last, first",
            "surname, forename", "surname, first name", "first and last name", "display name", "legal name",
            "apellidos y nombre", "apellidos, nombre", "nombre y apellidos", "nombre del alumno", "nombre del niño",
        ),
        "first": (
            "legal forename", "legal first name", "student first name", "child first name", "first names",
            "given names", "forenames", "preferred forename", "preferred name", "vornamen", "rufname", "nombres",
        ),
        "last": (
            "legal surname", "legal last name", "student last name", "child last name", "preferred surname",
            "zuname", "primer apellido", "apellido 1", "1er apellido", "apellido paterno",
        ),
        "last2": ("segundo apellido", "apellido 2", "2º apellido", "apellido materno", "second surname"),
        "born": (
            "geb.-datum", "geb.-dat.", "geburtsdat.", "geb. am", "geboren am", "date born", "student dob",
            "child's date of birth", "fecha nacimiento", "fecha nac.", "fecha de nac.", "f. nacimiento", "f. nac.",
        ),
        "role": ROLE_NAMES,
        "status": STATUS_NAMES,
    },
)  # fmt: skip
NAME_PARTS = ("first", "name", "last", "last2")


def full_names(table: Sheet) -> list[str]:
    """Beside a first name, "Name" is the surname, as in German lists; beside a surname it is the first name."""
    names = []
    for first, name, last, second_last in zip(*map(table.texts, NAME_PARTS), strict=True):
        words_of_name = set(name.replace(",", " ").split())
        # As "Berg, Ida" is beside the first name "Ida".
        is_whole_name = any(part and set(part.split()) < words_of_name for part in (first, last))
        names.append(name if is_whole_name else " ".join(filter(None, (first, name, last, second_last))))
    return names


def settle_columns(table: Sheet, registered: Container[str]) -> None:
    """Headings such as "Pupil" stand above IDs in some lists and above names in others, so look at the cells."""
    if {"first", "last"} <= table.columns.keys() and not table.is_named("name"):
        table.unused |= dict.fromkeys(table.candidates.get("name", ()), "other columns give the name")
        table.choose("name", [])
    if table.is_named("child"):
        return
    ranks = table.candidates.get("child", {})
    headings = table.header.cells
    names = full_names(table)
    possible = []
    for n, rank in ranks.items():
        if _holds_names(table, n, names, registered):
            _take_for_names(table, n)
        elif rank and words(headings[n])[-1] in ("no", "nr", "number", "nummer") and _counts_rows(table, n):
            table.unused[n] = "a row's number is no ID"
        elif not any(table.column(n)):
            table.unused[n] = "it is empty"
        else:
            possible.append(n)
    plainly_ids = [n for n in possible if not names_a_person(headings[n]) and ranks[n] == 0]
    if plainly_ids:
        for n in possible:
            if names_a_person(headings[n]) and not any(map(str.isdigit, "".join(table.column(n)))):
                _take_for_names(table, n)
    table.unused |= {n: "another column gives the ID" for n in possible if n not in table.unused}
    table.choose("child", plainly_ids or possible)
    for n in table.other_columns():
        if not possible and n not in table.unused and len(table.rows) > 1 and _counts_rows(table, n):
            table.unused[n] = "a row's number is no ID"


def _holds_names(table: Sheet, n: int, names: list[str], registered: Container[str]) -> bool:
    # Rows with one cell may be footers, which say nothing of the column.
    rows = list(zip(table.rows, names, strict=True))
    detailed = [(row, name) for row, name in rows if sum(map(bool, row.cells)) > 1] or rows
    verdicts = [
        row.cells[n] not in registered and looks_like_a_name(row.cells[n], name, table.header.cells[n])
        for row, name in detailed
        if row.cells[n]
    ]
    return sum(verdicts) > len(verdicts) / 2


def _take_for_names(table: Sheet, n: int) -> None:
    has_name = "name" in table.columns or {"first", "last"} <= table.columns.keys()
    if any("@" in cell for cell in table.column(n)):
        table.unused[n] = "it holds e-mail addresses, which are no IDs"
    elif fold(table.header.cells[n]) == "subject":  # in a school's list, such as "Maths"
        table.unused[n] = "it holds words, which are no IDs"
    elif not has_name:
        table.choose("name", [n])
    elif not table.columns.keys() & {"first", "last"} and names_a_person(table.header.cells[n]) and _one_word(table):
        table.choose("first", [n])
    else:
        table.unused[n] = f"it holds names, which are no IDs, and {_name_heading(table)} gives the name"


def _one_word(table: Sheet) -> bool:
    return not any(" " in name for name in table.texts("name"))


def _name_heading(table: Sheet) -> str:
    return quoted(next(table.header.cells[table.columns[part]] for part in NAME_PARTS if part in table.columns))


def _counts_rows(table: Sheet, n: int) -> bool:
    numbers = [cell.rstrip(".") for cell in table.column(n) if cell.rstrip(".").isdecimal()]
    return bool(numbers) and numbers == [str(count) for count in range(1, len(numbers) + 1)]
