"""What a child's play says about which everyday suggestions suit them, in terms that belong to no one game."""

from dataclasses import dataclass
from enum import IntEnum


class Difficulty(IntEnum):
    """Of an everyday game or support. The number ends its key in `assets/parents_page`."""

    EASY = 1
    MIDDLE = 2
    HARD = 3


@dataclass(frozen=True)
class Strengths:
    harder: tuple[str, ...]  # what stands out, of memory, inhibition, flexibility, counting and lapses
    managed: Difficulty  # going by the rules that the child has learned
    met_a_limit: bool  # if not, the child may be able to do more than they have been asked to
