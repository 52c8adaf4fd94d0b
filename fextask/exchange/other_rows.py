"""Rows that stand in a list of children and are no child: titles, totals, footers and staff."""

import re
from collections import Counter
from collections.abc import Container

from fextask.exchange.grid import Row, quoted
from fextask.exchange.headings import fold, folded
from fextask.exchange.reader import Sheet

ROLE_NAMES = ("role", "rolle", "rol", "user type", "user role", "type", "typ", "tipo", "funktion", "perfil")
STATUS_NAMES = ("status", "estado matrícula", "estado")
_ADULTS = folded(
    *("teacher", "class teacher", "head teacher", "staff", "faculty", "aide", "assistant", "teaching assistant", "ta"),
    *("administrator", "admin", "principal", "proctor", "parent", "guardian", "relative", "therapist", "counselor"),
    *("lehrer", "lehrerin", "lehrer/in", "lehrkraft", "klassenlehrer", "klassenlehrerin", "erzieher", "erzieherin"),
    *("eltern", "elternteil", "profesor", "profesora", "profesor/a", "profesorado", "docente", "maestro", "maestra"),
    *("tutor", "tutora", "tutor/a", "padre", "madre"),
)
_GONE = folded("tobedeleted", "anulada", "trasladada")
_TOTAL = re.compile(
    r"[\W_]+|(grand total|totals?|sum|count|mean|average|summe|gesamt|insgesamt|anzahl|mittelwert)(\W*|\W*\s.*)", re.I
)
_REMARK = re.compile(
    r".*:( .*)?"
    r"|\d+ (pupils?|students?|child(ren)?|boys|girls|records?|rows?|kinder|sch[üu]e?ler|datens|alumn|niñ|registros).*"
    r"|(printed|generated|exported|created|updated|signature|confidential|end of|number of|gedruckt|erstellt"
    r"|ausgedruckt|unterschrift|vertraulich|impreso|generado|firma)\b.*"
    r"|(page|seite|p[áa]gina|class|year|grade|group|klasse|gruppe|stand|clase|curso|grupo) (vom )?\d.*",
    re.I,
)
_FOOTER = "a title, a total or a footer"


def shape(cell: str) -> str:
    """ "C01" and "AB7" have one shape, and "Class 1b" another."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell))


def leave_out_other_rows(table: Sheet, registered: Container[str] = ()) -> None:
    """Rows are judged by their ID, or by their name in a list that has no IDs. A `registered` ID is always a child."""
    key = next((table.columns[role] for role in ("child", "name", "last", "first") if role in table.columns), None)
    if key is None:
        return
    has_ids = "child" in table.columns
    shapes = Counter(shape(cell) for cell in table.column(key))
    usual = {each for each, count in shapes.items() if count > len(table.rows) / 2}
    with_details = [row.cells[key] for row in table.rows if row.cells[key] and sum(map(bool, row.cells)) > 1]
    # Where even the children's own rows have IDs such as "Group 1-07", a remark cannot be told by its words.
    wordy_ids = has_ids and all(map(_REMARK.fullmatch, with_details or table.column(key)))
    detailed_shapes = {shape(cell) for cell in with_details}
    lines = {table.header.line, *(row.line for row in table.rows), *(row.line for row, _ in table.left_out)}

    def is_remark(row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        label = row.cells[key] or filled[0]
        if _TOTAL.fullmatch(label) and (len(filled) <= 2 or any(map(str.isalpha, label))):
            return True
        if len(filled) <= 2 and filled[0] != label and filled[0][0].isalpha():  # as in "Total;25", with IDs second
            return bool(_TOTAL.fullmatch(filled[0])) or filled[0].endswith(":")
        if _REMARK.fullmatch(label):
            return not (wordy_ids and shape(label) in usual)
        if len(filled) > 1 or not with_details or shape(label) in detailed_shapes:
            return False
        if not has_ids:
            return any(map(str.isdigit, label))
        stands_apart = row.line - 1 not in lines
        if not row.cells[key]:
            return stands_apart and row.cells[0] == label and "name" not in table.columns
        return len(label.split()) > 2 or (stands_apart and (" " in label or _heads_a_table(table, row)))

    def reason(row: Row) -> str | None:
        for role, unwanted in (("role", _ADULTS), ("status", _GONE)):
            if role in table.columns and fold(cell := row.cells[table.columns[role]]) in unwanted:
                return f"the {role} is {quoted(cell)}"
        return _FOOTER if row.cells[key] not in registered and is_remark(row) else None

    table.leave_out(reason)


def _heads_a_table(table: Sheet, row: Row) -> bool:
    return any(other.line == row.line + 1 and not other.hidden for other, _ in table.left_out)
