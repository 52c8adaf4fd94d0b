"""The practice that a child's ticket offers, for the teacher who may have to find time for it."""

from datetime import date

from fextask.children.consent import missing_scopes
from fextask.play.records import Scope
from fextask.sessions.visiting import course_in_charge
from fextask.stages.browser.ticket import Offer, Ticket
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.tickets import newest_tickets


def weekly_practice(db: Database, child: Child, today: date) -> Offer | None:
    """None once the ticket has run out, and after a withdrawal or a change of course that the tablet cannot hear of."""
    stored = newest_tickets(db, [child.uuid]).get(child.uuid)
    if stored is None or child.archived or missing_scopes(db, child, [Scope.TASKS, Scope.TABLET]):
        return None
    ticket, walk = Ticket.model_validate(stored.content), course_in_charge(db, child, today)
    if walk and walk.term.has_ended(ticket.issued):
        return None
    return next((offer for offer in ticket.offers if offer.days_a_week and today <= offer.closes), None)
