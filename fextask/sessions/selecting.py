"""Choose sessions by what the user typed."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from fextask.children.details import find_child
from fextask.errors import EntryError, near_match
from fextask.store.database import Database
from fextask.store.played.selection import Selection, protocol_names
from fextask.studies.plan.stored import find_study


@dataclass(frozen=True)
class Filters:
    children: Sequence[str] = ()  # typed IDs
    protocols: Sequence[str] = ()
    since: date | None = None
    until: date | None = None
    study: str | None = None  # its name


def select(db: Database, filters: Filters) -> Selection:
    """A mistyped name is refused, so that it cannot pass for "no data"."""
    stored = protocol_names(db)
    for name in filters.protocols:
        if name not in stored:
            hint = near_match(name, stored) if stored else ""
            raise EntryError(f'No session used a protocol "{name}". {hint}'.strip(), field="protocol")
    since, until = filters.since, filters.until
    if since and until and since > until:
        raise EntryError(f"The first day, {since}, is after the last, {until}. Swap them.", field="until")
    return Selection(
        children=[find_child(db, code).uuid for code in filters.children],
        protocols=filters.protocols,
        since=since,
        until=until,
        study=None if filters.study is None else find_study(db, filters.study).uuid,
    )
