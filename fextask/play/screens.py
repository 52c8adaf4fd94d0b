"""The screens between trials that every task shares: greeting, breaks, rewards and the pause menu."""

import math
from dataclasses import dataclass

from fextask.play.controls import Request
from fextask.play.language import Language
from fextask.play.records import Lapse
from fextask.play.scene import MIDDLE, Item, Label, Panel, Scene, Sprite, Still, Style, Target, eased

POTION_KINDS = 8
GO = Target("go", 612, 620, 140, ("enter", "space"))
REPLAY = Target("replay", 412, 620, 120, ("r",))
HOME = Target("home", 412, 620, 140, ("h",), guarded=True)
_BUTTON_ART = {"go": "button_go", "replay": "button_replay", "home": "button_home"}


def potion_art(number: int) -> str:
    return f"potion_{number % POTION_KINDS + 1}"


def pointing_hand(x: float, y: float) -> Sprite:
    """A hand whose fingertip is at this point, reaching from the middle of the screen so that it stays on it."""
    from_above = y > 600
    return Sprite("hand", x, y + (-40 if from_above else 40), 84, angle=180 if from_above else 0)


def portrait(*arts: str) -> Still:
    """One or two characters, large."""
    return Still(tuple(Sprite(art, MIDDLE + (n - (len(arts) - 1) / 2) * 340, 320, 380) for n, art in enumerate(arts)))


def with_buttons(picture: Still, *buttons: Target, ready: bool = True) -> Still:
    """Buttons are pale while an instruction plays, since they do nothing until it ends."""
    shown = [
        Sprite(_BUTTON_ART[each.name], each.x, each.y, each.size, opacity=1 if ready else 0.45) for each in buttons
    ]
    return Still((*picture.items, *shown))


def keyboard_request(language: Language) -> Scene:
    """A press on the window is the one sure way to give it the keyboard."""
    notice = (Panel(MIDDLE, 400, 760, 150), Label(language.labels["wake"], MIDDLE, 400, 700, 120, size=30))
    return Scene("wake", with_buttons(Still(notice), GO), targets=(GO,))


def pause_menu(language: Language, can_spoil: bool, lapse: Lapse | None = None) -> Scene:
    """Spoiling and stopping have no plain key, since a child can reach this menu with Esc."""
    rows: list[tuple[str, str, str, tuple[str, ...], str]] = [
        ("go", "button_go", "carry_on", ("enter", "space"), "Enter"),
        (Request.REPEAT, "button_replay", "repeat", ("r",), "R"),
    ]
    if can_spoil:
        rows.append((Request.SPOIL, "button_spoil", "spoil", (), "Ctrl+X"))
    rows.append((Request.STOP, "button_home", "stop", (), "Ctrl+Q"))
    items: list[Item] = [
        Panel(MIDDLE, 384, 880, 420),
        Sprite("button_pause", MIDDLE, 174, 76),
        Label(language.labels["paused"], MIDDLE, 252, 800, 50, size=36),
    ]
    if lapse:
        items += [Panel(MIDDLE, 650, 880, 76), Label(language.labels[lapse], MIDDLE, 650, 840, 64, size=24)]
    targets = []
    for n, (name, art, label, keys, key_name) in enumerate(rows):
        x = MIDDLE + (n - (len(rows) - 1) / 2) * 208
        targets.append(Target(name, x, 370, 120, keys, guarded=not keys))
        items += [
            Sprite(art, x, 370, 120),
            Label(language.labels[label], x, 478, 190, 76),
            Label(key_name, x, 546, 120, 30, size=18, colour="#6f6280"),
        ]
    return Scene("pause", Still(tuple(items)), targets=tuple(targets))


@dataclass(frozen=True)
class Shelf:
    """Potions on planks. The newest arrive one by one, and all shrink to fit as the collection grows."""

    bottles: int
    new: int

    @property
    def motion_ms(self) -> float:
        return 1600

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        rows = max(1, math.ceil(math.sqrt(self.bottles / 4)))
        per_row = max(4, math.ceil(self.bottles / rows))
        pitch = min(150, 500 / rows)
        size = min(pitch * 0.8, 560 / per_row)
        top = 400 - pitch * (rows - 1) / 2
        items: list[Item] = [Sprite("witch_cheer", 200, 400, 340)]
        items += [Sprite("shelf", 680, top + row * pitch + size / 2 + 12, 620) for row in range(rows)]
        for n in range(self.bottles):
            x, y = 680 + (n % per_row - (per_row - 1) / 2) * 560 / per_row, top + n // per_row * pitch
            fresh = n - (self.bottles - self.new)
            grown = eased(at_ms, 1100 * fresh / self.new, 500, style) if fresh >= 0 else 1
            items.append(Sprite(potion_art(n), x, y, size, zoom=grown))
            if fresh >= 0:
                items.append(Sprite("sparkle", x + size * 0.36, y - size * 0.36, size * 0.34, zoom=grown))
        return items


def podium(potions: list[int], winners: tuple[int, ...]) -> Still:
    """Every player's animal and potions, with a crown on each winner."""
    items: list[Item] = []
    for seat, count in enumerate(potions, 1):
        x = MIDDLE + (seat - (len(potions) + 1) / 2) * 230
        items.append(Sprite(f"player_{seat}", x, 340, 190))
        if seat in winners:
            items.append(Sprite("crown", x, 200, 120))
        items += [Sprite(potion_art(n), x + (n % 2 - 0.5) * 84, 490 + n // 2 * 90, 80) for n in range(count)]
    return Still(tuple(items))
