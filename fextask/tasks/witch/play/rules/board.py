"""The ten cauldrons and what floats in them."""

from dataclasses import dataclass
from random import Random

from fextask.play.protocol.chance import shuffled
from fextask.tasks.witch.play.rules.moves import RING, Search

INGREDIENTS = ("apple", "carrot", "cheese", "frog", "fish", "spider", "bone", "feather", "snail", "flower")


@dataclass(frozen=True, slots=True)
class Cauldron:
    pieces: tuple[int, ...]  # ten pieces of nine kinds, in the order in which they are laid out

    def find(self, search: Search) -> int:
        wanted = 0 if search is Search.MISSING else 2
        return next(kind for kind in range(len(INGREDIENTS)) if self.pieces.count(kind) == wanted)


Board = tuple[Cauldron, ...]


def deal_board(rng: Random) -> Board:
    """A board on which each ingredient is missing from one cauldron and is the twin in one other."""
    missing = shuffled(range(RING), rng)
    twins = missing
    while any(a == b for a, b in zip(missing, twins, strict=True)):
        twins = shuffled(range(RING), rng)
    cauldrons = []
    for gone, twin in zip(missing, twins, strict=True):
        pieces = [twin if kind == gone else kind for kind in range(RING)]
        pieces.sort(key=lambda _: rng.random())  # another way of shuffling would change every seed's boards
        cauldrons.append(Cauldron(tuple(pieces)))
    return tuple(cauldrons)


def board_text(board: Board) -> str:
    """The whole board as ten groups of ten digits, for storage."""
    return " ".join("".join(map(str, cauldron.pieces)) for cauldron in board)
