"""Every task that can be played, and the check of its protocols. Like `play/`, it needs only pydantic."""

from collections.abc import Mapping
from typing import Any

from fextask.errors import ProtocolError, near_match
from fextask.play.game import Game
from fextask.play.protocol.base import AnyProtocol
from fextask.play.protocol.faults import validated
from fextask.tasks.sides.play.game import SIDES
from fextask.tasks.soup.play.game import SOUP
from fextask.tasks.span.play.game import SPAN
from fextask.tasks.witch.play.game import WITCH

# Add a new task at the end: the order is that of the draws that make a simulated child.
GAMES: dict[str, Game[Any, Any]] = {"witch": WITCH, "soup": SOUP, "sides": SIDES, "span": SPAN}
DEFAULT_GAME = "witch"  # for a file with no `game` key
MAX_DEFAULTS_KB = 256


def parse_protocol(written: Mapping[str, Any], source: str) -> AnyProtocol:
    """Check a protocol's settings, after giving each block what [defaults] holds."""
    settings = dict(written)
    defaults = settings.pop("defaults", {})
    blocks = settings.get("block")
    if not isinstance(defaults, dict):
        raise ProtocolError(f"{source}: write [defaults] once, in single brackets.")
    if isinstance(blocks, dict):
        raise ProtocolError(f"{source}: write [[block]] in double brackets, once for each block.")
    if isinstance(blocks, list):
        if len(blocks) * len(repr(defaults)) > MAX_DEFAULTS_KB * 1024:
            raise ProtocolError(
                f"{source}: [defaults], repeated in each block, passes the limit of {MAX_DEFAULTS_KB} KB. Shorten it."
            )
        settings["block"] = [defaults | block if isinstance(block, dict) else block for block in blocks]
    game = str(settings.get("game", DEFAULT_GAME))
    if game not in GAMES:
        raise ProtocolError(f'{source}: game cannot be "{game}". {near_match(game, GAMES)}')
    protocol: AnyProtocol = validated(GAMES[game].protocol, settings, source, written)
    return protocol


def board_game(game: str, **options: Any) -> AnyProtocol:
    """The protocol that `fextask play` makes from its options."""
    make = GAMES[game].board_game
    assert make is not None
    protocol: AnyProtocol = make(**options)
    return protocol
