"""The table as one seat, or an onlooker, sees it. A picture is drawn from a View and so cannot show a secret."""

import math
from dataclasses import dataclass, replace

from fextask.play.scene import MIDDLE, Item, Panel, Sprite, Style, Target, eased
from fextask.tasks.soup.play.rules.turns import COLOURS, Colour, held
from fextask.tasks.soup.play.rules.view import View

Point = tuple[float, float]
POT_Y, SPOON_Y, HAND_Y, FACE_Y = 468, 362, 676, 156
CALL = Target("call", 100, 460, 144, ("1", "h"))
BELIEVE = Target("believe", 924, 460, 144, ("2", "b"))
ROLL = Target("roll", 100, 460, 144, ("1",))
SWAP = Target("swap", 924, 460, 144, ("2",))
CARD = (148, HAND_Y)
PARTNER = "player_4"
FADED = 0.2
_CALL_KEYS = "qpzm"


@dataclass(frozen=True)
class Cast:
    players: int
    looks: tuple[int, ...]  # the computer witches'
    tells: tuple[str, ...]
    for_partner: bool = False  # the child's cauldron is the partner's

    @property
    def seats(self) -> range:
        return range(1, self.players + len(self.looks) + 1)

    def face(self, seat: int, x: float, y: float, size: float, pose: str = "calm") -> list[Item]:
        if seat <= self.players:
            return [Sprite(f"player_{seat}", x, y + size * 0.08, size * 0.8)]
        art = f"soup_witch_{self.looks[seat - self.players - 1]}_{pose}"
        return [Sprite(art, x, y, size), Sprite("badge_computer", x - size * 0.46, y + size * 0.36, size * 0.26)]

    def place(self, seat: int) -> Point:
        """A lone player sits at the bottom. Everyone else is in a row at the top."""
        row = [each for each in self.seats if each > 1 or self.players > 1]
        if seat not in row:
            return 884, HAND_Y - 10
        return MIDDLE + (row.index(seat) - (len(row) - 1) / 2) * (236 if len(row) == 4 else 290), FACE_Y

    def target(self, seat: int, name: str) -> Target:
        key = _CALL_KEYS[seat - 1] if name == "call" else str(seat)
        return Target(name, *self.place(seat), 170, (key,), seat=seat if name == "call" else None)


def pot_x(colour: Colour) -> float:
    return MIDDLE + (colour.slot - 1.5) * 160


def pot_targets() -> tuple[Target, ...]:
    return tuple(Target(colour.value, pot_x(colour), POT_Y, 150, (str(colour.slot + 1),), True) for colour in COLOURS)


def hand_targets(view: View) -> tuple[Target, ...]:
    return tuple(
        Target(colour.value, pot_x(colour), HAND_Y, 144, (str(colour.slot + 1),), True) for colour in held(view.hand)
    )


def _row(count: int, x: float, y: float, size: float, width: float) -> list[Item]:
    """Face-down mushrooms, overlapping if they must."""
    pitch = min(size, width / max(count, 1))
    return [Sprite("mushroom_hidden", x + (n - (count - 1) / 2) * pitch, y, size) for n in range(count)]


def _pile(colour: Colour, count: int) -> list[Item]:
    across = min(max(math.ceil(math.sqrt(count)), 1), 3)  # a square, of one to three
    down = math.ceil(count / across)
    size = {1: 92, 2: 64, 3: 44}[across]
    places = [((n % across - (across - 1) / 2) * size, (n // across - (down - 1) / 2) * size) for n in range(count)]
    return [Sprite(f"mushroom_{colour}", pot_x(colour) + dx, HAND_Y + dy, size) for dx, dy in places]


@dataclass(frozen=True, slots=True)
class TablePicture:
    view: View
    cast: Cast
    rolled: Colour | None = None
    spoon: bool = False
    lit: int | None = None  # the seat whose moment it is
    pose: str = "calm"  # of that seat
    asking: str | None = None  # hand or pots: what can be pressed now
    marks: tuple[Item, ...] = ()
    motion_ms: float = 0

    @property
    def is_judging(self) -> bool:
        """Whether somebody else's throw is under way. Then only what bears on it stands out."""
        return self.rolled is not None and self.lit not in (None, self.view.seat) and self.pose != "call"

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        view, cast = self.view, self.cast
        items: list[Item] = [Sprite("glow", *cast.place(self.lit), 250)] if self.lit else []
        if self.rolled:
            items.append(Sprite("glow", pot_x(self.rolled), POT_Y, 240))
        for seat in cast.seats:
            x, y = cast.place(seat)
            player = cast.face(seat, x, y, 170 if y == FACE_Y else 130, self.pose if seat == self.lit else "calm")
            if y == FACE_Y:
                player += _row(view.hand_sizes[seat - 1], x, 262, 28, 190)
            may_call = view.seat is None and seat <= cast.players  # in a race to call, a face is a button
            items += player if seat == self.lit or may_call else self._aside(player)
        for colour in COLOURS:
            if self.asking == "pots":
                items.append(Panel(pot_x(colour), POT_Y + 12, 152, 180))
            pot: list[Item] = [Sprite(f"pot_{colour}", pot_x(colour), POT_Y, 140)]
            items += pot if colour is self.rolled else self._aside(pot)
            items += self._aside(_row(view.pot_sizes[colour.slot], pot_x(colour), 552, 22, 130))
        if view.colour:
            items += [*self._card(view.colour), *self._aside(self._hand())]
        if self.rolled:
            items.append(Sprite(f"die_soup_{self.rolled}", pot_x(self.rolled) - 82, SPOON_Y - 22, 72))
            items += spoon((pot_x(self.rolled), SPOON_Y), "hidden") if self.spoon else []
        return [*items, *self.marks]

    def _aside(self, items: list[Item]) -> list[Item]:
        if not self.is_judging:
            return items
        return [replace(each, opacity=each.opacity * FADED) for each in items if isinstance(each, Sprite | Panel)]

    def _card(self, own: Colour) -> list[Item]:
        items: list[Item] = [Sprite(f"card_{own}", *CARD, 124)]
        if self.cast.for_partner:
            items.append(Sprite(PARTNER, CARD[0], CARD[1] - 98, 72))
        if self.cast.players > 1 and self.view.seat:
            items += self.cast.face(self.view.seat, 884, HAND_Y - 10, 130)
        return items

    def _hand(self) -> list[Item]:
        colours = held(self.view.hand)
        items: list[Item] = [Sprite("glow", pot_x(colour), HAND_Y, 220) for colour in colours if self.asking == "hand"]
        for colour in colours:
            items += [Panel(pot_x(colour), HAND_Y, 144, 144, opacity=1 if self.asking == "hand" else 0.45)]
            items += _pile(colour, self.view.hand[colour.slot])
        return items


def spoon(at: Point, mushroom: str | None, angle: float = 0) -> list[Item]:
    x, y = at
    carried: list[Item] = [Sprite(f"mushroom_{mushroom}", x, y - 28, 70, angle)] if mushroom else []
    return [Sprite("spoon", x + 54, y, 180, angle), *carried]


def between(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


@dataclass(frozen=True)
class Throw:
    """The spoon travels to its cauldron. It takes as long with a tell as without, and the tell ends before it does."""

    calm: TablePicture
    telling: TablePicture | None
    motion_ms: float
    mushroom: str = "hidden"

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        table = self.calm
        assert table.lit and table.rolled
        share = at_ms / self.motion_ms
        shown = self.telling if self.telling and 0.08 < share < 0.92 else table
        x, y = table.cast.place(table.lit)
        at = between((x, 330 if y == FACE_Y else 600), (pot_x(table.rolled), SPOON_Y), eased(share, 0.35, 0.55, style))
        waver = 6 * math.sin(share * 18) if shown.pose == "hesitation" and not style.calm else 0
        return [*shown.draw(0, style), *spoon(at, self.mushroom, waver)]


@dataclass(frozen=True)
class Flight:
    """Mushrooms on their way: into a cauldron, back to a hand, or from one player to another."""

    table: TablePicture
    legs: tuple[tuple[str, Point, Point], ...]  # what each looks like, from where, to where
    motion_ms: float
    lead_ms: float = 0
    splash: bool = False

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        share = eased(at_ms, self.lead_ms, (self.motion_ms - self.lead_ms) * 0.8, style)
        items = self.table.draw(0, style)
        for mushroom, start, end in self.legs:
            if share < 1:
                items.append(Sprite(f"mushroom_{mushroom}", *between(start, end, share), 84, zoom=1 - 0.4 * share))
            elif self.splash:
                items.append(Sprite("splash", end[0], end[1] - 30, 100))
        return items


def buttons(*targets: Target) -> tuple[Item, ...]:
    return tuple(Sprite(f"button_{target.name}", target.x, target.y, target.size) for target in targets)
