"""A Witches' Soup protocol in words."""

from fextask.protocol.base import Outline
from fextask.tasks.soup.protocol.model import SoupProtocol

HEADERS = ("Sitting", "Computer witches", "Games", "Deals", "Calls")


def outline(protocol: SoupProtocol) -> Outline:
    rows = [
        (
            f"{number} {each.name}",
            ", ".join(witch.character for witch in each.witches),
            str(each.games),
            each.deals,
            each.calls,
        )
        for number, each in enumerate(protocol.blocks, 1)
    ]
    return Outline(HEADERS, rows, f"{sum(block.games for block in protocol.blocks)} games")
