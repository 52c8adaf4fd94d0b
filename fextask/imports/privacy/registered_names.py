"""Check a table against the names of the registered children."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from fextask.files.tables.choices import Answer, Question, Spelling, as_codes
from fextask.files.tables.headings import folded, words
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.imports.children.roster_columns import NAME_PARTS, VOCABULARY
from fextask.imports.privacy.harmless import is_harmless_heading, is_usual_answer
from fextask.store.people.children import Child

_PARTICLES = folded("von", "van", "der", "den", "del", "las", "los", "dos", "das", "bin", "the", "and", "und")
Name = frozenset[str]


def name_words(name: str | None) -> Name:
    """In any order, so that "Berg, Ida" is "Ida Berg"."""
    return frozenset(word for word in words(name or "") if len(word) > 1 and word.isalpha()) - _PARTICLES


class RegisteredNames:
    def __init__(self, caseload: Iterable[Child]) -> None:
        self._of = {child.uuid: name_words(child.name) for child in caseload if child.name}
        self._bearers: defaultdict[Name, list[Child]] = defaultdict(list)
        for child in caseload:
            if name := self.of(child):
                self._bearers[name].append(child)
        self._words = frozenset().union(*self._bearers)

    def of(self, child: Child | None) -> Name:
        return self._of.get(child.uuid, frozenset()) if child else frozenset()

    def bearers(self, name: Name) -> list[Child]:
        return self._bearers.get(name, [])

    def may_be_in(self, text: str) -> bool:
        """Any part of any child's name. A parent often shares the surname."""
        found = name_words(text) & self._words
        return any(len(word) > 2 or text.istitle() for word in found) and not is_usual_answer(text)

    def is_in(self, text: str, child: Child | None) -> bool:
        """A part of this child's name, or the whole of another's."""
        given = name_words(text)
        own = any(len(word) > 2 for word in given & self.of(child))
        return (own or bool(self.bearers(given))) and not is_usual_answer(text)

    def other_bearer(self, name: Name, child: Child) -> Child | None:
        """The child whose name this is, if it is not this child's."""
        own = self.of(child)
        if not name or (own and (own <= name or name <= own)):
            return None
        if whole := self.bearers(name):
            return whole[0]
        if own and own.isdisjoint(name) and name <= self._words:  # such as another's first name alone
            return next((bearers[0] for held, bearers in self._bearers.items() if name <= held), None)
        return None


def require_own_names(table: Sheet, children: Sequence[Child | None], names: RegisteredNames) -> None:
    """A column that was sorted on its own, or a mistyped ID, gives one child's values to another."""
    columns = [n for n in table.other_columns() if n not in table.named and _gives_names(table, n, children, names)]
    for row, child in zip(table.rows, children, strict=True):
        typed = " ".join(row.cells[n] for n in columns).strip()
        if child and typed and (other := names.other_bearer(name_words(typed), child)):
            table.fault(row, whose_name(typed, other, child))
    table.unused |= dict.fromkeys(columns, "names only serve to check the IDs")


def whose_name(name: str, bearer: Child, child: Child) -> str:
    return (
        f"{quoted(name)} is the name of {quoted(bearer.code)}, not of {quoted(child.code)}. Correct the ID or the name."
    )


def _gives_names(table: Sheet, n: int, children: Sequence[Child | None], names: RegisteredNames) -> bool:
    heading = table.header.cells[n]
    match = VOCABULARY.match(heading)
    if match and match.role in NAME_PARTS:
        return True
    if is_harmless_heading(heading):
        return False
    pairs = [(cell, names.of(child)) for cell, child in zip(table.column(n), children, strict=True)]
    given = [(name_words(cell), own) for cell, own in pairs if own and cell[:1].isalpha()]
    return (
        any(name and name <= own for name, own in given)
        and sum(bool(name) and (name <= own or bool(names.bearers(name))) for name, own in given) > len(given) / 2
    )


def ask_about_names(
    table: Sheet, column: int, children: Sequence[Child | None], names: RegisteredNames, spelling: Spelling
) -> None:
    """For a column whose text would be exported, and which cannot simply be left out."""
    heading = table.header.cells[column]
    if spelling.keeps(heading):
        return
    for row, child in zip(table.rows, children, strict=True):
        if names.is_in(row.cells[column], child):
            text = (
                f"{quoted(row.cells[column])} under {quoted(heading)} on line {row.line} holds a child's name, "
                "and exports would carry it. Should the column be taken all the same?"
            )
            answers = [Answer("Yes", "keep", as_codes([heading]))]
            if column in table.scores and column not in table.named:
                answers.append(Answer("No", "column", f"ignore={heading}"))
            table.ask(Question(text + " If not, take the name out of the file.", answers))
            return
