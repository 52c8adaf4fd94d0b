"""Check a tablet's journal against its ticket and the rules of its game."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

from fextask.errors import FextaskError
from fextask.play.log import Change, State
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Ending, Status
from fextask.play.retracing import Impossible, Write, require
from fextask.sessions.tickets.rows import LARGEST_NUMBER, Columns, checked_change, final_rows
from fextask.stages.browser.journal import Entry, Finished, Heading, Journal, Noted, Ran, Wrote
from fextask.stages.browser.ticket import Ticket
from fextask.store.database import Row
from fextask.tasks.games import GAMES

_YEARS = range(1969, 3000)  # a tablet whose battery ran flat may wake in 1970
_LONGEST_DESCRIPTION = 10_000  # of a run with its rig, or of a starting state, as JSON
_LAPTOPS_DETAILS = {"operator", "plan", "supervised"}


def digest(heading: Heading, entries: Sequence[Entry]) -> str:
    """Defaults are left out, so that it stays the same when a later version adds an optional key."""
    hashed = hashlib.sha256()
    for part in (heading, *entries):
        hashed.update(part.model_dump_json(exclude_defaults=True).encode())
    return hashed.hexdigest()


def check_heading(heading: Heading, ticket: Ticket) -> None:
    require(heading.ticket == ticket.id, "it belongs to another ticket")
    places = [place for place, each in enumerate(ticket.protocols) if each.hash == heading.protocol_hash]
    require(places, "its protocol is not in the ticket")
    require(heading.settings == ticket.settings, "its language, input or accommodations are not the ticket's")
    offers = [each for each in ticket.offers if places[0] in each.protocols and each.visit == heading.visit]
    require(offers, "its visit is not in the ticket")
    day = heading.started.date()
    require(any(each.opens <= day <= each.closes for each in offers), "it began on a day when it was not on offer")
    require(_is_plain(heading.start), "its starting state is not one that a game leaves")


def check_start(journal: Journal, ticket: Ticket, others: Mapping[str, Journal], is_first_ticket: bool) -> None:
    """A session starts where the last one of its protocol left off, or else where the ticket says.

    `others` are the file's journals for this ticket. If the session before is not among them, as when it was played
    with an earlier ticket, the start cannot be checked.
    """
    heading = journal.heading
    previous = heading.previous
    for _ in others:  # no chain is longer, unless it goes in a circle
        if previous is None or previous not in others:
            break
        earlier = others[previous]
        if earlier.heading.protocol_hash == heading.protocol_hash:
            require(heading.start in _states(earlier), "it does not start where the session before it left off")
            return
        previous = earlier.heading.previous
    if is_first_ticket and previous == ticket.after:
        carried = ticket.carried(heading.protocol_hash)
        require(carried and heading.start == carried.start, "it does not start where its ticket says")


def _states(journal: Journal) -> list[State]:
    """The latest first."""
    written = [each.state for each in reversed(journal.entries) if isinstance(each, Wrote) and each.state is not None]
    return [*written, journal.heading.start]


def retraced_rows(
    heading: Heading, entries: Sequence[Entry], protocol: AnyProtocol, columns: Columns
) -> dict[str, list[Row]]:
    """The rows of the task's tables, once it is sure that the game could have written them."""
    _check_runs(entries)
    writes: list[Write] = []
    changes: list[tuple[int, Change]] = []
    run = 0
    for entry in entries:
        if isinstance(entry, Ran):
            run += 1
        elif isinstance(entry, Wrote):
            writes.append(Write([checked_change(each, columns) for each in entry.changes], entry.state))
            changes += [(run, change) for change in writes[-1].changes]
    game = GAMES[protocol.game]
    try:
        ending = game.retrace(game.course(protocol, heading.seed, heading.start, {}), writes)
    except Impossible:
        raise
    except (FextaskError, ArithmeticError, AssertionError, AttributeError, LookupError, TypeError, ValueError) as error:
        # A Course trusts its starting state and its answers, and may fail in any way on those that no game gives.
        raise Impossible("it has a starting state or an answer that the game does not allow") from error
    last = entries[-1]
    if isinstance(last, Finished) and last.status is Status.COMPLETE:
        require(ending, "it is called complete, though steps remain")
        require(ending == Ending(last.status, last.reason), "it ends for another reason than the game gives")
    return final_rows(changes, columns)


def _check_runs(entries: Sequence[Entry]) -> None:
    """A run begins with `Ran`, and ends with `Finished` unless it was cut off. Nothing follows a complete one."""
    running = complete = False
    for entry in entries:
        require(not complete and (running or isinstance(entry, Ran)), "its entries are out of order")
        running = not isinstance(entry, Finished)
        complete = isinstance(entry, Finished) and entry.status is Status.COMPLETE
        if isinstance(entry, Ran | Noted):
            require(is_a_time(entry.at), "it has a date that no clock gives")
        elif entry.active_ms is not None:
            require(abs(entry.active_ms) <= LARGEST_NUMBER, "it has a length that no clock gives")
        if isinstance(entry, Ran):
            _check_rig(entry)
    events = [entry.uuid for entry in entries if isinstance(entry, Noted)]
    require(len(set(events)) == len(events), "it has an event twice")


def is_a_time(moment: datetime) -> bool:
    return moment.year in _YEARS


def _check_rig(run: Ran) -> None:
    rig = run.rig
    names = [run.version, rig.device, rig.details.get("kind")]
    named = all(isinstance(each, str) and each.isprintable() and 0 < len(each) <= 100 for each in names)
    sized = all(0 <= each < 100_000 for each in (rig.width_px, rig.height_px, rig.frame_ms or 0))
    own = _is_plain(rig.details) and not _LAPTOPS_DETAILS & rig.details.keys()
    brief = len(run.model_dump_json()) <= _LONGEST_DESCRIPTION
    require(named and sized and own and brief, "its device is not described as the player describes one")


def _is_plain(value: Any) -> bool:
    """Whether it is brief, and JSON that any database takes."""
    try:
        text = json.dumps(value, allow_nan=False)
    except ValueError:
        return False
    return len(text) <= _LONGEST_DESCRIPTION and "\\u0000" not in text
