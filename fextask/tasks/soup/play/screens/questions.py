"""The questions that have a screen to themselves: trust, being sure, and what a witch believes and will do."""

from dataclasses import dataclass

from fextask.play.scene import MIDDLE, Item, Panel, Sprite, Style, Target
from fextask.tasks.soup.play.rules.turns import COLOURS
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens.pictures import Cast

_CHOICES = {  # each one's name and its art
    "trust": {str(n): f"button_trust_{n}" for n in (1, 2, 3)},
    "sure": {str(n): f"button_sure_{n}" for n in (1, 2, 3)},
    "belief": {colour.value: f"mushroom_{colour}" for colour in COLOURS},
    "prediction": {name: f"button_{name}" for name in ("call", "believe")},
}
KINDS = tuple(_CHOICES)
_ROW_Y = 610


@dataclass(frozen=True)
class QuestionPicture:
    """Somebody above, and the answers in a row below."""

    kind: str
    cast: Cast
    view: View  # of whoever is asked
    about: int
    ready: bool = True
    motion_ms: float = 0

    def targets(self) -> tuple[Target, ...]:
        names = list(_CHOICES[self.kind])
        pitch, size = (170, 150) if len(names) > 3 else (220, 170)
        return tuple(
            Target(
                name, MIDDLE + (n - (len(names) - 1) / 2) * pitch, _ROW_Y, size, (str(n + 1),), self.kind == "belief"
            )
            for n, name in enumerate(names)
        )

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        assert self.view.seat
        who = self.view.seat if self.kind == "sure" else self.about
        items = [Sprite("glow", MIDDLE, 290, 460), *self.cast.face(who, MIDDLE, 290, 330)]
        if self.kind in ("belief", "prediction"):
            items += [*self._the_throw(), *self._thought()]
        if self.cast.players > 1:
            items += self.cast.face(self.view.seat, 100, 590, 130)
        faint = 1 if self.ready else 0.45
        for each in self.targets():
            if each.square:
                items.append(Panel(each.x, each.y, each.size, each.size, opacity=faint))
            size = each.size * (0.75 if each.square else 1)
            items.append(Sprite(_CHOICES[self.kind][each.name], each.x, each.y, size, opacity=faint))
        return items

    def _the_throw(self) -> list[Item]:
        """Just what the witch has seen: the die, and a mushroom face down."""
        return [
            Sprite(f"die_soup_{self.view.turns[-1].rolled}", 90, 230, 90),
            Sprite("spoon", 242, 276, 150),
            Sprite("mushroom_hidden", 197, 242, 84),
        ]

    def _thought(self) -> list[Item]:
        inside = "mushroom_hidden" if self.kind == "belief" else "question_mark"
        return [Sprite("thought", 800, 220, 240), Sprite(inside, 818, 192, 96)]
