"""What people call protocols, accommodations and the causes of a pause."""

from fextask.play.records import Lapse
from fextask.wording import listed

PROTOCOLS = {
    "witch-assess": "Clumsy Witch assessment",
    "witch-coach": "Training",
    "witch-probe": "Short probe",
    "witch-brief": "Short probe with all the dice",
    "witch-switch": "Switching assessment",
    "witch-coach-control": "Control for training",
    "witch-basic": "Clumsy Witch for one",
    "witch-demo": "Demonstration",
    "witch-timing": "Timing check",
    "soup-assess": "Witches' Soup assessment",
    "soup-brief": "Short Witches' Soup assessment",
    "soup-dyad": "Witches' Soup for two",
    "sides-assess": "Sides assessment",
    "span-assess": "Span assessment",
    "witch-play": "Clumsy Witch at the table",
    "soup-play": "Witches' Soup at the table",
    # These two are not shipped, but stored sessions have them.
    "witch-train": "Training on the ladder",
    "witch-control": "Control for training on the ladder",
}
_AIDS = {
    "large_targets": "larger targets",
    "repeat_filter_ms": "repeated taps ignored for {} ms",
    "confirm": "select, then confirm",
    "deadline_factor": "{} times as long to answer",
    "adult_entry": "answers entered by the adult",
    "reduced_motion": "reduced motion",
}
_LAPSES = {
    Lapse.FROZEN: "the program froze",
    Lapse.COVERED: "another window covered the game",
    Lapse.UNFOCUSED: "another window took the keyboard",
    Lapse.LEFT: "the child left the game for another app or the screen was locked",
    Lapse.TURNED: "the screen was turned",
}


def protocol_name(name: str) -> str:
    """What people call a shipped protocol. A user's own protocol keeps the name that they gave it."""
    return PROTOCOLS.get(name, name)


def accommodation_names(cell: str) -> str:
    """From a session's cell, such as "large_targets repeat_filter_ms=800"."""
    aids = (each.partition("=") for each in cell.split())
    return "; ".join(_AIDS.get(name, name).format(value) for name, _, value in aids)


def pause_sentence(faults: list[str]) -> str | None:
    """Why a session with these faults paused by itself, if it did."""
    causes = [words for lapse, words in _LAPSES.items() if lapse in faults]
    if not causes:
        return None
    return f"The session paused by itself when {listed(causes, 'and when')}. A trial that was cut off is not scored."
