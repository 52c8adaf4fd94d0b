"""Where tablets fetch the player. There is no default, since each institution publishes its own copy."""

import re
from urllib.parse import urlsplit

from fextask.errors import EntryError
from fextask.store.database import Database
from fextask.store.laptop import PLAYER, laptop_value, set_laptop_value

LONGEST_ADDRESS = 200  # it is part of every QR code
NO_ADDRESS = (
    "The player's address is not set, so a QR code works only through the player's own scanner, "
    "and a file only when it is opened in the player."
)
_THIS_COMPUTER = ("127.0.0.1", "localhost")
_EXAMPLE = "such as https://example.org/fextask/"


def player_address(db: Database) -> str:
    """Empty if none is set."""
    return laptop_value(db, PLAYER) or ""


def set_player_address(db: Database, text: str) -> str:
    """An empty text removes it. Returns the address as it is kept."""
    address = text.strip().partition("#")[0]  # a ticket's own link may have been pasted
    if text.strip():
        _check(address)
    set_laptop_value(db, PLAYER, address or None)
    return address


def _check(address: str) -> None:
    if len(address) > LONGEST_ADDRESS:
        raise EntryError(f"The address has more than {LONGEST_ADDRESS} characters. Give a shorter one.", "address")
    not_one = EntryError(f"That is not a web address. Copy the player's from a browser, {_EXAMPLE}.", "address")
    try:
        parts = urlsplit(address)
        usable = parts.hostname and parts.port != 0 and parts.scheme in ("http", "https")
    except ValueError as error:
        raise not_one from error
    if not usable or not address.isprintable() or re.search(r'[\s<>"\\]', address):
        raise not_one
    if "@" in parts.netloc:
        raise EntryError(
            "The address has a user's name or password, which every card would show. Remove it.", "address"
        )
    if parts.scheme == "http" and parts.hostname not in _THIS_COMPUTER:
        raise EntryError(f"The player works offline only from an https address, {_EXAMPLE}.", "address")
