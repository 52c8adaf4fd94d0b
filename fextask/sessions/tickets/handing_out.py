"""Whether a ticket that was issued earlier may be printed or written again."""

from datetime import date

from fextask.children.consent import missing_scopes
from fextask.play.records import Scope
from fextask.sessions.tickets.issuing import IssuedTicket
from fextask.store.database import Database
from fextask.tasks.games import GAMES


def why_held_back(db: Database, issued: IssuedTicket, today: date) -> str | None:
    """A few words, or None if it may be handed out."""
    needed = {Scope.TABLET}
    for carried in issued.ticket.protocols:
        needed.update(GAMES[carried.protocol().game].scopes)
    if missing_scopes(db, issued.child, needed):
        return "consent withdrawn"
    return "ended" if issued.ticket.expires < today else None
