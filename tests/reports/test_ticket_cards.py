"""The printed card, read back as an adult, a child and the player's scanner would."""

import io
import re
import subprocess
import tomllib
from datetime import date

import pytest
from PIL import Image

from fextask.assets import ASSETS
from fextask.play.records import Settings
from fextask.reports.ticket_cards import LONGEST_LINK, ticket_cards
from fextask.sessions.tickets.issuing import IssuedTicket
from fextask.stages.browser.ticket import SignIn
from fextask.store.people.children import Child
from fextask.tasks.protocols import load_protocol
from player.building.tools import PLAYER, install_modules
from tests.support.pdf import pages
from tests.support.playing import enrolled
from tests.support.tickets import PIN, offer, ticket_for

ADDRESS = "https://example.org/play/"
NAME = 'Zoë *O\'Neil* #panic("x") **$y$**'
CHILDS_PART = 0.81  # it begins this far down the page


def issued(protocol="witch-coach", name=NAME, language="en", **changes):
    ticket = ticket_for(load_protocol(protocol), settings=Settings(language=language), **changes)
    return IssuedTicket(child=Child("uuid", "C01", name, None, False), ticket=ticket)


def picture(pdf, dots_an_inch):
    command = ["pdftoppm", "-r", str(dots_an_inch), "-singlefile", "-"]
    return Image.open(io.BytesIO(subprocess.run(command, input=pdf, capture_output=True, check=True).stdout))


def scanned(image):
    install_modules()
    command = ["node", PLAYER / "tests" / "scan.mjs", str(image.width), str(image.height)]
    return subprocess.run(command, input=image.convert("RGBA").tobytes(), capture_output=True, check=True).stdout


def address_for_a_link_of(length, ticket):
    return ADDRESS + "x" * (length - len(ticket.link(ADDRESS)))


# A link of 1,050 letters would get the one size of code that the scanner cannot read.
@pytest.mark.parametrize(("protocol", "length"), [("sides-assess", 1050), ("witch-probe", LONGEST_LINK)])
def test_the_players_scanner_reads_the_link_from_a_coarse_picture_of_the_whole_page(protocol, length):
    one = issued(protocol, language="de")
    address = address_for_a_link_of(length, one.ticket)
    assert scanned(picture(ticket_cards([one], address), 130)).decode() == one.ticket.link(address)


def test_a_link_that_is_too_long_gets_no_code_and_the_card_says_to_use_the_file():
    one = issued("witch-probe")
    pdf = ticket_cards([one], address_for_a_link_of(LONGEST_LINK + 1, one.ticket))
    (text,) = pages(pdf)
    assert "Use the ticket's file instead" in text and "Choose a file" in text and "Scan the card" not in text
    assert scanned(picture(pdf, 130)) == b""


def test_each_child_has_one_sheet_in_their_language_with_typed_text_as_it_was_typed():
    offers = [offer(days_a_week=3), offer(needs_adult=True)]
    cards = [issued(language=code, offers=offers, expires=date(2027, 3, 5)) for code in ("en", "de-AT", "es", "fr")]
    english, german, spanish, french = sheets = pages(ticket_cards(cards, ADDRESS))
    assert all(NAME in sheet and PIN in sheet and ADDRESS in sheet for sheet in sheets)
    assert re.search("Practice: on 3 days.*Assessment, with an adult: once.*5 Mar 2027", english)
    assert "an 3 Tagen" in german and "3 días" in spanish and "Scan the card" in french
    assert "out loud" in french and "out loud" not in english
    assert ["Machine translation" in sheet for sheet in sheets] == [False, True, True, False]


@pytest.mark.parametrize("language", ["en", "de", "es"])
def test_a_card_names_the_buttons_as_the_player_does(language):
    buttons = tomllib.loads((PLAYER / "words" / language / "text.toml").read_text("utf-8"))["adult"]
    card = tomllib.loads((ASSETS / "ticket_card" / f"{language}.toml").read_text("utf-8"))
    named = set(re.findall(r"\*\*(.+?)\*\*", str(card)))
    assert named == {buttons[key] for key in ("add_ticket", "scan", "choose_file", "for_adults", "send")}


def test_the_childs_part_shows_their_pictures_in_order_and_nothing_of_the_adults():
    def childs_part(name="Anna", pin=PIN, animal="mole", colour="red", code=("apple", "fish", "bone")):
        one = issued(name=name, pin=pin, sign_in=SignIn(animal=animal, colour=colour, code=code))
        page = picture(ticket_cards([one], ADDRESS), 30)
        return page.crop((0, round(page.height * CHILDS_PART), page.width, page.height)).tobytes()

    usual = childs_part()
    assert childs_part(name="Ben", pin="1357") == usual
    for other in ({"animal": "squirrel"}, {"colour": "blue"}, {"code": ("apple", "bone", "fish")}):
        assert childs_part(**other) != usual


def test_the_cards_of_a_studys_arms_read_the_same():
    trained = issued("witch-coach", offers=[offer(visit="pre", needs_adult=True), offer(visit="train-1")])
    waiting = issued("witch-probe", offers=[offer(visit="pre", needs_adult=True)])
    first, second = pages(ticket_cards([trained, waiting], ADDRESS))
    assert first == second and "study's team" in first


def test_the_command_writes_cards_for_a_name_that_ends_in_pdf(db, fextask, tmp_path):
    enrolled(db, "C01", "Anna")
    fextask("ticket", "new", "C01", "--pin", "0815", "-o", tmp_path / "cards.PDF")
    (text,) = pages((tmp_path / "cards.PDF").read_bytes())
    assert "Anna" in text and "0815" in text
