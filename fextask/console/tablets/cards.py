"""Some children's current tickets: on the screen, as cards to print, and as a file for a class's tablets."""

from datetime import date

from flask import Blueprint, Response, abort, render_template

from fextask.assets import art_path
from fextask.console.classes.chosen import chosen_children
from fextask.console.state import database
from fextask.console.web.downloads import attachment
from fextask.errors import FextaskError
from fextask.reports.ticket_cards import fits_a_code, ticket_cards
from fextask.sessions.tickets.address import player_address
from fextask.sessions.tickets.handing_out import why_held_back
from fextask.sessions.tickets.in_words import offers_in_words, picture_in_words
from fextask.sessions.tickets.issuing import IssuedTicket, current_tickets, tickets_file
from fextask.sessions.tickets.voices import hearing_of

pages = Blueprint("cards", __name__, url_prefix="/tablets")
pages.add_app_template_filter(picture_in_words)
pages.add_app_template_filter(offers_in_words)


@pages.get("/cards")
def index() -> str:
    shown, address = _asked_for(), player_address(database())
    held_back = {each.child.uuid: why_held_back(database(), each, date.today()) for each in shown}
    usable = [each for each in shown if not held_back[each.child.uuid]]
    return render_template(
        "tablets/cards.html",
        issued=shown,
        held_back=held_back,
        usable=[each.child.uuid for each in usable],
        without_code=[each.child.code for each in usable if not fits_a_code(each.ticket, address)],
        with_recordings=any(hearing_of(each.ticket).needs_file for each in usable),
        has_address=bool(address),
    )


@pages.get("/cards.pdf")
def pdf() -> Response:
    return attachment(f"fextask-cards-{date.today()}.pdf", ticket_cards(_to_hand_out(), player_address(database())))


@pages.get("/tickets.txt")
def file() -> Response:
    content = tickets_file(_to_hand_out(), player_address(database()))
    return attachment(f"fextask-tickets-{date.today()}.txt", content.encode())


@pages.get("/pictures/<name>.svg")
def picture(name: str) -> Response:
    try:
        return Response(art_path(name).read_bytes(), mimetype="image/svg+xml")
    except KeyError:
        abort(404)


def _asked_for() -> list[IssuedTicket]:
    return current_tickets(database(), chosen_children())


def _to_hand_out() -> list[IssuedTicket]:
    usable = [each for each in _asked_for() if not why_held_back(database(), each, date.today())]
    if not usable:
        raise FextaskError("None of these children has a ticket that can be used. Make new ones under Tablets.")
    return usable
