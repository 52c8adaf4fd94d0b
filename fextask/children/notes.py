"""A therapist's notes on a child, and on how the child took part in a session."""

import json
from dataclasses import dataclass

from fextask.errors import FextaskError
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.entries import Entry, change_entries, entries_on

MAX_NOTE = 10_000
MAX_REMARK = 300
_NOTE, _TOOK_PART = "note", "took_part:"
MANNERS = {
    "keen": "Keen and attentive",
    "encouraged": "Needed encouragement",
    "distracted": "Often distracted",
    "tired": "Tired or unwell",
    "upset": "Upset or unwilling",
}


@dataclass(frozen=True)
class Participation:
    manner: str  # a key of MANNERS, or empty
    remark: str

    def __str__(self) -> str:
        return ": ".join(filter(None, [MANNERS.get(self.manner), self.remark]))

    @property
    def hindered(self) -> bool:
        """Whether the result may understate what the child can do."""
        return self.manner in ("distracted", "tired", "upset")


def clean_note(typed: str) -> str:
    note = typed.replace("\r\n", "\n").strip()
    if not 0 < len(note) <= MAX_NOTE:
        raise FextaskError(f"Write a note of 1 to {MAX_NOTE:,} characters.")
    return note


def notes_on(db: Database, child: Child) -> list[Entry]:
    """Latest first."""
    return entries_on(db, child.uuid, _NOTE)[::-1]


def add_note(db: Database, child: Child, typed: str) -> None:
    change_entries(db, child.uuid, [], [(_NOTE, clean_note(typed))])


def find_note(db: Database, child: Child, uuid: str) -> Entry:
    for note in notes_on(db, child):
        if note.uuid == uuid:
            return note
    raise FextaskError("That note was changed or removed after this page was opened. Open the child's notes again.")


def edit_note(db: Database, child: Child, note: Entry, typed: str) -> bool:
    """Returns whether the text changed."""
    if (text := clean_note(typed)) != note.text:
        change_entries(db, child.uuid, [note], [(_NOTE, text)])
    return text != note.text


def remove_note(db: Database, child: Child, note: Entry) -> None:
    change_entries(db, child.uuid, [note])


def participation(db: Database, child: str) -> dict[str, Participation]:
    """By session."""
    entries = entries_on(db, child, _TOOK_PART)
    return {entry.field.removeprefix(_TOOK_PART): Participation(**json.loads(entry.text)) for entry in entries}


def note_participation(db: Database, child: Child, session: str, noted: Participation) -> None:
    """An empty one removes what was noted."""
    field = _TOOK_PART + session
    new = [(field, json.dumps(vars(noted), ensure_ascii=False))] if str(noted) else []
    change_entries(db, child.uuid, entries_on(db, child.uuid, field), new)
