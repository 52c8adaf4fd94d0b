"""A ticket as text."""

import base64
import json
import zlib

import pytest

from fextask.files.protocols import shipped_protocols
from fextask.stages.browser.ticket import TicketError, tickets_in
from fextask.tasks.protocols import load_protocol
from tests.support.tickets import ticket_for

ADDRESS = "https://example.org/player/"
COACH = load_protocol("witch-coach")


def link_to(content):
    return f"{ADDRESS}#ticket={base64.urlsafe_b64encode(zlib.compress(content)).decode()}"


def refusal(text):
    with pytest.raises(TicketError) as refused:
        tickets_in(text)
    return refused.value.reason


@pytest.mark.parametrize("name", shipped_protocols())
def test_a_protocol_arrives_with_the_hash_that_it_left_with(name):
    for protocol in load_protocol(name).as_given():
        [arrived] = tickets_in(ticket_for(protocol).link(ADDRESS))
        assert arrived.protocols[0].protocol().digest() == protocol.digest()


def test_tickets_are_found_in_a_file_or_a_message():
    one, other = ticket_for(COACH), ticket_for(COACH)
    text = f"\ufeffHere they are: <{one.link(ADDRESS)}>.\r\n{other.link(ADDRESS)}\r\n"
    assert tickets_in(text) == [one, other]


def test_text_without_a_ticket_is_told_from_a_damaged_ticket():
    link = ticket_for(COACH).link(ADDRESS)
    changed = link[:200] + ("A" if link[200] != "A" else "B") + link[201:]
    assert refusal(ADDRESS) == "no_ticket"
    assert {refusal(link[:-cut]) for cut in (1, 2, 3, 4, 5, 300)} | {refusal(changed)} == {"damaged"}
    assert refusal(link_to(b"[1]")) == refusal(link_to(b" " * 50_000_000 + b"{}")) == "damaged"


@pytest.mark.parametrize(
    "change",
    [
        lambda ticket: ticket.update(format=2),
        lambda ticket: ticket.update(companion="owl"),
        lambda ticket: ticket["protocols"][0]["settings"].update(garden=True),
        lambda ticket: ticket["protocols"][0]["settings"].update(greet=False),
    ],
)
def test_a_ticket_that_this_version_would_play_otherwise_is_refused(change):
    written = ticket_for(COACH).model_dump(mode="json")
    change(written)
    assert refusal(link_to(json.dumps(written).encode())) == "newer"
