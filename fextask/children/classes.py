"""A child's class at school."""

from collections.abc import Iterable

from fextask.errors import EntryError, near_match
from fextask.store.database import Database
from fextask.store.people.children import Child, class_names, select_children
from fextask.store.people.class_spellings import class_key


class Spellings:
    """Gives each class one spelling: the one that these children have, or else the first that it is asked about."""

    def __init__(self, children: Iterable[Child]) -> None:
        in_use = sorted({child.class_name for child in children if child.class_name and not child.archived})
        self._by_key: dict[str, str] = {}
        for name in in_use:
            self.of(name)

    def of(self, name: str) -> str:
        return self._by_key.setdefault(class_key(name), name)


def same_class(one: str | None, other: str | None) -> bool:
    return class_key(one or "") == class_key(other or "")


def find_class(db: Database, typed: str) -> list[Child]:
    """Its children who are not archived, in the order of their IDs."""
    children = [child for child in select_children(db) if child.class_name and not child.archived]
    if found := [child for child in children if same_class(child.class_name, typed)]:
        return found
    known = class_names(db)
    hint = near_match(typed, known) if known else "No child has a class yet."
    raise EntryError(f'Nobody is in the class "{typed}". {hint}', field="class_name")
