"""What a ticket has a child play now, from what they have played on this tablet."""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime
from uuid import uuid4

from fextask.play.log import State
from fextask.play.records import Status
from fextask.stages.browser.journal import Heading, Played
from fextask.stages.browser.ticket import Carried, Offer, Ticket
from fextask.tasks.games import GAMES


@dataclass(frozen=True)
class Due:
    """Each is a session to resume, or a new one with no entries yet. With neither, today's play is done."""

    alone: Played | None = None
    with_adult: Played | None = None
    expired: bool = False


def due(ticket: Ticket, played: Sequence[Played], now: datetime) -> Due:
    """`played` has the sessions of all of this child's tickets, in the order in which they began."""
    today = now.date()
    if today > ticket.expires:
        return Due(expired=True)
    with_adult = None
    for offer in ticket.offers:
        carried = _still_to_play(ticket, offer, played, today)
        if carried is None:
            continue
        session = _unfinished(ticket, offer, carried, played) or _new(ticket, offer, carried, played, now)
        if not offer.needs_adult:
            return Due(session, with_adult)
        with_adult = with_adult or session
        if offer.days_a_week is None:  # such as a pre-test, which must come before any training that is listed after it
            break
    return Due(None, with_adult)


def _still_to_play(ticket: Ticket, offer: Offer, played: Sequence[Played], today: date) -> Carried | None:
    if not offer.opens <= today <= offer.closes:
        return None
    for carried in (ticket.protocols[place] for place in offer.protocols):
        days = [each.last_run.date() for each in _of(offer, carried, played) if each.status is Status.COMPLETE]
        if offer.days_a_week is None:
            # A new ticket may ask for an assessment again. A study's visit is played once, whichever ticket has it.
            done = any(offer.visit or day >= offer.opens for day in days)
        else:
            this_week = {day for day in days if day.isocalendar()[:2] == today.isocalendar()[:2]}
            done = today in this_week or len(this_week) >= offer.days_a_week
        if not done:
            return carried
    return None


def _of(offer: Offer, carried: Carried, played: Sequence[Played]) -> list[Played]:
    name = carried.settings["name"]
    return [each for each in played if each.protocol == name and each.heading.visit == offer.visit]


def _unfinished(ticket: Ticket, offer: Offer, carried: Carried, played: Sequence[Played]) -> Played | None:
    """One from an earlier ticket is resumed too, unless the child has since gone on from there at the laptop."""
    sessions = _of(offer, carried, played)
    if not sessions:
        return None
    latest = sessions[-1]
    if latest.status is Status.COMPLETE or not latest.resumable or latest.heading.protocol_hash != carried.hash:
        return None
    return None if _laptop_is_ahead(ticket, carried, latest) else latest


def _new(ticket: Ticket, offer: Offer, carried: Carried, played: Sequence[Played], now: datetime) -> Played:
    start = dict(_starting_state(ticket, carried, played))
    since_the_ticket = [each for each in played if each.heading.ticket == ticket.id]
    heading = Heading(
        session=str(uuid4()),
        ticket=ticket.id,
        protocol_hash=carried.hash,
        seed=secrets.randbelow(2**31 - 1),
        start=start,
        settings=ticket.settings,
        started=now,
        previous=since_the_ticket[-1].heading.session if since_the_ticket else ticket.after,
        visit=offer.visit,
    )
    return Played(heading=heading, protocol=carried.settings["name"], state=start, last_run=now)


def _starting_state(ticket: Ticket, carried: Carried, played: Sequence[Played]) -> State:
    """A new ticket does not know of sessions that were never sent.

    So the later of the two states stands, with what the child has earned in the other.
    """
    own = [each for each in played if each.protocol == carried.settings["name"]]
    if not own:
        return carried.start
    if own[-1].heading.ticket == ticket.id:
        return own[-1].state
    later = carried.start if _laptop_is_ahead(ticket, carried, own[-1]) else own[-1].state
    protocol = carried.protocol()
    gather = GAMES[protocol.game].gather
    both = [(state, state) for state in (carried.start, own[-1].state)]
    return gather(protocol, later, both) if gather else later


def _laptop_is_ahead(ticket: Ticket, carried: Carried, latest: Played) -> bool:
    if latest.heading.ticket == ticket.id:  # whatever the two clocks say
        return False
    if carried.start.get("level_setting") not in (None, latest.state.get("level_setting")):
        return True  # the therapist has set a level, even if the child has played on since
    return carried.as_of is not None and carried.as_of > latest.last_run
