"""A Witches' Soup protocol in words."""

from fextask.play.protocol.base import Design, Outline
from fextask.tasks.soup.play.protocol.model import Sitting, SoupProtocol
from fextask.wording import counted

HEADERS = ("Sitting", "Computer witches", "Games", "Deals", "Calls")
# Minutes, for a simulated child of middling speed.
_TEACHING_AND_CLOSING, _A_WATCHED_THROW, _A_JUDGEMENT = 3.5, 0.06, 0.2


def outline(protocol: SoupProtocol) -> Outline:
    rows = [
        (
            f"{number} {each.name}",
            ", ".join(witch.character for witch in each.witches),
            f"until {each.balanced_judgements} judgements" if each.balanced_judgements else str(each.games),
            "arranged" if each.balanced_judgements else each.deals,
            each.calls,
        )
        for number, each in enumerate(protocol.blocks, 1)
    ]
    games = sum(each.games for each in protocol.blocks if not each.balanced_judgements)
    sizes = {"game": games, "balanced judgement": sum(each.balanced_judgements for each in protocol.blocks)}
    return Outline(HEADERS, rows, " and ".join(counted(number, noun) for noun, number in sizes.items() if number))


def as_played(protocol: SoupProtocol) -> Design:
    """Who sits where in the first sitting, over one cycle of seats and tells."""
    seeds = range(1, max(len(protocol.orders), 1) * (protocol.computers**2 if protocol.rotate else 1) + 1)
    casts = {seed: protocol.ordered(seed)[0].witches for seed in seeds if protocol.computers}
    cells = [[str(seed), *(f"{each.character}, {each.tell}" for each in cast)] for seed, cast in casts.items()]
    headers = ["Seed", *(f"Seat {protocol.players + n + 1}" for n in range(protocol.computers))]
    witches = [each for sitting in protocol.blocks for each in sitting.witches]
    left_to_chance = [
        each for sitting in protocol.blocks for each in sitting.witches if not sitting.balanced_judgements
    ]
    warnings = [
        warning for number, each in enumerate(protocol.blocks, 1) if (warning := _too_little_time(number, each))
    ]
    names = [each.name for each in protocol.blocks]
    if protocol.purpose == "research" and len(set(names)) < len(names):
        warnings.append(
            "Blocks with the same name, or with none, are analysed as one condition. Name each differently."
        )
    if protocol.purpose == "research" and len({each.character for each in witches}) > 1:
        if not protocol.rotate and protocol.computers > 1:
            warnings.append("A witch's character is confounded with her seat and her tell. Add rotate = true.")
        if not protocol.shuffle_looks:
            warnings.append("A witch's character is confounded with her face. Remove shuffle_looks = false.")
        if any(each.tell != "none" and each.tell_validity != 0.5 for each in left_to_chance):
            warnings.append(
                "A witch who bluffs more shows her tell more, so reputation is confounded with tells. "
                "To compare witches, set tell_validity = 0.5."
            )
    return Design(headers, cells, ["Each witch's character and tell in the first sitting."], warnings)


def _too_little_time(number: int, sitting: Sitting) -> str | None:
    watched, judged = sitting.watch * len(sitting.witches), sitting.balanced_judgements
    needed = round(_TEACHING_AND_CLOSING + _A_WATCHED_THROW * watched + _A_JUDGEMENT * judged)
    if not (watched or judged) or not 0 < sitting.max_minutes < needed:
        return None
    return f"Block {number} needs about {needed} minutes, so its last judgements would not be made. Raise max_minutes."
