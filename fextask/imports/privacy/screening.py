"""Which columns may become outcomes or covariates. Exports carry both, so none may tell who a child is."""

from collections.abc import Sequence
from datetime import date
from functools import cached_property

from fextask.files.tables.cells import holds_dates, is_date, is_number, possible_dates
from fextask.files.tables.missing import is_missing
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import label_of, quoted
from fextask.imports.listed_children import ListedChildren
from fextask.imports.privacy import births, harmless, identifying_numbers
from fextask.imports.privacy.births import BIRTH, Entry
from fextask.imports.values.surveys import BOOKKEEPING, bookkeeping_columns

_ROWS_TO_JUDGE = 200


class PrivacyCheck:
    """Each `why_not` gives the reason to leave a column out, or None."""

    def __init__(self, table: Sheet, listed: ListedChildren) -> None:
        self._table = table
        self._listed = listed
        self._bookkeeping = bookkeeping_columns(table)

    def headings(self, n: int) -> list[str]:
        """With its label, where SPSS keeps one or a survey tool wrote one below it."""
        heading = self._table.header.cells[n]
        return list(filter(None, [heading, label_of(heading), *self._table.labels[n : n + 1]]))

    def filled(self, n: int) -> list[str]:
        return [cell for cell in self._table.column(n) if not is_missing(cell)]

    def is_harmless(self, n: int) -> bool:
        headings = self.headings(n)
        return any(map(harmless.is_harmless_heading, headings)) and not any(map(harmless.announces_names, headings))

    def why_not_at_all(self, n: int) -> str | None:
        if n in self._bookkeeping:
            return BOOKKEEPING
        if any(map(identifying_numbers.is_private, self.headings(n))):
            return identifying_numbers.PRIVATE
        return None

    def why_not_numbers(self, n: int) -> str | None:
        if reason := identifying_numbers.why_not_numbers(self.headings(n), self.filled(n)):
            return reason
        return BIRTH if self.tells_birth(n) else None

    def why_not_text(self, n: int) -> str | None:
        cells = self.filled(n)
        if any("@" in cell or identifying_numbers.is_telephone_number(cell) for cell in cells):
            return identifying_numbers.PRIVATE
        if any(map(self._listed.names.may_be_in, set(cells))):
            return "it holds a child's name"
        if any(is_date(cell) and not is_number(cell) and len(cell) > 7 for cell in set(cells)):
            return "a date could tell who a child is"
        if self.is_harmless(n):
            return harmless.doubt_about([cell for cell in cells if not any(map(str.isdigit, cell[:3]))])
        if harmless.are_harmless_answers(set(cells)):
            return None
        return "text could tell who a child is, so it is taken only if you choose the column"

    def tells_birth(self, n: int) -> bool:
        if any(map(births.heading_tells_birth, self.headings(n))):
            return True
        entries = self.entries(n, range(len(self._table.rows)))
        if self.is_harmless(n):  # sex is often 1 or 2, as are the first months
            return births.are_birth_years(entries)
        hinted = self._has_birth_years or any(map(births.names_only_a_unit, self.headings(n)))
        return births.values_tell_birth(entries, hinted)

    def note_birth_details(self, n: int) -> None:
        """For a column that the user named, which is taken all the same."""
        if self.tells_birth(n):
            heading = quoted(self._table.header.cells[n])
            self._table.notes.append(f"{heading} is taken as you asked, but {BIRTH}.")

    def entries(self, n: int, places: Sequence[int]) -> list[Entry]:
        """The first cells of a column, among the rows at these places."""
        rows = [row for row in map(self._table.rows.__getitem__, places) if not is_missing(row.cells[n])]
        entries = []
        for row in rows[:_ROWS_TO_JUDGE]:
            child = self._listed.child_of(row)
            days = frozenset[date]().union(*(possible_dates(row.cells[column]) for column in self._date_columns))
            entries.append(Entry(row.cells[n], child.born if child else None, days))
        return entries

    @cached_property
    def _date_columns(self) -> list[int]:
        table = self._table
        return [n for n in range(len(table.header.cells)) if n == table.columns.get("date") or holds_dates(table, n)]

    @cached_property
    def _has_birth_years(self) -> bool:
        first = range(min(len(self._table.rows), _ROWS_TO_JUDGE))
        return any(births.are_birth_years(self.entries(n, first)) for n in range(len(self._table.header.cells)))
