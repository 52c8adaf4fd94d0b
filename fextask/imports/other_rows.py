"""Rows that stand in a list of children and are no child: titles, totals, footers and staff."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass

from fextask.files.tables.cells import is_date
from fextask.files.tables.headings import fold, folded, names_a_person
from fextask.files.tables.labels import has_digit, leave_out_label_rows, shape
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import Row, quoted

ROLE_NAMES = ("role", "rolle", "rol", "user type", "user role", "type", "typ", "tipo", "funktion", "perfil")
_ADULTS = folded(
    "teacher", "class teacher", "head teacher", "staff", "faculty", "aide", "assistant", "teaching assistant", "ta",
    "administrator", "admin", "principal", "proctor", "parent", "guardian", "relative", "therapist", "counselor",
    "lehrer", "lehrerin", "lehrer/in", "lehrkraft", "klassenlehrer", "klassenlehrerin", "erzieher", "erzieherin",
    "eltern", "elternteil", "profesor", "profesora", "profesor/a", "profesorado", "docente", "maestro", "maestra",
    "tutor", "tutora", "tutor/a", "padre", "madre",
)  # fmt: skip
_TOTAL = re.compile(
    r"(grand total|totals?|sum|count|mean|average|boys|girls|summe|gesamt|insgesamt|anzahl|mittelwert|jungen|mädchen)"
    r"(\W*|\W*\s.*)",
    re.I,
)
_REMARK = re.compile(
    r".*:( .*)?"
    r"|\d+ (pupils?|students?|child(ren)?|boys|girls|records?|rows?|kinder|sch[üu]e?ler|datens|alumn|niñ|registros).*"
    r"|(printed|generated|exported|created|updated|signature|confidential|end of|number of|gedruckt|erstellt"
    r"|ausgedruckt|unterschrift|vertraulich|impreso|generado|firma)\b.*"
    r"|(page|seite|p[áa]gina|class|year|grade|group|klasse|gruppe|stand|clase|curso|grupo) (vom )?\d.*",
    re.I,
)


def leave_out_other_rows(table: Sheet, registered: Container[str] = ()) -> None:
    """Rows are judged by their ID, or by their name in a list that has no IDs. A `registered` ID is always a child."""
    leave_out_label_rows(table, registered)
    key = next((table.columns[role] for role in ("child", "name", "last", "first") if role in table.columns), None)
    if key is None:
        return
    if "role" not in table.columns:
        table.choose("role", [n for n in table.other_columns() if n not in table.named and _holds_roles(table, n)][:1])
    pattern = _Pattern.of(table, key)

    def reason(row: Row) -> str | None:
        for role in ("role", "status"):
            cell = row.cells[table.columns[role]] if role in table.columns else ""
            if fold(cell) in _ADULTS:
                return f"the {role} is {quoted(cell)}"
        if row.cells[key] not in registered and (_is_total(row, key) or pattern.is_broken_by(row)):
            return "a title, a total or a footer"
        return None

    table.leave_out(reason)


def _holds_roles(table: Sheet, n: int) -> bool:
    """Whatever its heading, it says such as "Student" and "Teacher"."""
    cells = set(table.column(n)) - {""}
    return len(cells) < 10 and any(map(names_a_person, cells)) and any(fold(cell) in _ADULTS for cell in cells)


def _is_total(row: Row, key: int) -> bool:
    filled = [cell for cell in row.cells if cell]
    if not any(map(str.isalnum, "".join(filled))):  # a ruled line
        return True
    # The word may stand left of the IDs, as in "Total;25".
    labels = [row.cells[key] or filled[0]]
    if len(filled) <= 2:
        labels.append(filled[0])
    return any(_TOTAL.fullmatch(label) or label.endswith(":") for label in labels)


@dataclass(frozen=True)
class _Pattern:
    """What the children's own rows are like in one table."""

    key: int
    has_ids: bool
    shapes: set[str]  # of the key
    worded_like_remarks: bool  # as when every ID is such as "Class 1-07"
    first_column_is_used: bool

    @classmethod
    def of(cls, table: Sheet, key: int) -> "_Pattern":
        keys = [row.cells[key] for row in table.rows if row.cells[key] and sum(map(bool, row.cells)) > 1]
        if not keys:  # a single column, where the children are the majority
            counts = Counter(map(shape, table.column(key)))
            commonest = [each for each, _ in counts.most_common(1)]
            keys = [cell for cell in table.column(key) if shape(cell) in commonest]
        plain = [cell for cell in keys if not (_REMARK.fullmatch(cell) or _TOTAL.fullmatch(cell))]
        alike_remarks = Counter(shape(cell) for cell in keys if _REMARK.fullmatch(cell))
        worded_like_remarks = max(alike_remarks.values(), default=0) > len(plain)
        return cls(
            key=key,
            has_ids="child" in table.columns,
            shapes=set(map(shape, keys if worded_like_remarks else plain)),
            worded_like_remarks=worded_like_remarks,
            first_column_is_used=0 in table.columns.values(),
        )

    def is_broken_by(self, row: Row) -> bool:
        filled = [cell for cell in row.cells if cell]
        label = row.cells[self.key] or filled[0]
        if _REMARK.fullmatch(label):
            return not (self.worded_like_remarks and shape(label) in self.shapes)
        if len(filled) > 1:
            return False
        if not row.cells[self.key]:  # a name with no ID is a fault, and no footer
            return bool(row.cells[0]) and not self.first_column_is_used
        if shape(label) in self.shapes:
            return False
        if not self.has_ids:
            return any(map(str.isdigit, label))
        words_among_codes = " " in label and not any(" " in each for each in self.shapes)
        word_among_numbers = label.isalpha() and label[0].isupper() and all(map(has_digit, self.shapes))
        return (
            words_among_codes or (word_among_numbers and len(label) > 3) or (is_date(label) and not label.isdecimal())
        )
