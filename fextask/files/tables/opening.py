"""The first stage of every import: open a file as one kind of table, with the user's choices."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from fextask.errors import FextaskError, near_match
from fextask.files.tables import rows
from fextask.files.tables.account import account
from fextask.files.tables.choices import NO_CHOICES, Choices, NamedColumn
from fextask.files.tables.grid import TableFile
from fextask.files.tables.headings import Vocabulary
from fextask.files.tables.missing import empty_codes
from fextask.files.tables.reader import IGNORE, SCORE, Sheet, open_table
from fextask.files.tables.rows import MAX_ROWS, TooLargeError, quoted

_SYNONYMS = {"id": "child", "dob": "born", "arm": "group", "none": IGNORE, "skip": IGNORE, "covariate": SCORE}
_ROOM_FOR_OTHER_ROWS = 1000  # such as titles and totals, which are told from records only later


@dataclass(frozen=True)
class TableKind:
    roles: Mapping[str, str]  # each in the user's words
    vocabulary: Vocabulary
    most_rows: int = MAX_ROWS

    def open(self, file: TableFile, choices: Choices = NO_CHOICES) -> Sheet:
        named = [NamedColumn(self._role(role), heading) for role, heading in choices.columns]
        try:
            table = open_table(file, self.vocabulary, named, choices.encoding)
            if len(table.rows) > self.most_rows + _ROOM_FOR_OTHER_ROWS:
                raise TooLargeError("rows")
        except TooLargeError as error:
            limit = self.most_rows if error.what == "rows" else rows.MAX_CELLS
            raise FextaskError(
                f"{file.path} has more than the limit of {limit:,} {error.what}. "
                "Remove what is not needed, or split it."
            ) from None
        empty_codes(table, choices.spelling.missing)
        return table

    def account(self, table: Sheet) -> Iterator[str]:
        return account(table, self.roles)

    def _role(self, typed: str) -> str:
        role = typed.casefold().replace("_", "-").replace(" ", "-")
        role = _SYNONYMS.get(role, role)
        known = [*self.roles, IGNORE]
        if role not in known:
            raise FextaskError(f"There is no role {quoted(typed)} for a column. {near_match(role, known)}")
        return role
