"""Resume a session that was stopped. A `row` is one of the table of sessions."""

from typing import Any

from flask import session

from fextask.children import details
from fextask.children.consent import missing_scopes
from fextask.console.state import console, database, players_options
from fextask.errors import FextaskError
from fextask.results.session_table import session_frame
from fextask.sessions.booking import require_may_play
from fextask.sessions.caseload import would_resume
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.tasks.games import GAMES


def _players(session_uuid: str) -> tuple[list[Child], int]:
    """The registered children, and the number of people."""
    codes = session_frame(database(), Selection(sessions=[session_uuid]))["child"]
    return [details.find_child(database(), code) for code in codes.dropna()], len(codes)


def may_resume(row: dict[str, Any]) -> bool:
    db = database()
    registered, _ = _players(row["session"])
    consented = not any(missing_scopes(db, each, GAMES[row["game"]].scopes) for each in registered)
    return consented and would_resume(db, row["session"], row["protocol"], registered)


def resume(child: Child, row: dict[str, Any]) -> None:
    """Everything is checked again, since the button may be on a page that has been open for a while."""
    registered, people = _players(row["session"])
    for each in registered:
        require_may_play(database(), each, row["game"])
    if not would_resume(database(), row["session"], row["protocol"], registered):
        raise FextaskError("That session cannot be resumed now: it is finished, or a later one was begun.")
    options = players_options(registered, people)
    if row["visit"] and (initials := session.get("operator")):  # as typed on the study's page
        options.append(f"--operator={initials}")
    console().start(["run", "--resume", *options, "--", row["protocol"]], child)
