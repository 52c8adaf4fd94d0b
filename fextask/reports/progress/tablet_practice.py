"""The practice that a child's ticket offers, for the teacher who may have to find time for it."""

from datetime import date

from fextask.children.consent import missing_scopes
from fextask.play.records import Scope
from fextask.stages.browser.ticket import Offer, Ticket
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.tickets import newest_tickets


def weekly_practice(db: Database, child: Child, today: date) -> Offer | None:
    """None once the ticket has run out. A withdrawal cannot reach the tablet, so it ends the practice here too."""
    stored = newest_tickets(db, [child.uuid]).get(child.uuid)
    if stored is None or child.archived or missing_scopes(db, child, [Scope.TASKS, Scope.TABLET]):
        return None
    offers = Ticket.model_validate(stored.content).offers
    return next((offer for offer in offers if offer.days_a_week and today <= offer.closes), None)
