"""A plain model of one laptop's records: sets of numbered entries, which a merge unites."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple


class Entry(NamedTuple):
    number: int  # later entries have higher numbers
    child: str
    kind: str  # note, goal or covariate
    text: str
    note: int | None = None  # the number of the note's first wording


class Sent(NamedTuple):
    """A ticket, and the file with the one session that was played with it."""

    number: int
    child: str
    ticket: str
    secret: str
    session: str
    file: bytes


@dataclass(frozen=True)
class Records:
    children: frozenset[str] = frozenset()
    entries: frozenset[Entry] = frozenset()
    replaced: frozenset[Entry] = frozenset()
    removed_notes: frozenset[int] = frozenset()
    withdrawn: frozenset[str] = frozenset()
    erased: frozenset[str] = frozenset()
    tickets: frozenset[Sent] = frozenset()
    collected: frozenset[Sent] = frozenset()
    last_import: frozenset[Entry] = field(default_factory=frozenset)

    def plus(self, **more):
        return replace(self, **{name: getattr(self, name) | frozenset(added) for name, added in more.items()})

    @property
    def living(self):
        return sorted(self.children - self.erased)

    def standing(self, child, kind):
        """Earliest first."""
        own = (each for each in self.entries - self.replaced if (each.child, each.kind) == (child, kind))
        return sorted(each for each in own if each.note not in self.removed_notes)

    def latest(self, child, kind):
        return [each.text for each in self.standing(child, kind)[-1:]]

    def merged_with(self, other):
        return self.plus(
            children=other.children,
            entries=other.entries,
            replaced=other.replaced,
            removed_notes=other.removed_notes,
            withdrawn=other.withdrawn & other.children,
            erased=other.erased,
            tickets=other.tickets,
            collected=other.collected,
        )

    def restored_from(self, backup):
        tickets = [each for each in self.tickets if each.child in backup.children]
        return backup.plus(
            removed_notes=self.removed_notes, withdrawn=self.withdrawn, erased=self.erased, tickets=tickets
        )
