"""Which game speaks which line, so that a voice can be recorded one game at a time."""

from collections.abc import Iterable

from fextask.play.protocol.base import AnyProtocol
from fextask.tasks.witch.play.protocol.model import WitchProtocol

# A game's name stands for the lines that it alone speaks.
EVERY_GAME, AT_A_TABLE, IN_TRAINING = "every_game", "at_a_table", "in_training"
_OF_EVERY_GAME = ("assent", "hand", "your_turn", "for_real", "break", "finale", "stop_question", "goodbye")
_AT_A_TABLE = ("turns", "quick", "winners")
_FIRST_WORDS_IN_TRAINING = ("pick", "flag", "place", "race", "story", "world")
_GAME_BY_FIRST_WORD = {"sides": "sides", "span": "span", "soup": "soup", "check": "soup", "hotchpotch": "soup"}


def group_of(line: str) -> str:
    if line in _OF_EVERY_GAME:
        return EVERY_GAME
    if line in _AT_A_TABLE:
        return AT_A_TABLE
    first_word = line.partition("_")[0]
    return IN_TRAINING if first_word in _FIRST_WORDS_IN_TRAINING else _GAME_BY_FIRST_WORD.get(first_word, "witch")


def lines_of(protocol: AnyProtocol, lines: Iterable[str]) -> list[str]:
    """Those of `lines` that its game may speak."""
    groups = {EVERY_GAME, protocol.game}
    if protocol.game == "witch" and protocol.players > 1:
        groups.add(AT_A_TABLE)
    if isinstance(protocol, WitchProtocol) and (protocol.world or any(block.activity for block in protocol.blocks)):
        groups.add(IN_TRAINING)
    return [line for line in lines if group_of(line) in groups]
