"""The protocol that `fextask play soup` makes."""

from fextask.play.protocol.faults import validated
from fextask.tasks.soup.play.protocol.model import SoupProtocol

USUAL_WITCHES = ("sly", "honest", "reasoning")


def board_game_protocol(
    players: int, witches: list[str] | None, games: int, swap_rule: bool, teach: bool
) -> SoupProtocol:
    block = {
        "witches": USUAL_WITCHES[: max(4 - players, 0)] if witches is None else witches,
        "games": games,
        "deals": "fair",
        "swap_rule": swap_rule,
        "calls": "each" if players == 1 else "open",
        "guess": False,
        "teach": "full" if teach else "none",
    }
    settings = {"name": "soup-play", "game": "soup", "purpose": "play", "players": players, "block": [block]}
    return validated(SoupProtocol, settings, "play soup")
