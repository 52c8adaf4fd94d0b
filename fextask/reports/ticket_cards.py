"""The printed card that takes a ticket to a tablet: a sheet for each child, in the child's language."""

import io
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import segno

from fextask.assets import ASSETS, art_path
from fextask.document.phrases import LANGUAGES, Phrases, phrases
from fextask.files.toml import read_toml
from fextask.reports.typesetting import printable, typeset
from fextask.sessions.tickets.issuing import IssuedTicket
from fextask.sessions.tickets.voices import hearing_of
from fextask.stages.browser.ticket import Offer, Ticket
from fextask.store.people.children import Child

# A QR code's version is its size. This fills version 37, with 165 squares a side. In simulated pictures from a tilted
# camera, the player's scanner missed the largest version more often than it read it.
LONGEST_LINK = 2563
# jsQR, the player's scanner, has a wrong number in its table for this version, and cannot read it.
_UNREADABLE_VERSION = 23


def ticket_cards(issued: Sequence[IssuedTicket], address: str) -> bytes:
    """A PDF. `address` is the player's, or empty if none is set."""
    cards = [_card(each.child, each.ticket, address) for each in issued]
    return typeset(Path(__file__).with_suffix(".typ"), cards)


def fits_a_code(ticket: Ticket, address: str) -> bool:
    """If not, its card says to use the file of tickets."""
    return len(ticket.link(address).encode()) <= LONGEST_LINK


def _card(child: Child, ticket: Ticket, address: str) -> dict[str, Any]:
    say, sign_in = _phrases(ticket.settings.language), ticket.sign_in
    hearing = hearing_of(ticket)
    return {
        "language": say.code,
        "words": say.table,
        "name": child.name if child.name and printable(child.name) else None,
        "id": child.code,
        "pin": ticket.pin,
        "address": address or say("steps.no_address"),
        "has_voice": hearing.every_line,
        "needs_voice_file": hearing.needs_file,
        "code": _qr_code(ticket.link(address)) if fits_a_code(ticket, address) else None,
        "how_often": list(dict.fromkeys(_how_often(offer, say) for offer in ticket.offers)),
        "until": say("play.until", day=phrases(say.code).day(ticket.expires)),
        "badge": _art(f"badge_{sign_in.colour}"),
        "animal": _art(sign_in.animal),
        "pictures": [_art(f"ingredient_{name}") for name in sign_in.code],
    }


@cache
def _phrases(language: str) -> Phrases:
    """The player chooses its own words in the same way, so the card names the buttons as the tablet does."""
    code = language.partition("-")[0]
    if code not in LANGUAGES:
        code = "en"
    return Phrases(code, read_toml(ASSETS / "ticket_card" / f"{code}.toml"))


def _how_often(offer: Offer, say: Phrases) -> str:
    if offer.visit:
        return say("play.study")  # even the number of visits could give the arm away
    line = "weekly" if offer.days_a_week else "once"
    if offer.needs_adult:
        line += "_with_adult"
    return say(f"play.{line}", n=offer.days_a_week)


def _qr_code(link: str) -> str:
    """As SVG. The least error correction gives the largest squares, which is what a tablet's camera needs most."""
    code = segno.make_qr(link, error="l", encoding="utf-8", mask=2)  # trying all eight masks takes four times as long
    if code.version == _UNREADABLE_VERSION:
        code = segno.make_qr(link, error="l", encoding="utf-8", mask=2, version=_UNREADABLE_VERSION + 1)
    svg = io.BytesIO()
    code.save(svg, kind="svg", border=0, omitsize=True)
    return svg.getvalue().decode()


def _art(name: str) -> str:
    return art_path(name).read_text("utf-8")
