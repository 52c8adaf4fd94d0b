"""Import a class list: all of it or none, and harmless to repeat."""

import secrets
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date

from fextask.children.classes import same_class
from fextask.children.details import OLDEST_YEARS, clean_class, clean_id, clean_name, plausible_birth, shared_id
from fextask.errors import FextaskError
from fextask.files.tables.account import rows_left_out
from fextask.files.tables.cells import read_dates
from fextask.files.tables.choices import Answer, Choices, Question, as_codes
from fextask.files.tables.labels import has_digit, shape
from fextask.files.tables.missing import empty_missing, is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted
from fextask.imports.children.class_changes import class_remarks, classes_by_id
from fextask.imports.children.class_column import read_classes, settle_class_columns
from fextask.imports.children.roster_columns import NAME_PARTS, ROLES, VOCABULARY, full_names, settle_columns
from fextask.imports.children.statuses import leave_out_those_gone
from fextask.imports.id_checks import looks_like_a_name, retyped_fault
from fextask.imports.listed_children import leave_out_erased
from fextask.imports.other_rows import leave_out_other_rows
from fextask.imports.pipeline import FIRST_ROWS, CheckedImport, Importer, require_unchanged
from fextask.imports.privacy.harmless import is_harmless_heading
from fextask.imports.privacy.registered_names import RegisteredNames, name_words, whose_name
from fextask.imports.values.outcome_columns import looks_like_outcomes
from fextask.imports.values.redcap_events import fill_ids_within_records
from fextask.imports.writing import write_roster
from fextask.store.database import Database, new_uuid
from fextask.store.people.children import Child, anyone_erased, select_children
from fextask.store.people.months import age_months
from fextask.wording import counted, listed_up_to

MAX_ROWS = 20_000
_OLDEST_PUPIL_YEARS = 21
_MOST_QUESTIONS = 20
# No vowels, so that no word arises, and nothing that is misread for another character.
_ID_CHARACTERS = "23456789BCDFGHJKMNPQRSTVWXZ"
Details = tuple[str | None, date | None]


def check_roster(db: Database, table: Sheet, choices: Choices) -> CheckedImport:
    caseload = select_children(db)
    known = {child.code: child for child in caseload}
    settle_columns(table, known)
    _leave_out_later_events(table, known)
    leave_out_other_rows(table, known)
    _require_a_class_list(table, choices)
    leave_out_those_gone(table, choices.spelling)
    leave_out_erased(db, table, known)
    typed_class = clean_class(choices.class_name)
    settle_class_columns(table, typed_class)
    for n in table.other_columns():
        if is_harmless_heading(table.header.cells[n]):
            table.unused.setdefault(n, "to keep it, import this file again as covariates")
    listed, codes = _listed(table, known, choices)
    table.refuse_faults()
    of_rows = [typed_class or name for name in read_classes(table)]
    classes = classes_by_id(table, list(zip(codes, of_rows, strict=True)), caseload)
    new = [
        Child(new_uuid(), code, *details, simulated=False, class_name=classes.get(code))
        for code, details in listed.items()
        if code not in known
    ]
    gains = {}  # by UUID, the names and birth dates that registered children lacked, and their new classes
    for code, details in listed.items():
        if code in known and (gained := _gains(known[code], details, classes.get(code))):
            gains[known[code].uuid] = gained
    moved = sum(bool(child.class_name) and "class_name" in gains.get(child.uuid, {}) for child in caseload)
    completed = len(gains) - moved
    unchanged = len(listed) - len(new) - len(gains)

    def write() -> str:
        with db.writing():
            require_unchanged(db, caseload)
            write_roster(db, new, gains)
        unused = ", ".join(table.header.cells[n] for n in table.other_columns())
        added = counted(len(new), "child", "children")
        moves = f"moved {moved} to another class, " if moved else ""
        done = f"Added {added}, completed {completed}, {moves}and {counted(unchanged, 'was', 'were')} already there."
        return done + (f" These columns were not used: {unused}." if unused else "")

    def as_stored(code: str) -> tuple[str, ...]:
        name, born = listed[code]
        class_name = classes.get(code, known[code].class_name if code in known else None)
        shown = (code if code in known or not choices.make_ids else "(to be made)", name or "", str(born or ""))
        return (*shown, class_name or "") if classes else shown

    to_move = f"{moved} to move to another class, " if moved else ""
    return CheckedImport(
        headings=("ID", "Name", "Born", "Class") if classes else ("ID", "Name", "Born"),
        first_rows=[as_stored(code) for code in list(listed)[:FIRST_ROWS]],
        forecast=f"Children: {len(new)} to add, {completed} to complete, {to_move}{unchanged} already there.",
        remarks=[*class_remarks(classes, known, listed), *_remarks(db, new, choices)],
        write=write,
        classes=sorted(set(classes.values())),
    )


ROSTER = Importer(ROLES, VOCABULARY, MAX_ROWS, check=check_roster)


def _leave_out_later_events(table: Sheet, known: Mapping[str, Child]) -> None:
    details = [table.columns[role] for role in (*NAME_PARTS, "born") if role in table.columns]
    filled = fill_ids_within_records(table, known)
    bare = {row.line for row in filled if all(is_missing(row.cells[n]) for n in details)}
    table.leave_out(lambda row: "a further row of the same record" if row.line in bare else None)


def _require_a_class_list(table: Sheet, choices: Choices) -> None:
    if not table.is_named("child") and looks_like_outcomes(table):
        raise table.header_error(
            "this looks like a table of outcomes, and not a class list. Import it as outcomes or, "
            "to register its children, say which column is the ID.",
            "Run: fextask outcome import FILE, or add: --column child=HEADING",
        )
    has_names = bool(table.columns.keys() & {"name", "first", "last"})
    if choices.make_ids and "child" in table.columns:
        heading = table.header.cells[table.columns["child"]]
        raise table.header_error(
            f"{quoted(heading)} already gives IDs. To have others made, leave that column out.",
            f"Add: --column ignore={quoted(heading)}",
        )
    if has_names and "child" not in table.columns and not choices.make_ids:
        raise table.header_error(
            "this list has names and no IDs. Exports carry the ID, so a name or a row's number is not taken for one. "
            "Have IDs made, or say which column is the ID.",
            "Add --make-ids, or --column child=HEADING",
        )
    if choices.make_ids:
        table.require(() if has_names else ("name",), can_name=True)
    else:
        table.require(("child",), can_name=True)
        _require_a_header(table)
    if not table.rows:
        raise FextaskError(f"{table.source} lists no children. {' '.join(rows_left_out(table))} Check the file.")
    if len(table.rows) > MAX_ROWS:
        raise FextaskError(
            f"{table.source} lists {len(table.rows):,} children. Give from 1 to the limit of {MAX_ROWS:,}."
        )


def _require_a_header(table: Sheet) -> None:
    """In a list with no headings, the first child's row would be taken for the header, and that child lost."""
    heading = table.header.cells[table.columns["child"]]
    first_ids = table.texts("child")[:FIRST_ROWS]
    like_the_ids = any(shape(cell) == shape(heading) and len(cell) == len(heading) for cell in first_ids)
    if has_digit(heading) and like_the_ids and not any(map(VOCABULARY.match, table.header.cells)):
        raise table.header_error(f"{quoted(heading)} looks like an ID. Put a row of headings above the first child.")


def _listed(table: Sheet, known: Mapping[str, Child], choices: Choices) -> tuple[dict[str, Details], list[str]]:
    """The details by ID, and each row's ID."""
    births: Sequence[date | None] = [None] * len(table.rows)
    if "born" in table.columns:
        births = read_dates(table, table.columns["born"], choices.spelling, births=True)
    _empty_missing_names(table)
    names = RegisteredNames(list(known.values()))
    listed: dict[str, Details] = {}
    codes = []
    shared = {child.shared_code for child in known.values()}
    maker = _IdMaker(known) if choices.make_ids else None
    for row, typed, name, born in zip(table.rows, table.texts("child"), full_names(table), births, strict=True):
        try:
            details = (clean_name(name), born and plausible_birth(born))
            code = maker.id_for(details, row.line) if maker else clean_id(typed)
            codes.append(code)
            if not maker and code not in known:
                _check_new_id(table, typed, name)
            if listed.setdefault(code, details) != details:
                raise FextaskError(
                    f"the ID {quoted(code)} is on an earlier row with other details. Give each child their own."
                )
            if code in shared:
                raise FextaskError(shared_id(code, (child for child in known.values() if child.shared_code == code)))
            if code in known:
                _check_same(known[code], details, names)
            elif not choices.spelling.keeps(code, table.heading("child")):
                _ask_if_registered(table, row, code, details, names)
        except FextaskError as error:
            table.fault(row, str(error))
    _ask_about_adults(table, births, known, choices)
    return listed, codes


def _empty_missing_names(table: Sheet) -> None:
    """Na and Nan are names, and Null is a surname."""
    columns = [table.columns[part] for part in NAME_PARTS if part in table.columns]
    empty_missing(table, columns, lambda cell: is_missing(cell) and not (cell.isalpha() and cell.istitle()))


def _ask_about_adults(
    table: Sheet, births: Sequence[date | None], known: Mapping[str, Child], choices: Choices
) -> None:
    """A row with an adult's birth date is usually a teacher's, or has a mistyped year."""
    heading = table.heading("born")
    adults = []
    for row, code, born in zip(table.rows, table.texts("child"), births, strict=True):
        if not born or not 12 * _OLDEST_PUPIL_YEARS <= age_months(born, date.today()) < 12 * OLDEST_YEARS:
            continue
        already_registered = code in known and known[code].born == born
        if not already_registered and not choices.spelling.keeps(str(born.year), heading):
            adults.append((row, born))
    if adults:
        years = sorted({str(born.year) for _, born in adults})
        lines = listed_up_to(10, [row.line for row, _ in adults])
        text = (
            f"Line {lines}: somebody born in {' or '.join(years)} is an adult. Is that right? "
            "If not, correct the year or remove the row."
        )
        table.ask(Question(text, [Answer("Yes, take them", "keep", as_codes(years, heading))]))


def _ask_if_registered(table: Sheet, row: Row, code: str, details: Details, names: RegisteredNames) -> None:
    """Ask whether a new ID is a registered child's: one with the same whole name, and no other birth date."""
    name, born = details
    whole = name_words(name)
    same = [child for child in names.bearers(whole) if not (born and child.born) or child.born == born]
    if same and len(whole) > 1 and len(table.questions) < _MOST_QUESTIONS:
        text = (
            f"Line {row.line} gives the new ID {quoted(code)} to {quoted(name or '')}, who is registered as "
            f"{quoted(same[0].code)}. Is this another child? If not, correct the ID or remove the row."
        )
        table.ask(Question(text, [Answer("Yes, another child", "keep", as_codes([code], table.heading("child")))]))


def _check_new_id(table: Sheet, cell: str, name: str) -> None:
    if fault := retyped_fault(cell):
        raise FextaskError(fault)
    if not any(map(str.isalnum, cell)):
        raise FextaskError(f"{quoted(cell)} is not an ID. Give the child one such as C01, or remove the row.")
    if not table.is_named("child") and looks_like_a_name(cell, name, table.header.cells[table.columns["child"]]):
        raise FextaskError(
            f"{quoted(cell)} looks like a name, and exports carry the ID. "
            "Give the child another or, to keep it, choose the ID's column yourself."
        )


class _IdMaker:
    """IDs are random, so that they say nothing of a child and two laptops are unlikely to make the same."""

    def __init__(self, known: Mapping[str, Child]) -> None:
        self._taken = set(known)
        self._lines: dict[Details, int] = {}
        self._namesakes: defaultdict[str | None, list[Child]] = defaultdict(list)
        for child in known.values():
            self._namesakes[child.name].append(child)

    def id_for(self, details: Details, line: int) -> str:
        """A child who is registered with this name and birth date keeps their ID, so the import can be repeated."""
        name, born = details
        if not name:
            raise FextaskError("the name is missing. Fill it in, or remove the row.")
        first = self._lines.setdefault(details, line)
        if first != line:
            raise FextaskError(f"line {first} has the same name and birth date. Remove one, or tell the two apart.")
        same = [child for child in self._namesakes[name] if child.born == born]
        if len(same) == 1:
            return same[0].code
        if alike := same or [child for child in self._namesakes[name] if not (child.born and born)]:
            raise FextaskError(
                f"this may be the child who is registered as {quoted(alike[0].code)}. "
                "Remove the row, or give both their birth dates or IDs."
            )
        code = _random_id()
        while code in self._taken:
            code = _random_id()
        self._taken.add(code)
        return code


def _random_id() -> str:
    return "C-" + "".join(secrets.choice(_ID_CHARACTERS) for _ in range(5))


def _check_same(child: Child, details: Details, names: RegisteredNames) -> None:
    name, born = details
    other = names.other_bearer(name_words(name), child)
    if other:
        # A child with no name yet may share one with another child, if it is only a first name or the births differ.
        births_differ = born and other.born and born != other.born
        may_be_a_namesake = not child.name and (len(name_words(name)) <= 1 or births_differ)
        if not may_be_a_namesake:
            raise FextaskError(whose_name(name or "", other, child))
    name_differs = child.name and name and child.name != name
    birth_differs = child.born and born and child.born != born
    if child.simulated or name_differs or birth_differs:
        raise FextaskError(
            f"{quoted(child.code)} is already registered with another name or birth date. "
            "Give this child another ID, or correct the details in the console."
        )


def _gains(child: Child, details: Details, class_name: str | None) -> dict[str, str]:
    given = dict(zip(("name", "born"), details, strict=True))
    gained = {field: str(value) for field, value in given.items() if value and not getattr(child, field)}
    if class_name and not same_class(child.class_name, class_name):
        gained["class_name"] = class_name
    return gained


def _remarks(db: Database, new: Sequence[Child], choices: Choices) -> Iterator[str]:
    if new and choices.make_ids:
        yield f"New IDs: {len(new)}, drawn at random. The list of children shows them."
    if new and anyone_erased(db):
        yield (
            "Somebody was erased from this database, and it keeps no record of their name. "
            f"Check that they are not on this list, on which {counted(len(new), 'child is', 'children are')} new."
        )
