"""What changes over a course: the wood, and the friends who come to see the potions.

Both follow the number of bottles, which are earned by playing, right or wrong. Nothing is lost by staying away.
"""

from dataclasses import dataclass

from fextask.play.scene import BACKDROP, MIDDLE, Item, Sprite, Style, eased
from fextask.play.screens import potion_art

# None has a star or a moon, which are cues in the game.
WOODS = (BACKDROP, "wood_blossom", "wood_pond", "wood_autumn", "wood_snow", "wood_night")
FRIENDS = (
    "rabbit",
    "hedgehog",
    "mouse",
    "fox",
    "duckling",
    "badger",
    "ladybird",
    "bear",
    "bat",
    "deer",
    "bee",
    "dragon",
)
BOTTLES_A_WOOD, BOTTLES_A_FRIEND = 12, 6
HEAD_START = 3  # bottles, so that the first friend comes soon
_IN_A_ROW = 4


def wood_at(bottles: int) -> int:
    return bottles // BOTTLES_A_WOOD % len(WOODS)


def treats_at(bottles: int) -> int:
    """Each friend comes, and then each gets a crown."""
    return min((bottles + HEAD_START) // BOTTLES_A_FRIEND, 2 * len(FRIENDS))


def line_for(bottles: int, new_treat: bool) -> str:
    treats = treats_at(bottles)
    if new_treat:
        return "friend_new" if treats <= len(FRIENDS) else "friend_crown"
    return "friend_next" if treats < len(FRIENDS) else "friend_all"


@dataclass(frozen=True)
class Friends:
    """Those who have come, a bush for each who has not, and the bottles that will bring the next."""

    bottles: int
    new_treat: bool
    motion_ms: float = 1200

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        treats = treats_at(self.bottles)
        items: list[Item] = []
        for n, friend in enumerate(FRIENDS):
            x, y = MIDDLE + (n % _IN_A_ROW - (_IN_A_ROW - 1) / 2) * 190, 170 + n // _IN_A_ROW * 175
            newest = self.new_treat and n == (treats - 1) % len(FRIENDS)
            if newest:
                items.append(Sprite("glow", x, y, 280, zoom=eased(at_ms, 0, 700, style)))
            if n < treats:
                items.append(Sprite(f"friend_{friend}", x, y, 140, zoom=eased(at_ms, 200, 900, style) if newest else 1))
            else:
                items.append(Sprite("bush_peeking", x, y, 140) if n == treats else Sprite("bush", x, y + 20, 100))
            if n < treats - len(FRIENDS):
                items.append(Sprite("crown", x, y - 66, 62))
        if treats < 2 * len(FRIENDS):
            filled = (self.bottles + HEAD_START) % BOTTLES_A_FRIEND
            for n in range(BOTTLES_A_FRIEND):
                x = MIDDLE + (n - (BOTTLES_A_FRIEND - 1) / 2) * 76
                items.append(Sprite(potion_art(n) if n < filled else "potion_empty", x, 676, 68))
        return items
