"""Issue tickets. Each is what booking would give the child now, written down for a tablet."""

import re
import secrets
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime

import pyrage

from fextask.children.consent import require_consent
from fextask.errors import EntryError
from fextask.files.languages import load_script
from fextask.files.protocols import shipped_protocols
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Input, Scope, Settings
from fextask.sessions.booking import require_may_play
from fextask.sessions.levels import starting_state
from fextask.sessions.probe_forms import next_form
from fextask.sessions.tickets.offers import Programme, practice, study_visits
from fextask.sessions.tickets.sign_in import least_used
from fextask.sessions.tickets.voices import packed_voices, remarks_on_voice, words_to_carry
from fextask.stages.browser.ticket import (
    ACKNOWLEDGED_LETTERS,
    LARGEST_TICKET_BYTES,
    Carried,
    SignIn,
    Ticket,
    Words,
)
from fextask.store.database import Database, new_uuid
from fextask.store.laptop import in_assessor_mode
from fextask.store.people.children import Child
from fextask.store.people.tickets import StoredTicket, insert_ticket, newest_tickets, select_tickets
from fextask.store.played.chronology import clock_warning, latest_session
from fextask.store.played.collected import finished_on_tablets
from fextask.store.played.sessions import carried_state_since
from fextask.studies.placing import settings_for
from fextask.tasks.protocols import load_protocol
from fextask.wording import counted

DEFAULT_PROTOCOL = "witch-coach"
MOST_WEEKS = 26  # a withdrawal of consent cannot reach a tablet, so a ticket must run out
MOST_ACKNOWLEDGED = 40  # more would not fit a QR code
_HEADING = "Tickets for the fextask player. On each tablet, open this file from the player's page for adults."


@dataclass(frozen=True)
class TicketRequest:
    protocols: Sequence[str | AnyProtocol] = (DEFAULT_PROTOCOL,)  # each a name, a file's path, or already loaded
    days_a_week: int = 3
    weeks: int = 10
    study: bool = False  # carry the child's study visits, in place of all the above
    pin: str | None = None  # without one, a random one for the whole batch
    study_name: str | None = None  # for a child who is in several


@dataclass(frozen=True)
class IssuedTicket:
    child: Child
    ticket: Ticket
    remarks: Sequence[str] = field(default_factory=list)  # for the adult who issued it. They do not name the child.


def issue_tickets(
    db: Database, children: Sequence[Child], request: TicketRequest, now: datetime | None = None
) -> list[IssuedTicket]:
    """For all of the children or, if one is refused, for none."""
    now = now or datetime.now().astimezone()
    children = list({child.uuid: child for child in children}.values())
    _check(db, children, request)
    protocols = [] if request.study else _loaded(request.protocols)
    pin = request.pin or f"{secrets.randbelow(10_000):04}"
    doubts = [doubt] if (doubt := clock_warning(db, now)) else []
    issued, rows = [], []
    with db.reading():
        newest = {child: Ticket.model_validate(each.content) for child, each in newest_tickets(db).items()}
        holders = _holders(children, newest, now.date())
        for child in children:
            settings = _settings(db, child)
            helped = settings.accommodations.adult_entry
            if request.study:
                programme = study_visits(db, child, request.study_name, now.date(), helped)
            else:
                programme = practice(db, child, protocols, now.date(), request.weeks, request.days_a_week, helped)
            _require_allowed(db, child, programme)
            one, row = _ticket(db, child, programme, settings, holders[child.uuid], pin, now)
            issued.append(replace(one, remarks=[*doubts, *one.remarks]))
            rows.append((child, programme, row))
    with db.writing():
        for child, programme, row in rows:
            _require_allowed(db, child, programme)  # again, since scoring the children took a while
            insert_ticket(db, row)
    return issued


def current_tickets(db: Database, children: Sequence[Child]) -> list[IssuedTicket]:
    """The newest of each child who has one, expired or not. An assessor gets only those issued in assessor's mode."""
    blind = in_assessor_mode(db)
    stored = select_tickets(db, [child.uuid for child in children])
    newest = {each.child: each for each in stored if each.blind or not blind}
    return [
        IssuedTicket(child, Ticket.model_validate(newest[child.uuid].content))
        for child in children
        if child.uuid in newest
    ]


def tickets_file(issued: Sequence[IssuedTicket], address: str | None) -> str:
    """For a class's tablets, with the user's recordings in the children's languages. It names nobody."""
    links = [each.ticket.link(address or "") for each in issued]
    voices = packed_voices(each.ticket.settings.language for each in issued)
    return "\n".join([_HEADING, *links, *voices]) + "\n"


def _check(db: Database, children: Sequence[Child], request: TicketRequest) -> None:
    if not children:
        raise EntryError("No child was chosen. Choose at least one.", "children")
    if not 1 <= request.days_a_week <= 7:
        raise EntryError(f"A child can practise on 1 to 7 days a week, not {request.days_a_week}.", "days_a_week")
    if not 1 <= request.weeks <= MOST_WEEKS:
        raise EntryError(f"A ticket can last 1 to {MOST_WEEKS} weeks, not {request.weeks}.", "weeks")
    if request.pin and not re.fullmatch(r"[0-9]{4}", request.pin):
        raise EntryError("The PIN must be four digits. Leave it out to get a random one.", "pin")
    if in_assessor_mode(db) and not request.study:
        raise EntryError(
            "This laptop is in assessor's mode, so a ticket can carry only the assessor's own visits.",
            "study",
            command="Add --visits.",
        )


def _loaded(named: Sequence[str | AnyProtocol]) -> list[AnyProtocol]:
    protocols: dict[str, AnyProtocol] = {}
    for each in named:
        protocol = load_protocol(each) if isinstance(each, str) else each
        if protocol.players != 1:
            raise EntryError(
                f"{protocol.name} is for {counted(protocol.players, 'player')}, and a tablet is for one child "
                "at a time. Choose a protocol for one.",
                "protocols",
            )
        if protocols.setdefault(protocol.name, protocol) != protocol:
            raise EntryError(f"Two of the protocols are called {protocol.name}. Rename one.", "protocols")
    if not protocols:
        raise EntryError(f"No protocol was chosen. Choose at least one, such as {DEFAULT_PROTOCOL}.", "protocols")
    return list(protocols.values())


def _require_allowed(db: Database, child: Child, programme: Programme) -> None:
    for game in dict.fromkeys(each.game for each in programme.protocols):
        require_may_play(db, child, game)
    require_consent(db, child, [Scope.TABLET])


def _holders(children: Sequence[Child], newest: dict[str, Ticket], today: date) -> dict[str, tuple[str, SignIn]]:
    """By child, who they are to a tablet. That never changes, so that a new ticket takes the place of the old."""
    holders = {child: (ticket.holder, ticket.sign_in) for child, ticket in newest.items()}
    renewed = {child.uuid for child in children}
    taken = [ticket.sign_in for child, ticket in newest.items() if today <= ticket.expires or child in renewed]
    for child in children:
        if child.uuid not in holders:
            taken.append(least_used(taken))
            holders[child.uuid] = (new_uuid(), taken[-1])
    return holders


def _settings(db: Database, child: Child) -> Settings:
    """The player itself tells a touch from a click."""
    saved = settings_for(db, child) or Settings()
    return replace(saved, operator="", input=Input.KEYBOARD if saved.input is Input.KEYBOARD else Input.MOUSE)


def _ticket(
    db: Database,
    child: Child,
    programme: Programme,
    settings: Settings,
    holder: tuple[str, SignIn],
    pin: str,
    now: datetime,
) -> tuple[IssuedTicket, StoredTicket]:
    protocols = [
        each.in_form(next_form(db, child, each, now.date()).form.name) if each.forms else each
        for each in programme.protocols
    ]
    words, remarks = _words(settings.language)
    if settings.accommodations.adult_entry:
        remarks.append("An adult enters the answers, so every session needs the PIN.")
    key = pyrage.x25519.Identity.generate()
    with db.reading() as connection:
        after = latest_session(connection, child.uuid)
    ticket = Ticket(
        format=1,
        id=new_uuid(),
        holder=holder[0],
        issued=now,
        expires=programme.expires,
        key=str(key.to_public()),
        sign_in=holder[1],
        pin=pin,
        settings=settings,
        words=words,
        protocols=tuple(_carried(db, child, each) for each in protocols),
        offers=tuple(programme.offers),
        after=after,
        collected=tuple(
            each[:ACKNOWLEDGED_LETTERS] for each in finished_on_tablets(db, child.uuid)[-MOST_ACKNOWLEDGED:]
        ),
    )
    if len(ticket.model_dump_json(exclude_defaults=True).encode()) >= LARGEST_TICKET_BYTES:
        raise EntryError(
            f"These protocols take more than the {LARGEST_TICKET_BYTES // 10**6} MB that a ticket holds. "
            "Choose fewer, or shorten their lists of trials.",
            "protocols",
        )
    _require_unnamed(child, protocols)
    row = StoredTicket(
        uuid=ticket.id,
        child=child.uuid,
        secret=str(key),
        content=ticket.model_dump(mode="json"),
        titles={each.digest(): each.title for each in protocols},
        plan=programme.study.stored.uuid if programme.study else None,
        blind=in_assessor_mode(db),
    )
    return IssuedTicket(child, ticket, [*programme.remarks, *remarks]), row


def _carried(db: Database, child: Child, protocol: AnyProtocol) -> Carried:
    start = dict(starting_state(db, child, protocol))
    return Carried.of(protocol, start=start, as_of=carried_state_since(db, protocol.name, child.uuid))


def _words(code: str) -> tuple[Words | None, list[str]]:
    """What a tablet needs of a language that the player lacks, and what the adult should know of it."""
    script = load_script(code)
    return words_to_carry(script), remarks_on_voice(script)


def _require_unnamed(child: Child, protocols: Sequence[AnyProtocol]) -> None:
    """A protocol that was made for one child may be named after them, and its name travels."""

    def words(text: str) -> set[str]:
        return set(re.findall(r"[^\W_]+", text.casefold()))

    own_names = [{word} for word in words(child.name or "") if len(word) > 2]
    if len(child.code) > 2 and words(child.code):
        own_names.append(words(child.code))
    for protocol in protocols:
        if protocol.name not in shipped_protocols() and any(each <= words(protocol.name) for each in own_names):
            raise EntryError(
                f'The protocol {protocol.name} seems to be named after "{child.code}", and a ticket must name nobody. '
                "Copy it under another name.",
                "protocols",
            )
