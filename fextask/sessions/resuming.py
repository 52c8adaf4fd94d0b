"""The protocol of a stopped session, for when its file is gone or no longer valid."""

from collections.abc import Sequence
from pathlib import Path

from fextask.children.details import find_child
from fextask.play.protocol.base import AnyProtocol
from fextask.store.database import Database
from fextask.store.played.sessions import latest_unfinished
from fextask.tasks.games import parse_protocol


def stored_protocol(db: Database, name_or_path: str, codes: Sequence[str]) -> AnyProtocol | None:
    """Of these children's latest unfinished session. A protocol with no name is stored under its file's stem."""
    children = [find_child(db, code).uuid for code in codes]
    for name in (name_or_path, Path(name_or_path).stem):
        if session := latest_unfinished(db, name, children):
            return parse_protocol(session.protocol, "the stored protocol")
    return None
