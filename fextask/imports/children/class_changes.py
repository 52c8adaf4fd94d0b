"""What a class list does to the classes, and what its preview says of that."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from fextask.children.classes import Spellings, same_class
from fextask.files.tables.reader import Sheet
from fextask.files.tables.rows import quoted
from fextask.store.people.children import Child
from fextask.store.people.class_spellings import class_key
from fextask.wording import listed_up_to

_MOST_NAMED = 10


def classes_by_id(table: Sheet, rows: Sequence[tuple[str, str | None]], caseload: Sequence[Child]) -> dict[str, str]:
    """`rows` has each row's ID and class. A class is spelled as it is in the caseload, or else as in its first row."""
    spellings = Spellings(caseload)
    found: defaultdict[str, set[str]] = defaultdict(set)
    for code, name in rows:
        if name:
            found[code].add(spellings.of(name))
    if in_several := [quoted(code) for code, names in found.items() if len(names) > 1]:
        table.notes.append(
            f"No class is taken for {listed_up_to(_MOST_NAMED, in_several)}, since the list gives them more than one."
        )
    return {code: names.pop() for code, names in found.items() if len(names) == 1}


def class_remarks(classes: Mapping[str, str], known: Mapping[str, Child], listed: Container[str]) -> Iterator[str]:
    """`classes` and `known` are by ID."""
    if not classes:
        return
    sizes = Counter(classes.values())
    named = [f"{name} ({size})" for name, size in sorted(sizes.items())]
    yield f"Classes, with their numbers of children on this list: {listed_up_to(_MOST_NAMED, named)}."
    moves = Counter(
        (child.class_name, classes[code])
        for code, child in known.items()
        if code in classes and child.class_name and not same_class(child.class_name, classes[code])
    )
    if moves:
        told = [f"{count} from {old} to {new}" for (old, new), count in sorted(moves.items())]
        yield f"Changes of class: {listed_up_to(_MOST_NAMED, told)}."
    # Next year's list would otherwise mix a child who has left with the new class of that name, unnoticed.
    touched = {class_key(name) for name in (*sizes, *(old for old, _ in moves))}
    staying = [
        f"{code} ({child.class_name})"
        for code, child in known.items()
        if code not in listed and not child.archived and class_key(child.class_name or "") in touched
    ]
    if staying:
        yield (
            f"Not on this list, and left in their class: {listed_up_to(_MOST_NAMED, staying)}. "
            "Archive any who have gone."
        )
