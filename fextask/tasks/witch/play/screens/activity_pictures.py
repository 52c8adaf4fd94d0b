"""The questions of checking and of placing, and the cards on which a child picks an activity."""

from dataclasses import dataclass, replace

from fextask.play.scene import MIDDLE, Item, Sprite, Style, Target
from fextask.play.screens import pointing_hand
from fextask.tasks.witch.play.rules.moves import Placement
from fextask.tasks.witch.play.screens.layout import CENTRE_Y, FULL_RING
from fextask.tasks.witch.play.screens.pictures import BoardPicture

# Beside the dice, and clear of the fireflies, so that a late tap on one answers nothing.
_BESIDE = 304
FAINT = 0.75


def _button(name: str, side: int, keys: tuple[str, ...], style: Style) -> Target:
    return Target(name, MIDDLE + side * _BESIDE, CENTRE_Y, 116 if style.large else 104, keys)


@dataclass(frozen=True, slots=True)
class CheckPicture:
    board: BoardPicture  # with the witch's flag
    hinted: str | None = None  # a target's name
    motion_ms: float = 0

    def targets(self, style: Style) -> tuple[Target, ...]:
        return _button("wrong", -1, ("1",), style), _button("right", 1, ("2",), style)

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        items = self.board.draw(at_ms, style)
        for target, art in zip(self.targets(style), ("button_trust_1", "button_trust_3"), strict=True):
            items.append(Sprite(art, target.x, target.y, target.size))
            if target.name == self.hinted:
                items.append(pointing_hand(target.x, target.y + 24))
        return items


@dataclass(frozen=True, slots=True)
class PlacingPicture:
    """The figure stands faintly on each stone on offer. Children count with a finger, so a tap there can be undone."""

    board: BoardPicture  # with the flag, and no figures
    starts: tuple[Placement, ...]
    placed: int | None = None  # a square
    hinted: int | None = None
    motion_ms: float = 0

    def targets(self, style: Style) -> tuple[Target, ...]:
        reach = 150 if style.large else 120
        stones = [
            Target(f"square:{each.square}", *FULL_RING.at(each.square), reach, (str(n),))
            for n, each in enumerate(self.starts, 1)
        ]
        return (*stones, *([] if self.placed is None else [_button("go", 1, ("enter", "space"), style)]))

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        tokens: list[Item] = []
        for start in self.starts:
            here = start.square == self.placed
            x, y = FULL_RING.at(start.square)
            tokens.append(Sprite("glow", x, y, 190) if here else Sprite("ring_dashed", x, y, 124))
            standing = replace(self.board, figures=(start,)).token(start)
            sprites = (each for each in standing if isinstance(each, Sprite))
            tokens += [replace(each, opacity=1 if here else FAINT) for each in sprites]
        items = self.board.with_tokens(tokens, style)
        if self.placed is not None:
            go = self.targets(style)[-1]
            items.append(Sprite("button_go", go.x, go.y, go.size))
            if self.placed == self.hinted:
                return [*items, pointing_hand(go.x, go.y + 24)]
        if self.hinted is None:
            return items
        x, y = FULL_RING.at(self.hinted)
        return [*items, pointing_hand(x, y + (-34 if y > 600 else 34))]  # at its edge, so that the figure shows


# Each sprite's place is counted from the middle of the card.
_CARDS = {
    "find": (
        Sprite("cauldron_closed", 34, 28, 120),
        Sprite("die_purple_3", -50, -48, 76, -12),
        Sprite("hand", -46, 50, 76, 40),
    ),
    "check": (
        Sprite("witch", 0, -30, 140),
        Sprite("button_trust_1", -58, 62, 72),
        Sprite("button_trust_3", 58, 62, 72),
    ),
    "place": (
        Sprite("square", -48, 62, 76),
        Sprite("witch_token", -48, -8, 88),
        Sprite("cauldron_closed", 50, 46, 96),
        Sprite("flag", 66, -30, 84),
    ),
    "race": (Sprite("finish", 36, -8, 170), *(Sprite("path_done", x, 66, 30) for x in (-84, -48))),
}


def activity_on_card(activity: str, card: Target, opacity: float) -> list[Item]:
    return [replace(each, x=card.x + each.x, y=card.y + each.y, opacity=opacity) for each in _CARDS[activity]]
