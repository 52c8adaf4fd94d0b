"""A ticket: all that a tablet is told about a child. It has no name, no typed ID and no birth date.

A link has it, packed as text, after `#ticket=`, which a browser sends to no server. A file for a class has one such
link on each line.
"""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self

from pydantic import AwareDatetime, BaseModel, ConfigDict, Field, ValidationError, model_validator

from fextask.errors import FextaskError
from fextask.play.protocol.base import AnyProtocol
from fextask.play.records import Settings
from fextask.stages.browser.packing import packed, unpacked
from fextask.tasks.games import parse_protocol

TICKET_FORMAT = 1
LARGEST_TICKET_BYTES = 2_000_000  # once unpacked; a protocol with 5,000 listed trials fits
ACKNOWLEDGED_LETTERS = 8  # so much of a session's UUID names it in `Ticket.collected`

# To sign in, a child finds their animal in its colour, and then taps three pictures of the code in order.
ANIMALS = (
    "friend_fox",
    "friend_rabbit",
    "friend_hedgehog",
    "friend_bear",
    "friend_duckling",
    "friend_ladybird",
    "friend_dragon",
    "friend_mouse",
    "friend_bee",
    "friend_deer",
    "friend_badger",
    "friend_bat",
    "squirrel",
    "mole",
    "player_1",
    "player_2",
)
COLOURS = ("yellow", "blue", "green", "red")  # each has its own shape too, for children who cannot tell them apart
CODE_PICTURES = ("apple", "carrot", "cheese", "frog", "fish", "spider", "bone", "feather", "flower")
CODE_LENGTH = 3

Uuid = Annotated[str, Field(pattern=r"^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$")]


class TicketError(FextaskError):
    """The player words each `reason` in the adult's language."""

    def __init__(self, reason: Literal["no_ticket", "damaged", "newer"]) -> None:
        super().__init__(f"The ticket cannot be read: {reason}.")
        self.reason = reason


class Part(BaseModel):
    """Of a ticket or of a file of results."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class SignIn(Part):
    animal: str
    colour: str
    code: tuple[str, ...]

    @model_validator(mode="after")
    def _has_art(self) -> Self:
        known = self.animal in ANIMALS and self.colour in COLOURS and set(self.code) <= set(CODE_PICTURES)
        if not known or len(set(self.code)) != CODE_LENGTH or len(self.code) != CODE_LENGTH:
            raise ValueError("these are not pictures to sign in with")
        return self


class Carried(Part):
    """A protocol travels whole, so that a tablet plays what the laptop meant, whichever version it has."""

    settings: dict[str, Any]  # mostly without the defaults, which never change, so that it fits a QR code
    hash: str
    start: dict[str, Any] = {}  # the child's state, such as their level...
    as_of: AwareDatetime | None = None  # ...and when they reached it, or were put there

    @classmethod
    def of(cls, protocol: AnyProtocol, **more: Any) -> Self:
        settings = protocol.model_dump(mode="json", by_alias=True, exclude_defaults=True, exclude={"title"})
        if parse_protocol(settings, protocol.name).digest() != protocol.digest():
            settings = protocol.resolved()  # a default was left out that another key, if absent, would replace
        return cls(settings=settings, hash=protocol.digest(), **more)

    def protocol(self) -> AnyProtocol:
        return parse_protocol(self.settings, "the ticket's protocol")


class Offer(Part):
    """Some protocols that are played one after another: once, or on so many days of each week."""

    protocols: Annotated[tuple[int, ...], Field(min_length=1)]  # places in `Ticket.protocols`
    opens: date
    closes: date  # the last day
    days_a_week: Annotated[int, Field(ge=1, le=7)] | None = None
    needs_adult: bool = False
    visit: str | None = None  # of the child's study


class Words(Part):
    """The lines that the player does not ship: a language of the user's own, or their corrections to a shipped one."""

    speech: dict[str, str]
    labels: dict[str, str]
    tablet: dict[str, str] = {}
    corrections: bool = False  # if so, the lines that are not here keep their shipped voice


class Ticket(Part):
    format: Literal[1]
    id: Uuid
    holder: Uuid  # random, and the same in all of one child's tickets, so that a new one replaces the old
    issued: AwareDatetime
    expires: date  # the last day
    key: str  # the age recipient that results are sealed to
    sign_in: SignIn
    pin: Annotated[str, Field(pattern=r"^\d{4}$")]  # the adult's. It keeps children out, and nobody else.
    settings: Settings
    words: Words | None = None
    protocols: Annotated[tuple[Carried, ...], Field(min_length=1)]
    offers: Annotated[tuple[Offer, ...], Field(min_length=1)]
    after: Uuid | None = None  # the child's latest session that the laptop had
    collected: tuple[str, ...] = ()  # finished sessions that the laptop has whole, and that a tablet stops sending

    @model_validator(mode="after")
    def _offers_have_protocols(self) -> Self:
        if any(not 0 <= place < len(self.protocols) for offer in self.offers for place in offer.protocols):
            raise ValueError("an offer names a protocol that is not there")
        return self

    def carried(self, protocol_hash: str) -> Carried | None:
        return next((each for each in self.protocols if each.hash == protocol_hash), None)

    def link(self, player_address: str) -> str:
        return f"{player_address}#ticket={packed(self)}"


def tickets_in(text: str) -> list[Ticket]:
    """From a link, or from a file or a message that has several. One faulty ticket refuses them all."""
    found = re.findall(r"#ticket=([\w-]+)", text, re.ASCII)
    if not found:
        raise TicketError("no_ticket")
    return [_ticket(each) for each in found]


def _ticket(text: str) -> Ticket:
    written = unpacked(text, LARGEST_TICKET_BYTES)
    if written is None:
        raise TicketError("damaged")
    # It is whole, so whatever this version cannot follow was written by a later one.
    try:
        ticket = Ticket.model_validate(written)
        understood = all(each.protocol().digest() == each.hash for each in ticket.protocols)
    except (ValidationError, FextaskError) as error:
        raise TicketError("newer") from error
    if not understood:
        raise TicketError("newer")
    return ticket
