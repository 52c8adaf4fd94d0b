"""Where the ring, the tiles and the players' pads lie, and what can be pressed there."""

import math
from bisect import bisect
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, pairwise

from fextask.play.scene import MIDDLE, MIN_TARGET, Target
from fextask.tasks.witch.play.rules.moves import RING

CENTRE_Y = 414
Point = tuple[float, float]

# Digits, letters and arrows need no second key on any Latin keyboard. Punctuation differs from one country to the next,
# and a laptop's function keys set its brightness and volume.
KEY_SETS = (
    tuple("1234567890"),
    tuple("qwertyuiop"),
    tuple("asdfghjklm"),
    (*"zxcvbn", "left", "up", "down", "right"),
)


@dataclass(frozen=True)
class Ring:
    """An ellipse with the squares and cauldrons evenly spaced along it, square 0 at the top."""

    radius_x: float
    radius_y: float
    scale: float

    def at(self, square: float) -> Point:
        """A place along the ring, in squares: cauldron `c` is at `c + 0.5`."""
        points, lengths = _outline(self.radius_x, self.radius_y)
        return points[bisect(lengths, square % RING / RING * lengths[-1]) % len(points)]

    def cauldron(self, number: int) -> Point:
        return self.at(number + 0.5)

    def heading(self, square: float, step: int) -> float:
        """The angle in degrees, clockwise from the right, from a square to the next cauldron that way."""
        (x0, y0), (x1, y1) = self.at(square), self.at(square + step / 2)
        return math.degrees(math.atan2(y1 - y0, x1 - x0))


@cache
def _outline(radius_x: float, radius_y: float) -> tuple[list[Point], list[float]]:
    turns = [2 * math.pi * n / 4000 for n in range(4001)]
    points = [(MIDDLE + radius_x * math.sin(turn), CENTRE_Y - radius_y * math.cos(turn)) for turn in turns]
    return points, list(accumulate(math.dist(a, b) for a, b in pairwise(points)))


FULL_RING = Ring(432, 288, 1.0)
QUICK_RING = Ring(298, 290, 0.86)  # leaves the sides to the players' pads


# Clear of every cauldron's reach, so that a late tap on a firefly answers nothing.
FIREFLIES = tuple(
    Target("firefly", MIDDLE + right, CENTRE_Y + down, 100, ("space",))
    for right, down in ((-150, -100), (150, 100), (0, -112), (-150, 100), (150, -100), (0, 112))
)


def cauldron_size(large: bool) -> float:
    return 148 if large else 128


@cache
def cauldron_targets(large: bool) -> tuple[Target, ...]:
    """A tap on a square never answers, because children count with a finger."""
    squares = [Target("", *FULL_RING.at(n), 92) for n in range(RING)]
    reach = 220 if large else 146
    return (*squares, *(Target(f"cauldron:{n}", *FULL_RING.cauldron(n), reach, (str(n),)) for n in range(RING)))


@cache
def tile_targets(on_board: bool, large: bool) -> tuple[Target, ...]:
    """Two rows of five: inside the ring, or under an opened cauldron."""
    if on_board:
        size, top = (98, 424) if large else (84, 428)
    else:
        size, top = (124, 556) if large else (104, 560)
    return tuple(
        Target(f"ingredient:{n}", MIDDLE + (n % 5 - 2) * (size + 6), top + n // 5 * (size + 6), size, (str(n),), True)
        for n in range(RING)
    )


@cache
def pad_targets(seat: int, players: int) -> tuple[Target, ...]:
    """A player's own ten tiles in Quick: odd seats on the left, even seats on the right."""
    x = 76 if seat % 2 else 2 * MIDDLE - 76
    alone_on_side = players == 2 or (players == 3 and seat == 2)
    top = 95 if seat <= 2 else 450
    if alone_on_side:
        top = 270
    return tuple(
        Target(
            f"ingredient:{n}", x + (n % 2 - 0.5) * MIN_TARGET, top + n // 2 * MIN_TARGET, MIN_TARGET, (key,), True, seat
        )
        for n, key in enumerate(KEY_SETS[seat - 1])
    )
