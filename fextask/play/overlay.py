"""What lies over every picture: the progress path, the stop hand, captions and key labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from fextask.play.scene import CREAM, INK, MIDDLE, Item, Label, Panel, Sprite, Target

HAND = Target("child_stop", 50, 718, 74)
CONFIRM = Target("confirm", 964, 708, 100, ("enter", "space"))
STONES = 14
_PATH_LEFT, _PATH_STEP = 216, 42
_CARD_FROM = 200  # a square target that is larger has its key in the corner, clear of its picture
_KEY_SIGNS = {"left": "←", "up": "↑", "down": "↓", "right": "→"}


@dataclass(frozen=True)
class Overlay:
    progress: float | None = None
    hand: Target | None = HAND
    walker: str = "player_2"


@lru_cache(maxsize=64)
def progress_path(stones_done: int, walker_art: str) -> tuple[Item, ...]:
    """An animal's way home, one stone for each stretch. A second witch on screen could be taken for a cue."""
    stones = [
        Sprite("path_done" if n < stones_done else "path_todo", _PATH_LEFT + n * _PATH_STEP, 34, 22)
        for n in range(STONES)
    ]
    goal = Sprite("path_goal", _PATH_LEFT + STONES * _PATH_STEP + 8, 29, 52)
    place = stones_done if stones_done < STONES else STONES - 0.9  # at the end, beside the house and not on it
    walker = Sprite(walker_art, _PATH_LEFT + place * _PATH_STEP, 28, 44)
    return (*stones, goal, walker)


def caption(text: str) -> tuple[Item, ...]:
    """A line for the adult to read out, in the strip that the progress path otherwise takes."""
    return Panel(MIDDLE, 31, 840, 56), Label(text, MIDDLE, 31, 816, 50, size=20)


def key_labels(targets: Sequence[Target]) -> tuple[Item, ...]:
    items: list[Item] = []
    for target in targets:
        if target.keys and len(key := _KEY_SIGNS.get(target.keys[0], target.keys[0])) <= 3:
            offset = min(target.size, 130) * (0.33 if target.square else 0.42)
            if target.square and target.size > _CARD_FROM:
                offset = target.size / 2 - 22
            x, y, width = target.x - offset, target.y - offset, 14 + 10 * len(key)
            items += [Panel(x, y, width, 24, INK), Label(key.upper(), x, y, width, 22, size=16, colour=CREAM)]
    return tuple(items)


def selection(target: Target) -> tuple[Item, ...]:
    ring = Sprite("ring", target.x, target.y, min(target.size * 1.25, 170))
    return ring, Sprite("button_confirm", CONFIRM.x, CONFIRM.y, CONFIRM.size)
