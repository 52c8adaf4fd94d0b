"""The pictures of the child's world: its places, and the cards to choose from."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from fextask.play.scene import MIDDLE, Item, Panel, Sprite, Still, Style, Target, eased
from fextask.play.screens import potion_art
from fextask.tasks.witch.play.world.catalogue import GARDEN, PRICE, Place, Thing
from fextask.tasks.witch.play.world.creatures import creature, crown_for
from fextask.tasks.witch.play.world.state import World

COMPANION = "companion"
COMPANION_HEIGHT = 160
GREETING_MS, ARRIVING_MS = 900, 1500
DONE = Target("go", 846, 716, 96, ("enter", "space"))  # clear of the button that confirms a selection
CRATE_Y = 590
_CRATE_WIDTH, _IN_A_ROW = 300, 6
_THING_KEYS = "qwertyuiopasdfg"


@dataclass(frozen=True)
class PlacePicture:
    world: World
    place: Place
    arriving: Thing | None = None
    tapped: str | None = None  # the name of a thing, or COMPANION
    buttons: bool = False

    @property
    def motion_ms(self) -> float:
        return ARRIVING_MS if self.arriving else GREETING_MS if self.tapped else 0

    def targets(self) -> tuple[Target, ...]:
        things = [each for each in self.world.things_in(self.place) if each.kind != "crown"]
        return (
            DONE,
            *self._ways(),
            Target(COMPANION, MIDDLE, self.place.companion_y, COMPANION_HEIGHT, ("c",)),
            *(
                Target(each.name, each.x, each.y, each.width, (key,))
                for each, key in zip(things, _THING_KEYS, strict=False)
            ),
        )

    def _ways(self) -> list[Target]:
        places = self.world.places
        if len(places) == 1:
            return []
        return [
            Target(f"place:{each.name}", MIDDLE + (n - (len(places) - 1) / 2) * 92, 722, 80, (str(n + 1),), True)
            for n, each in enumerate(places)
        ]

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        items: list[Item] = [self.place.landmark]
        if new := self.arriving:
            fading = 1 - eased(at_ms, 900, 600, style)
            items.append(Sprite("glow", new.x, new.y, 300, opacity=fading))
        for thing in self.world.things_in(self.place):
            items += self._thing(thing, at_ms, style)
        if self.world.companion:
            lift, tilt = self._greeting(COMPANION, at_ms, style)
            items += creature(self.world.companion, MIDDLE, self.place.companion_y - lift, COMPANION_HEIGHT, tilt)
        items += self._flourish(at_ms, style)
        return [*items, *self._buttons()] if self.buttons else items

    def _thing(self, thing: Thing, at_ms: float, style: Style) -> list[Item]:
        zoom = eased(at_ms, 0, 700, style) if thing == self.arriving else 1
        lift, tilt = self._greeting(thing.art, at_ms, style)
        if thing.kind == "friend":
            return creature(thing.art, thing.x, thing.y - lift, thing.width, tilt, zoom)
        if thing.kind == "crown":
            return [crown_for(thing.art, thing.x, thing.y - lift, thing.width, zoom)]
        return [Sprite(thing.art, thing.x, thing.y, thing.width, tilt / 3, zoom=zoom)]

    def _greeting(self, name: str, at_ms: float, style: Style) -> tuple[float, float]:
        """How high it hops and how far it leans. With reduced motion, only the heart or the sparkle answers."""
        if name != self.tapped or style.calm:
            return 0, 0
        swing = math.sin(2 * math.pi * at_ms / GREETING_MS)
        return 16 * abs(swing), 12 * swing

    def _flourish(self, at_ms: float, style: Style) -> list[Item]:
        """A heart for a creature that was tapped, and sparkles for anything else or anything new."""
        name = self.arriving.art if self.arriving else self.tapped
        spot = next((each for each in self.targets() if each.name == name), None)
        if spot is None:
            return []
        share = at_ms / self.motion_ms
        size = float(share < 1) if style.calm else math.sin(math.pi * share) ** 0.5
        reach = min(spot.size, 150) * 0.42
        if self.tapped in (COMPANION, *self.world.friends):
            return [Sprite("heart", spot.x + reach, spot.y - reach, 48, zoom=size)]
        corners = ((-1, -0.8), (1, -0.5), (0.6, 0.8))
        return [Sprite("sparkle", spot.x + dx * reach, spot.y + dy * reach, 44, zoom=size) for dx, dy in corners]

    def _buttons(self) -> list[Item]:
        items: list[Item] = [Sprite("button_go", DONE.x, DONE.y, DONE.size)]
        for place, way in zip(self.world.places, self._ways(), strict=False):
            colour = "#ffd45e" if place is self.place else "#fff8e6"
            items += [Panel(way.x, way.y, way.size, way.size, colour), Sprite(place.landmark.art, way.x, way.y, 66)]
        return items


def at_night(world: World) -> Still:
    """The garden, once everybody has gone indoors to sleep."""
    things = [each for each in world.things_in(GARDEN) if each.kind == "thing" and each.art != "sun"]
    garden = PlacePicture(World(built=frozenset(things)), GARDEN).draw(0, Style())
    return Still((*garden, Sprite("sleep", 640, 105, 80)))


def crate(potions: int, y: float = CRATE_Y) -> list[Item]:
    """It holds just the price of one thing."""
    pitch = _CRATE_WIDTH / _IN_A_ROW - 3
    items: list[Item] = [Sprite("crate", MIDDLE, y, _CRATE_WIDTH)]
    for n in range(PRICE):
        row, column = divmod(n, _IN_A_ROW)
        art = potion_art(n) if n < potions else "potion_empty"
        items.append(Sprite(art, MIDDLE + (column - (_IN_A_ROW - 1) / 2) * pitch, y + (row - 1) * 57, 50))
    return items


def card_targets(names: Sequence[str], y: float) -> tuple[Target, ...]:
    size = 224 if len(names) > 3 else 270
    return tuple(
        Target(name, MIDDLE + (n - (len(names) - 1) / 2) * (size + 22), y, size, (str(n + 1),), True)
        for n, name in enumerate(names)
    )


def card(target: Target, chosen: bool = False) -> Panel:
    return Panel(target.x, target.y, target.size, target.size, "#ffd45e" if chosen else "#fff8e6")


def thing_on_card(thing: Thing, target: Target) -> list[Item]:
    size = target.size * 0.8
    if thing.kind == "thing":
        return [Sprite(thing.art, target.x, target.y, size)]
    crowned = thing.kind == "crown"
    return creature(thing.art, target.x, target.y + 12 * crowned, size, crowned=crowned)
