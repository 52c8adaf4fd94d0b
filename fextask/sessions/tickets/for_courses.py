"""Issue the tickets that children's courses call for, and say who gets none, and why."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from fextask.children.consent import missing_scopes
from fextask.children.courses.files import named_protocol
from fextask.children.courses.walking import Walk
from fextask.play.records import Scope
from fextask.sessions.tickets.issuing import (
    MOST_WEEKS,
    IssuedTicket,
    TicketRequest,
    current_tickets,
    issue_tickets,
)
from fextask.sessions.visiting import course_in_charge
from fextask.store.database import Database
from fextask.store.people.children import Child

SPARE_WEEKS = 4  # for holidays and missed visits


@dataclass(frozen=True)
class Outcome:
    issued: list[IssuedTicket]
    passed_over: dict[str, list[Child]]  # by the reason


def has_practice(db: Database, child: Child, now: datetime) -> bool:
    walk = course_in_charge(db, child, now.date())
    return walk is not None and walk.term.course.practice is not None


def issue_for_courses(db: Database, children: Sequence[Child], now: datetime) -> Outcome:
    """Each lasts to the end of the child's course. They keep the PIN that these children's running tickets have."""
    running = {each.child: each.ticket for each in current_tickets(db, children) if now.date() <= each.ticket.expires}
    passed_over, wanted = defaultdict(list), defaultdict(list)
    for child in children:
        walk = course_in_charge(db, child, now.date())
        if reason := _reason_for_none(db, child, walk):
            passed_over[reason].append(child)
            continue
        assert walk and walk.term.course.practice
        weeks = _weeks_left(walk)
        if child in running and (running[child].expires - now.date()).days >= 7 * min(weeks, SPARE_WEEKS):
            passed_over["their ticket is still running"].append(child)
        else:
            wanted[walk.term.course.practice, min(weeks + SPARE_WEEKS, MOST_WEEKS)].append(child)
    pin = next((ticket.pin for ticket in running.values()), None)
    issued: list[IssuedTicket] = []
    for (practice, weeks), alike in wanted.items():
        request = TicketRequest([named_protocol(practice.protocol)], practice.days_a_week, weeks, pin=pin)
        issued += issue_tickets(db, alike, request, now)
        pin = issued[-1].ticket.pin
    return Outcome(issued, dict(passed_over))


def _reason_for_none(db: Database, child: Child, walk: Walk | None) -> str | None:
    if walk is None or walk.term.course.practice is None:
        return "they have no course with practice on a tablet"
    if walk.coming is None or child.archived:
        return "their course is over"
    if not walk.baseline_is_over:
        return "practice would spoil their baseline, so it waits until the course has reached training"
    if missing_scopes(db, child, [Scope.TASKS, Scope.TABLET]):
        return "there is no consent for play on a tablet"
    return None


def _weeks_left(walk: Walk) -> int:
    return math.ceil(sum(each.visit.every_days for each in walk.visits[walk.position :]) / 7)
