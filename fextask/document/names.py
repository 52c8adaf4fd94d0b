"""What people call protocols and accommodations."""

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


def protocol_name(name: str) -> str:
    """What people call a shipped protocol. A user's own protocol keeps the name that they gave it."""
    return PROTOCOLS.get(name, name)


def accommodation_names(cell: str) -> str:
    """From a session's cell, such as "large_targets repeat_filter_ms=800"."""
    aids = (each.partition("=") for each in cell.split())
    return "; ".join(_AIDS.get(name, name).format(value) for name, _, value in aids)
