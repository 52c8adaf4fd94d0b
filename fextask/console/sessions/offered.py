"""Which protocols the console offers for a child, and what it calls them."""

from fextask.document.names import protocol_name
from fextask.play.protocol.base import AnyProtocol
from fextask.tasks.games import GAMES


def protocol_label(name: str, protocol: AnyProtocol) -> str:
    called = protocol_name(name)
    if called != name:
        return f"{called} ({name})"
    return f"{name}: {protocol.title}" if protocol.title else name


def is_offered(name: str, protocol: AnyProtocol) -> bool:
    """The examples for researchers and the checks of equipment are not for a child."""
    return not name.startswith(("example-", *GAMES[protocol.game].equipment_checks))
