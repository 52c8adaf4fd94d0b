"""The end of a game: the secrets are out, and the soups are counted."""

import math
from dataclasses import dataclass

from fextask.play.scene import MIDDLE, Item, Label, Panel, Sprite, Style
from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, Game, scores, winners
from fextask.tasks.soup.play.screens.pictures import PARTNER, Cast

LEAD_MS, EACH_MS = 1500, 320


@dataclass(frozen=True)
class Counting:
    game: Game
    cast: Cast
    finished: bool = False

    def _contents(self, colour: Colour) -> list[tuple[str, bool]]:
        """What comes out of a cauldron, the good things first."""
        game, pot = self.game, self.game.pots[colour.slot]
        good = [f"mushroom_{colour}"] * pot[colour.slot]
        if game.finisher and game.deal.owners[game.finisher - 1] is colour:
            good.append("potion_1")
        bad = [f"mushroom_{other}" for other in COLOURS if other is not colour for _ in range(pot[other.slot])]
        if game.salt is colour:
            bad.append("salt")
        return [(art, True) for art in good] + [(art, False) for art in bad]

    @property
    def motion_ms(self) -> float:
        return 0 if self.finished else LEAD_MS + EACH_MS * (sum(len(self._contents(colour)) + 1 for colour in COLOURS))

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        remaining = float("inf") if self.finished else (at_ms - LEAD_MS) / EACH_MS
        items: list[Item] = []
        for colour in COLOURS:
            contents = self._contents(colour)
            items += self._column(colour, contents, remaining)
            remaining -= len(contents) + 1
        return items

    def _column(self, colour: Colour, contents: list[tuple[str, bool]], shown: float) -> list[Item]:
        x, owners = MIDDLE + (colour.slot - 1.5) * 222, self.game.deal.owners
        seat = owners.index(colour) + 1 if colour in owners else None
        items: list[Item] = [Panel(x, 490, 208, 250, opacity=1 if seat else 0.45), Sprite(f"pot_{colour}", x, 304, 120)]
        across = min(max(math.ceil(math.sqrt(len(contents))), 3), 5)  # a square, of three to five
        pitch = 192 / across
        for n, (art, good) in enumerate(contents):
            if n < shown:
                at = (x + (n % across - (across - 1) / 2) * pitch, 386 + (n // across + 0.5) * pitch * 1.04)
                items.append(Sprite(art, *at, pitch * 0.8))
                items.append(
                    Sprite(
                        "tick" if good else "stink",
                        at[0] + pitch * 0.28,
                        at[1] + pitch * 0.26,
                        pitch * (0.36 if good else 0.5),
                    )
                )
        if seat is None:
            return items
        is_partners = seat == 1 and self.cast.for_partner
        items += [Sprite(PARTNER, x, 186, 106)] if is_partners else self.cast.face(seat, x, 176, 132)
        if shown > len(contents):
            points = scores(self.game)[seat - 1]
            items += [
                Sprite("point", x + (n - (points - 1) / 2) * min(36, 170 / points), 646, 36) for n in range(points)
            ]
            items.append(Label(str(points), x, 700, 80, 56, size=44))
        if self.finished and seat in winners(self.game):
            items.append(Sprite("crown", x + 62, 112, 76, angle=22))
        return items
