"""Find a table's header and columns, and keep account of what is left out. `cells` reads its dates and numbers."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from fextask.errors import EntryError, FextaskError, near_match
from fextask.files.tables.choices import NamedColumn, Question
from fextask.files.tables.grid import HEADER_WITHIN_ROWS, Fit, TableFile, read_rows
from fextask.files.tables.headings import Vocabulary, fold, names_a_person
from fextask.files.tables.rows import Row, check_size, quoted

IGNORE = "ignore"  # the role of a column that the user wants left out
SCORE = "score"  # the role of a column that is an outcome of its own; several may have it
FURTHER_HEADINGS = "a further row of headings"


@dataclass
class Sheet:
    """Rows of text, each at least as wide as the header. Faults and questions gather, so that one refusal has all."""

    source: str
    header: Row
    rows: list[Row] = field(default_factory=list)
    columns: dict[str, int] = field(default_factory=dict)  # the column that has each role
    candidates: dict[str, dict[int, int]] = field(default_factory=dict)  # for each role, the rank of each that might
    named: dict[int, str] = field(default_factory=dict)  # the roles that the user gave
    scores: list[int] = field(default_factory=list)
    unused: dict[int, str] = field(default_factory=dict)  # why a column is left out, where there is more to say
    left_out: list[tuple[Row, str]] = field(default_factory=list)
    faults: list[tuple[int, str]] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    labels: list[str] = field(default_factory=list)  # from a second row of headings
    helpers: dict[int, str] = field(default_factory=dict)  # columns that tell how to read others, and what they tell
    read_as_missing: dict[int, Counter[str]] = field(default_factory=dict)  # by column
    notes: list[str] = field(default_factory=list)  # whatever else there is to say of how cells were read

    def column(self, n: int) -> list[str]:
        return [row.cells[n] for row in self.rows]

    def texts(self, role: str) -> list[str]:
        """All empty if the table lacks the role."""
        return self.column(self.columns[role]) if role in self.columns else [""] * len(self.rows)

    def heading(self, role: str) -> str:
        """Empty if the table lacks the role."""
        return self.header.cells[self.columns[role]] if role in self.columns else ""

    def other_columns(self) -> list[int]:
        taken = {*self.columns.values(), *self.scores, *self.helpers}
        return [n for n, heading in enumerate(self.header.cells) if heading and n not in taken]

    def is_named(self, role: str) -> bool:
        return role in self.named.values()

    def choose(self, role: str, among: Sequence[int]) -> None:
        """Give a role to the best of these candidates, or to no column."""
        self.candidates[role] = {n: self.candidates.get(role, {}).get(n, 0) for n in among}
        self.columns.pop(role, None)
        if among:
            self.columns[role] = min(among, key=self.candidates[role].__getitem__)

    def leave_out(self, reason_for: Callable[[Row], str | None]) -> None:
        """Drop the rows for which there is a reason, and their faults."""
        judged = [(row, reason_for(row)) for row in self.rows]
        self.rows = [row for row, reason in judged if not reason]
        self.left_out += [(row, reason) for row, reason in judged if reason]
        gone = {row.line for row, _ in self.left_out}
        self.faults = [(line, message) for line, message in self.faults if line not in gone]

    def fault(self, row: Row, message: str) -> None:
        self.faults.append((row.line, message))

    def ask(self, question: Question) -> None:
        if question not in self.questions:
            self.questions.append(question)

    def empty(self, row: Row, column: int) -> None:
        """Read this cell as missing."""
        self.read_as_missing.setdefault(column, Counter())[row.cells[column]] += 1
        row.cells[column] = ""

    def header_error(self, message: str, command: str = "") -> FextaskError:
        return EntryError(f"{self.source}, line {self.header.line}: {message}", command=command)

    def require(self, roles: Sequence[str], can_name: bool = False, only: bool = False) -> None:
        """Refuse a table that lacks one of these roles, or in which two columns are as likely for a role.

        With `only`, other roles are not looked at, because they are still to be settled.
        """
        headings = self.header.cells
        for role, n in self.columns.items():
            if only and role not in roles:
                continue
            ranks = self.candidates[role]
            rivals = [other for other, rank in ranks.items() if other != n and rank == ranks[n]]
            if rivals:
                raise self.header_error(
                    f'{quoted(headings[n])} and {quoted(headings[rivals[0]])} could each be the "{role}" column. '
                    + ("Say which it is, or remove one." if can_name else "Remove or rename one."),
                    f"To say which, add: --column {role}=HEADING" if can_name else "",
                )
        if missing := [role for role in roles if role not in self.columns]:
            present = ", ".join(map(quoted, headings[:12]))
            raise self.header_error(
                f"there is no {' or '.join(map(quoted, missing))} column among {present}. "
                + ("Say which column it is, or give" if can_name else "Give")
                + f" the table a header row that names {' and '.join(roles)}.",
                f"To say which, add: --column {missing[0]}=HEADING" if can_name else "",
            )

    def refuse_faults(self) -> None:
        """Raise if there is any fault or open question.

        The questions go into the error's `command`, which only a terminal shows. The console asks them on its preview.
        """
        asked = ""
        for question in self.questions:
            asked += f"\n{question.text}" + "".join(
                f"\n  {each.words}: add {each.typed()}" for each in question.answers
            )
        if self.faults:
            faults = sorted(dict.fromkeys(self.faults), key=lambda fault: fault[0])
            listed = "".join(f"\n  line {line}: {message}" for line, message in faults)
            problem = f"Nothing was taken from {self.source}. Put this right and try again:{listed}"
            raise FextaskError(problem, command=asked)
        if asked:
            raise FextaskError(f"Nothing was taken from {self.source}, because it needs your answer.", command=asked)


def open_table(
    file: TableFile, vocabulary: Vocabulary, named: Sequence[NamedColumn] = (), encoding: str | None = None
) -> Sheet:
    """Read a table, and give its columns roles by their headings.

    A missing role is no error yet, so that the user can be shown the columns and choose.
    """
    finder = _HeaderFinder(vocabulary, {fold(each.heading): each.role for each in named if each.heading[:1] != "#"})
    source, rows = read_rows(file, encoding, finder.find)
    if not rows:
        raise FextaskError(f"{source} is empty. Check that it is the right file, and that it was saved.")
    header, _ = finder.find(rows)
    width = len(header.cells)
    check_size(len(rows), len(rows) * width)
    below = [row._replace(cells=row.cells + [""] * (width - len(row.cells))) for row in rows if row.line > header.line]
    if not below:
        raise Sheet(source, header).header_error(
            "there are no rows below this header. Check that it is the right file."
        )
    table = Sheet(source, header, below)
    labels = below[0] if _is_second_header(header, below[0]) else Row(0, [""] * width)
    table.labels = labels.cells if labels.line else []
    _find_columns(table, labels, vocabulary, named)
    table.leave_out(lambda row: _why_no_record(row, header, labels))
    _check_rows(table)
    return table


@dataclass(frozen=True)
class _HeaderFinder:
    vocabulary: Vocabulary
    named: dict[str, str]  # the role of each folded heading that the user gave

    def find(self, rows: Sequence[Row]) -> tuple[Row, Fit]:
        early = rows[:HEADER_WITHIN_ROWS]
        best = max(early, key=self._fit, default=Row(1, []))
        fit = self._fit(best)
        if fit.roles == 1 and _filled(best) > 1 and any(map(names_a_person, best.cells)):
            # In a column of roles, "student" is a cell. The header is then an earlier row that is at least as full.
            best = next(row for row in early if _filled(row) >= _filled(best))
        for above, row in pairwise(early):
            if row is best and _is_second_header(above, row):
                return above, fit
        return best, fit

    def _fit(self, row: Row) -> Fit:
        roles = {match.role for cell in row.cells if (match := self.vocabulary.match(cell))}
        roles |= {self.named[fold(cell)] for cell in row.cells if fold(cell) and fold(cell) in self.named}
        labels = sum(cell[:1].isalpha() for cell in row.cells)
        return Fit(len(roles), len(roles.intersection(self.vocabulary.required)), labels)


def _filled(row: Row) -> int:
    return sum(map(bool, row.cells))


def _is_second_header(above: Row, row: Row) -> bool:
    """Survey tools put each column's label under its short name, and many of the two are alike."""
    pairs = zip(above.cells, row.cells, strict=False)
    alike = sum(one[:1].isalpha() and fold(one) == fold(other) for one, other in pairs)
    only_prompts = {cell for cell in row.cells if cell} <= {"Response", "Open-Ended Response"}
    return alike >= 2 or only_prompts


def _why_no_record(row: Row, header: Row, labels: Row) -> str | None:
    if row.hidden:
        return "hidden in the workbook"
    repeats = all(cell.casefold() == heading.casefold() for cell, heading in zip(row.cells, header.cells, strict=False))
    if repeats or row is labels or row.cells[0].startswith('{"ImportId"'):
        return FURTHER_HEADINGS
    return None


def _find_columns(table: Sheet, labels: Row, vocabulary: Vocabulary, named: Sequence[NamedColumn]) -> None:
    for role, heading in named:
        n = place_of(heading, table)
        if table.named.setdefault(n, role) != role:
            raise FextaskError(f"The column {quoted(heading)} was given two roles. Give it one.")
    found: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for n, (heading, label) in enumerate(zip(table.header.cells, labels.cells, strict=False)):
        match = vocabulary.match(heading)
        by_label = vocabulary.match(label)
        if match is None and by_label and by_label.role in vocabulary.required:
            match = by_label
        if n in table.named:
            found[table.named[n]][n] = 0
        elif match and table.is_named(match.role):
            table.unused[n] = "you chose another column in its place"
        elif match:
            found[match.role][n] = match.rank
    table.unused |= dict.fromkeys(found.pop(IGNORE, {}), "you asked to leave it out")
    table.scores = list(found.pop(SCORE, {}))
    table.candidates = dict(found)
    for role, ranks in found.items():
        table.choose(role, list(ranks))


def place_of(heading: str, table: Sheet) -> int:
    """The column that the user means by a heading, a label or a place such as "#3"."""
    headings = table.header.cells
    places = [f"#{n}" for n in range(1, len(headings) + 1)]
    if heading in places and heading not in headings:
        return places.index(heading)
    found = (
        [n for n, cell in enumerate(headings) if cell == heading]
        or [n for n, cell in enumerate(headings) if fold(cell) == fold(heading) != ""]
        or [n for n, cell in enumerate(table.labels[: len(headings)]) if fold(cell) == fold(heading) != ""]
    )
    if not found:
        raise table.header_error(f"there is no column {quoted(heading)}. {near_match(heading, filter(None, headings))}")
    if len(found) > 1:
        raise table.header_error(f'several columns are headed {quoted(heading)}. Name one by place: "#{found[0] + 1}".')
    return found[0]


def _check_rows(table: Sheet) -> None:
    headings = table.header.cells
    unnamed = {n for n, cell in enumerate(headings) if not cell and any(headings[:n]) and n not in table.named}
    usual = {headings[n].casefold() for n in table.columns.values()} - {""}
    for row in table.rows:
        if stray := [cell for n, cell in enumerate(row.cells) if cell and (n >= len(headings) or n in unnamed)]:
            remedy = "Name its column, or put quotes around a cell that holds the separator."
            table.fault(row, f"{quoted(stray[0])} has no header above it. {remedy}")
        elif len(usual.intersection(cell.casefold() for cell in row.cells)) > 1:
            table.fault(row, "a second table with other columns begins here. Save each in its own file.")
