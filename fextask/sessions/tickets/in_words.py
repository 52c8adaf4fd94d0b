"""A ticket in words, for the adult who issued it."""

from fextask.stages.browser.ticket import SignIn, Ticket
from fextask.wording import counted, listed

_ANIMAL_NAMES = {"player_1": "owl", "player_2": "cat"}


def picture_in_words(sign_in: SignIn) -> str:
    """Such as "yellow fox"."""
    return f"{sign_in.colour} {_ANIMAL_NAMES.get(sign_in.animal, sign_in.animal.removeprefix('friend_'))}"


def offers_in_words(ticket: Ticket) -> str:
    """Nothing is said of a study's visits, since their games or their number would show the arm."""
    if any(offer.visit for offer in ticket.offers):
        return "the study's visits"
    parts = []
    for offer in ticket.offers:
        names = listed(ticket.protocols[place].settings["name"] for place in offer.protocols)
        parts.append(f"{names}, {counted(offer.days_a_week, 'day')} a week" if offer.days_a_week else f"{names}, once")
    return "; ".join(parts)
