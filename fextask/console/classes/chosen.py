"""The children whom a page for several is about."""

from collections.abc import Sequence

from flask import request, url_for

from fextask.console.state import database
from fextask.store.people.children import Child, select_children
from fextask.store.people.class_spellings import class_key

MOST_NAMED = 5  # a message travels in a cookie, so it cannot list a whole class


def chosen_children() -> list[Child]:
    """Those in the address, as ?child=UUID&child=UUID, in the order of their IDs. Unknown UUIDs are ignored."""
    asked = set(request.args.getlist("child"))
    return [child for child in select_children(database()) if child.uuid in asked]


def their_class(children: Sequence[Child]) -> str | None:
    """The class that all of them are in, if there is one."""
    keys = {class_key(child.class_name or "") for child in children}
    return children[0].class_name if len(keys) == 1 else None


def their_caseload(children: Sequence[Child]) -> str:
    """The address to go back to."""
    return url_for("caseload.index", class_name=their_class(children))
