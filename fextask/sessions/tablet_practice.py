"""Who has practised on a tablet, and who has gone quiet.

The laptop knows only what it has collected. It cannot tell a child who has not played from results that were not sent.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import select

from fextask.play.records import Scope
from fextask.sessions.tickets.issuing import current_tickets
from fextask.stages.browser.ticket import Offer, Ticket
from fextask.store import schema
from fextask.store.database import Database
from fextask.store.people.children import Child
from fextask.store.people.consents import withdrawn_spells
from fextask.store.played.sessions import has_answers

WEEK = timedelta(days=7)
SHOWN_AFTER_EXPIRY = timedelta(days=28)  # by then, a ticket that was not renewed was meant to end


@dataclass(frozen=True)
class Practice:
    this_week: int  # collected sessions that were played today or on the six days before
    last_played: date | None
    issued: datetime
    expires: date  # the ticket's last day
    expired: bool
    withdrawn: bool  # the ticket still works on the tablet, though the family has withdrawn consent
    quiet_since: date | None
    ends_soon: bool

    @property
    def needs_attention(self) -> bool:
        return self.expired or self.withdrawn or self.ends_soon or self.quiet_since is not None


def tablet_practice(db: Database, children: Sequence[Child], today: date) -> dict[str, Practice]:
    """By child, for those whose ticket is running or has lately run out."""
    found = {}
    with db.reading():
        issued = current_tickets(db, [child for child in children if not child.archived])
        days = _days_played(db, [each.child.uuid for each in issued])
        spells = withdrawn_spells(db, (Scope.TASKS, Scope.TABLET))  # one query, however many children there are
    for each in issued:
        consented = all(spell.until for spell in spells[each.child.uuid])
        shown_until = each.ticket.expires + SHOWN_AFTER_EXPIRY if consented else each.ticket.expires
        if today <= shown_until:
            found[each.child.uuid] = _practice(each.ticket, days[each.child.uuid], consented, today)
    return found


def _days_played(db: Database, children: Sequence[str]) -> dict[str, list[date]]:
    """By child, the day of each collected session in which they answered."""
    seats = schema.seats.c
    query = select(seats.child, schema.LOCAL_DAY).select_from(schema.seats).join(schema.sessions).join(schema.journals)
    days = defaultdict(list)
    with db.reading() as connection:
        for child, day in connection.execute(query.where(seats.child.in_(children), has_answers(connection))):
            days[child].append(date.fromisoformat(day))
    return days


def _practice(ticket: Ticket, days: Sequence[date], consented: bool, today: date) -> Practice:
    # A tablet whose clock ran ahead must not make a child look busy for months. A day allows for time zones.
    days = [day for day in days if day <= today + timedelta(days=1)]
    last_played = max(days, default=None)
    running = consented and today <= ticket.expires
    last_heard = max([ticket.issued.date(), *days])
    quiet = today - last_heard >= WEEK and any(_was_due(offer, last_played, today) for offer in ticket.offers)
    return Practice(
        this_week=sum(today - day < WEEK for day in days),
        last_played=last_played,
        issued=ticket.issued,
        expires=ticket.expires,
        expired=today > ticket.expires,
        withdrawn=not consented,
        quiet_since=last_heard if running and quiet else None,
        ends_soon=running and ticket.expires - today < WEEK,
    )


def _was_due(offer: Offer, last_played: date | None, today: date) -> bool:
    """A study's visits can lie weeks apart, and a child who is waiting for the next has not gone quiet."""
    if today - offer.opens < WEEK:
        return False
    return offer.days_a_week is not None or last_played is None or last_played < offer.opens
