"""Children whom a school's list still shows, although they have left."""

from collections.abc import Container, Iterable
from datetime import date

from fextask.files.tables.cells import possible_dates
from fextask.files.tables.choices import Answer, Question, Spelling, as_codes, codes_for
from fextask.files.tables.headings import fold, folded, names_a_person, without_brackets, words
from fextask.files.tables.missing import is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted

_SAYS_STILL_THERE = ("active", "is active", "enrolled", "on roll", "enabled user", "aktiv", "activo", "actif")
_SAYS_GONE = (
    "left", "has left", "left school", "leaver", "withdrawn", "inactive", "archived", "transferred", "inaktiv",
    "ausgeschieden", "ausgetreten", "abgemeldet", "abgegangen", "baja", "radié",
)  # fmt: skip
_DAY_OF_LEAVING = (
    "leaving date", "date of leaving", "date left", "left on", "exit date", "withdrawal date", "dol", "austritt",
    "austrittsdatum", "abgang", "abgangsdatum", "entlassdatum", "fecha de baja", "fecha baja", "date de sortie",
)  # fmt: skip
STATUS_NAMES = (
    "status", "enrolment status", "enrollment status", "enroll status", "pupil status", "student status",
    "roll status", "schülerstatus", "estado matrícula", "estado", "situación", "statut", "stato",
    *_SAYS_STILL_THERE,
    *_SAYS_GONE,
    *_DAY_OF_LEAVING,
)  # fmt: skip
_THERE = folded(
    "active", "current", "enrolled", "on roll", "attending", "present", "registered", "admitted", "new",
    "single registration", "main dual registration", "included", "consented", "randomised", "randomized",
    "aktiv", "aktuell", "angemeldet", "eingeschult", "neuaufnahme", "neu", "activo", "activa", "alta", "matriculado",
    "matriculada", "actif", "inscrit", "inscrite", "attivo", "iscritto", "actief", "ingeschreven",
)  # fmt: skip
_GONE = folded(
    "left", "leaver", "left school", "withdrawn", "withdrew", "inactive", "not active", "transferred", "moved",
    "transferred out", "moved away", "graduated", "former", "past", "off roll", "archived", "deleted", "dropped",
    "dropped out", "exited", "unenrolled", "not enrolled", "deceased", "expelled", "alumni", "tobedeleted",
    "inaktiv", "abgemeldet", "ausgeschieden", "ausgetreten", "abgang", "abgänger", "abgegangen", "entlassen",
    "ehemalig", "verzogen", "umgezogen", "schulwechsel", "baja", "anulada", "anulado", "trasladada", "trasladado",
    "inactivo", "inactiva", "retirado", "retirada", "inactif", "radié", "radiée", "sorti", "sortie", "ritirato",
    "trasferito", "uitgeschreven",
)  # fmt: skip
_YES = folded("yes", "y", "true", "1", "x", "ja", "j", "wahr", "sí", "verdadero", "oui")
_NO = folded("no", "n", "false", "0", "nein", "falsch", "falso", "non")


def leave_out_those_gone(table: Sheet, spelling: Spelling, spared: Container[str] = ()) -> None:
    """Leave out the rows whose status says that the child has left. A row with a `spared` ID always stays.

    The user is asked about a status that is not known, unless every row has it.
    """
    columns = _status_columns(table)
    table.choose("status", columns[:1])
    table.helpers |= dict.fromkeys(columns[1:], "status, to leave out those who have gone")
    ids = dict(zip((row.line for row in table.rows), table.texts("child"), strict=True))
    for column in columns:
        heading = table.header.cells[column]
        cells = set(table.column(column))
        verdicts = {cell: _has_gone(cell, heading, spelling) for cell in cells}
        reasons: dict[int, str] = {}
        for row in table.rows:
            cell = row.cells[column]
            if ids[row.line] in spared:
                continue
            if verdicts[cell]:
                reasons[row.line] = _reason(heading, cell)
            elif verdicts[cell] is None and len(cells) > 1:
                _ask(table, heading, cell)
        _leave_out(table, reasons)


def leave_out_unregistered_gone(table: Sheet, spelling: Spelling, registered: Iterable[str]) -> None:
    """In a table of outcomes or covariates, leave out the children who have left and are not registered.

    Such a table is often the class list itself, whose leavers were never added. Registered children always stay, since
    their status may itself be a value to import.
    """
    known = {code.lstrip("0") for code in registered}  # an ID that has lost its zeros is refused for that
    codes = zip(table.rows, table.texts("child"), strict=True)
    strangers = [row for row, code in codes if code and code.lstrip("0") not in known]
    if not strangers:
        return
    reasons: dict[int, str] = {}
    doubts: dict[int, tuple[str, str]] = {}
    for column, heading in enumerate(table.header.cells):
        is_headed_so = fold(without_brackets(heading)) in folded(*STATUS_NAMES) and not _is_a_score(table, column)
        if not (is_headed_so or _holds_statuses(table, column)):
            continue
        varies = len(set(table.column(column))) > 1
        for row in strangers:
            cell = row.cells[column]
            gone = _has_gone(cell, heading, spelling)
            if gone:
                reasons.setdefault(row.line, f"not registered, and {_reason(heading, cell)}")
            elif gone is None and varies:
                doubts.setdefault(row.line, (heading, cell))
    _leave_out(table, reasons)
    unsettled = dict.fromkeys(doubt for line, doubt in doubts.items() if line not in reasons)
    for heading, cell in list(unsettled)[:10]:
        text = (
            f"Have the unregistered children with {quoted(cell)} under {quoted(heading)} gone? If not, register them."
        )
        table.ask(Question(text, [Answer("Yes, leave them out", "gone", as_codes([cell], heading))]))


def _leave_out(table: Sheet, reasons: dict[int, str]) -> None:
    def reason(row: Row) -> str | None:
        return reasons.get(row.line)

    table.leave_out(reason)


def _status_columns(table: Sheet) -> list[int]:
    """By their headings, or because they say such as "Active" and "Left"."""
    if table.is_named("status"):
        return [table.columns["status"]]
    found = [n for n in table.candidates.get("status", {}) if not _is_a_score(table, n)]
    return found + [
        n for n in table.other_columns() if n not in found and n not in table.named and _holds_statuses(table, n)
    ]


def _holds_statuses(table: Sheet, n: int) -> bool:
    cells = set(table.column(n))
    return len(cells) < 10 and bool(folded(*cells) & _THERE) and any(map(_says_gone, cells))


def _is_a_score(table: Sheet, n: int) -> bool:
    """Whether a column such as "left" holds scores, as it does beside "right", and not yes or no."""
    is_a_flag = fold(without_brackets(table.header.cells[n])) in folded(*_SAYS_GONE, *_SAYS_STILL_THERE)
    return is_a_flag and any(cell.isdecimal() and cell not in ("0", "1") for cell in table.column(n))


def _has_gone(cell: str, heading: str, spelling: Spelling) -> bool | None:
    """None if it is in doubt."""
    word = fold(cell)
    topic = fold(without_brackets(heading))
    if word in map(fold, codes_for(heading, spelling.gone)):
        return True
    if is_missing(cell) or spelling.keeps(cell, heading):
        return False
    if topic in folded(*_DAY_OF_LEAVING, *_SAYS_GONE) and (days := possible_dates(cell)):
        return min(days) <= date.today()
    if word in _YES | _NO and topic in folded(*_SAYS_STILL_THERE, *_SAYS_GONE):
        return (word in _YES) == (topic in folded(*_SAYS_GONE))
    if word in _THERE or names_a_person(cell):
        return False
    return True if _says_gone(cell) else None


def _says_gone(cell: str) -> bool:
    """As "Left (July)" does, and "Transferred in" does not."""
    own = words(cell)
    return fold(cell) in _GONE or (bool(own) and own[0] in _GONE and {"in", "up", "back"}.isdisjoint(own))


def _reason(heading: str, cell: str) -> str:
    if possible_dates(cell):
        return f"the day under {quoted(heading)} has passed"
    return f"{quoted(heading)} is {quoted(cell)}"


def _ask(table: Sheet, heading: str, cell: str) -> None:
    if len(table.questions) < 10:
        answers = [
            Answer("Yes, take them", "keep", as_codes([cell], heading)),
            Answer("No, leave them out", "gone", as_codes([cell], heading)),
        ]
        table.ask(Question(f"Are the children with {quoted(cell)} under {quoted(heading)} still there?", answers))
