"""Tickets made by hand, and the Python half of a tablet, played on a virtual clock."""

import base64
import gzip
import json
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from random import Random
from uuid import uuid4

import pyrage

from fextask.children.consent import record_consent
from fextask.children.details import add_child
from fextask.files.languages import load_language
from fextask.play.records import Rig, Scope, Settings
from fextask.play.runner import Permission
from fextask.play.session import Session
from fextask.sessions.tickets.issuing import TicketRequest, issue_tickets
from fextask.stages.browser.due import due
from fextask.stages.browser.journal import Journal, JournalRecorder, Results, so_far
from fextask.stages.browser.ticket import ANIMALS, Carried, Offer, SignIn, Ticket
from fextask.stages.virtual.people import Person, seated
from fextask.stages.virtual.stage import VirtualStage
from fextask.tasks.games import GAMES
from player.building.assets import own_words
from tests.support.playing import protocol

KEY = pyrage.x25519.Identity.generate()
MONDAY = datetime(2026, 3, 2, 16, tzinfo=UTC)
PIN, CODE = "2468", ("apple", "fish", "bone")
PRACTICE = protocol({"trials": 3, "response": "two-step"}, name="practice", purpose="training", shelf=True)


def ticket_for(*protocols, animal=ANIMALS[0], offers=None, **changes):
    """With no laptop behind it. Unless `offers` says otherwise, its first protocol is practised every day."""
    fields = {
        "format": 1,
        "id": str(uuid4()),
        "holder": str(uuid4()),
        "issued": MONDAY,
        "expires": date(2100, 1, 1),
        "key": str(KEY.to_public()),
        "sign_in": SignIn(animal=animal, colour="yellow", code=CODE),
        "pin": PIN,
        "settings": Settings(),
        "protocols": [each if isinstance(each, Carried) else Carried.of(each) for each in protocols],
        "offers": offers or [offer(days_a_week=7)],
    }
    return Ticket(**fields | changes)


def offer(*protocols, opens=MONDAY, days=36500, **more):
    return Offer(protocols=protocols or (0,), opens=opens.date(), closes=opens.date() + timedelta(days), **more)


def _players_english():
    english = load_language("en")
    return replace(english, labels=english.labels | own_words()["en"]["labels"])


class Tablet:
    """It keeps what the page keeps: each ticket, where each session stands, and its journal."""

    def __init__(self, kind="ipad"):
        self.kind = kind
        self.tickets, self.played, self.entries = {}, {}, {}

    def due(self, ticket, now):
        self.tickets[ticket.id] = ticket
        own = [each for each in self.played.values() if self.tickets[each.heading.ticket].holder == ticket.holder]
        return due(ticket, own, now)

    def play(self, ticket, now, player=None, with_adult=False):
        """Whatever is due. Returns where that session then stands."""
        found = self.due(ticket, now)
        played = found.with_adult if with_adult else found.alone
        assert played, "nothing is due"
        heading, protocol = played.heading, ticket.carried(played.heading.protocol_hash).protocol()
        entries = self.entries.setdefault(heading.session, [])

        def keep(entry, standing):
            entries.append(type(entry).model_validate_json(entry.model_dump_json()))
            self.played[heading.session] = standing

        session = Session(
            GAMES[protocol.game], protocol, heading.seed, heading.start, heading.settings, so_far(entries)
        )
        stage = VirtualStage(player or seated(protocol, [Person.typical()], Random(heading.seed)))
        rig = Rig(f"{self.kind}-0a1b2c", 2048, 1536, stage.rig.frame_ms, True, {"kind": self.kind, "input": "browser"})
        recorder = JournalRecorder(played, rig, with_adult, lambda: now, keep)
        session.play(stage, _players_english(), recorder, Permission((1,), False, lambda: True, not with_adult))
        return self.played[heading.session]

    def results(self, ticket):
        own = [each.heading for each in self.played.values() if each.heading.ticket == ticket.id]
        journals = [Journal(heading=heading, entries=list(self.entries[heading.session])) for heading in own]
        return Results(format=1, ticket=ticket.id, journals=journals)


def results_file(tablet, *tickets):
    """As player/src/results.ts writes it. Without `tickets`, for all that the tablet has."""
    parts = [(ticket, tablet.results(ticket).model_dump(mode="json")) for ticket in tickets or tablet.tickets.values()]
    return sealed_file(*[(ticket, results) for ticket, results in parts if results["journals"]])


def sealed_file(*parts):
    """Each part is a ticket, and the plain data or the bytes that are to be sealed to it."""
    sealed = []
    for ticket, content in parts:
        packed = gzip.compress(content if isinstance(content, bytes) else _stringified(content), 6)
        locked = pyrage.encrypt(packed, [pyrage.x25519.Recipient.from_str(ticket.key)])
        sealed.append({"ticket": ticket.id, "sealed": base64.b64encode(locked).decode()})
    return _stringified({"fextask": "results", "format": 1, "parts": sealed})


def _stringified(value):
    """JavaScript has one kind of number, and writes 2.0 as 2."""

    def number(text):
        return int(float(text)) if float(text).is_integer() else float(text)

    as_in_a_browser = json.loads(json.dumps(value), parse_float=number)
    return json.dumps(as_in_a_browser, separators=(",", ":"), ensure_ascii=False).encode()


def consenting_child(db, code="anna", scopes=tuple(Scope), **details):
    child = add_child(db, code, **details)
    record_consent(db, child, scopes, [], None, "1")
    return child


def issue(db, child, *protocols, now=None, **options):
    """A real ticket. Without `protocols`, for the usual one."""
    request = TicketRequest(protocols, **options) if protocols else TicketRequest(**options)
    return issue_tickets(db, [child], request, now)[0].ticket


def in_days(days):
    return datetime.now().astimezone() + timedelta(days)
