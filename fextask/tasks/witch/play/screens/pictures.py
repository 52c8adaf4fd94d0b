"""The still pictures of Clumsy Witch. Each holds just what is visible, so a simulated child may read it."""

import math
from dataclasses import dataclass
from random import Random

from fextask.play.scene import CREAM, MIDDLE, Item, Label, Panel, Sprite, Style, Target
from fextask.play.screens import pointing_hand, potion_art
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.board import INGREDIENTS, Board, Cauldron, deal_board
from fextask.tasks.witch.play.rules.moves import RING, Direction, Figure, Placement, Roll, Search, Sign
from fextask.tasks.witch.play.screens import layout
from fextask.tasks.witch.play.screens.layout import CENTRE_Y, Point, Ring

DIE = 100
_PIECES = [(0.315, n / 7) for n in range(7)] + [(0.118, n / 3 + 0.12) for n in range(3)]  # radius and turn
_PAD_COLOURS = ("#b98b5e", "#f0a04b", "#cfd6e6", "#7d6b8f")


def piece_places(x: float, y: float, size: float) -> list[Point]:
    return [
        (x + size * r * math.sin(2 * math.pi * turn), y - size * r * math.cos(2 * math.pi * turn))
        for r, turn in _PIECES
    ]


def pieces(cauldron: Cauldron, x: float, y: float, size: float) -> list[Item]:
    places = piece_places(x, y, size)
    return [
        Sprite(f"ingredient_{INGREDIENTS[kind]}", *place, size * 0.198)
        for kind, place in zip(cauldron.pieces, places, strict=True)
    ]


def tiles(targets: tuple[Target, ...], opacity: float = 1) -> list[Item]:
    items: list[Item] = []
    for ingredient, tile in zip(INGREDIENTS, targets, strict=True):
        items.append(Sprite("tile", tile.x, tile.y, tile.size, opacity=opacity))
        items.append(Sprite(f"ingredient_{ingredient}", tile.x, tile.y, tile.size * 0.72, opacity=opacity))
    return items


def token(figure: Figure, place: Point, heading: float, scale: float) -> list[Item]:
    """A figure whose nose and arrowhead both point along `heading`. It leans that way but never stands on its head."""
    leftwards = math.cos(math.radians(heading)) < 0
    lean = ((heading + (180 if leftwards else 0) + 180) % 360 - 180) * 0.5
    return [
        Sprite(f"{figure}_pointer", *place, 148 * scale, angle=heading),
        Sprite(f"{figure}_token", *place, 80 * scale, angle=lean, mirror=leftwards),
    ]


def lit_squares(block: Block, start: Placement) -> tuple[tuple[int, int], ...]:
    """The counting aid. It reaches as far as any roll could, and both ways wherever a rule decides the direction."""
    if not block.aided:
        return ()
    forwards_only = start.figure is Figure.WITCH and block.dice.green == "out"
    ways = [start.facing] if forwards_only else list(Direction)
    furthest = max(block.pip_choices) if forwards_only else min(max(block.pip_choices), RING // 2)
    lit = {(start.square + way.step * steps) % RING: steps for way in ways for steps in range(1, furthest + 1)}
    return tuple(lit.items())


@dataclass(frozen=True, slots=True)
class Scoreboard:
    potions: tuple[int, ...]
    quick: bool
    on_turn: int | None = None
    out: frozenset[int] = frozenset()

    def draw(self) -> list[Item]:
        items: list[Item] = []
        for seat, count in enumerate(self.potions, 1):
            items += self._pad(seat, count) if self.quick else self._badge(seat, count)
        return items

    def _badge(self, seat: int, count: int) -> list[Item]:
        x = MIDDLE + (seat - (len(self.potions) + 1) / 2) * 210 - 66
        faint = 1 if self.on_turn in (None, seat) else 0.45
        items: list[Item] = [Sprite(f"player_{seat}", x, 32, 50, opacity=faint)]
        if seat == self.on_turn:
            items.append(Sprite("ring", x, 32, 62))
        return items + [
            Sprite(potion_art(n) if n < count else "potion_empty", x + 46 + n * 30, 32, 34) for n in range(4)
        ]

    def _pad(self, seat: int, count: int) -> list[Item]:
        pad = layout.pad_targets(seat, len(self.potions))
        faint = 0.3 if seat in self.out else 1
        inwards = 1 if seat % 2 else -1
        x, y = MIDDLE - inwards * 326, 104 if seat <= 2 else 724
        middle = ((pad[0].x + pad[-1].x) / 2, (pad[0].y + pad[-1].y) / 2)
        items: list[Item] = [Panel(*middle, 148, 354, _PAD_COLOURS[seat - 1], faint), *tiles(pad, faint)]
        items.append(Sprite(f"player_{seat}", x, y, 62, opacity=faint))
        shelf_y = y + (-20 if seat <= 2 else 22)
        return items + [
            Sprite(potion_art(n) if n < count else "potion_empty", x + inwards * (48 + n * 27), shelf_y, 32)
            for n in range(4)
        ]


@dataclass(frozen=True, slots=True)
class BoardPicture:
    board: Board | None = None  # None while the lids are on
    figures: tuple[Placement, ...] = ()
    roll: Roll | None = None
    cue: tuple[Sign, int] | None = None  # the orange die alone, and how many dice it is the first of
    cover: bool = False
    asking: bool = False  # a question mark on the cover tells the delay from the time to answer
    tiles: bool = False
    players: Scoreboard | None = None
    glowing: int | None = None  # cauldrons...
    chosen: int | None = None
    hinted: int | None = None
    hinted_tile: int | None = None
    flag: int | None = None
    marked_die: str | None = None
    lit: tuple[tuple[int, int], ...] = ()  # squares, each with its distance from the figure
    firefly: Target | None = None
    motion_ms: float = 0

    @property
    def ring(self) -> Ring:
        return layout.QUICK_RING if self.players and self.players.quick else layout.FULL_RING

    @property
    def dice_y(self) -> float:
        return 300 if self.tiles else CENTRE_Y

    def tile_targets(self, style: Style) -> tuple[Target, ...]:
        return layout.tile_targets(True, style.large)

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        tokens = [item for placed in self.figures for item in self.token(placed)]
        return self.with_tokens(tokens, style)

    def token(self, placed: Placement) -> list[Item]:
        x, y = self.ring.at(placed.square)
        heading = self.ring.heading(placed.square, placed.facing.step)
        if sum(other.square == placed.square for other in self.figures) == 1:
            return token(placed.figure, (x, y), heading, self.ring.scale)
        apart = (34 if placed.figure is Figure.WITCH else -34) / math.dist((x, y), (MIDDLE, CENTRE_Y))
        return token(
            placed.figure, (x + (x - MIDDLE) * apart, y + (y - CENTRE_Y) * apart), heading, self.ring.scale * 0.78
        )

    def with_tokens(self, tokens: list[Item], style: Style) -> list[Item]:
        """The picture with these figures. Pieces lie above them, so that an arrowhead never hides one."""
        ring = self.ring
        size = (146 if self.board else layout.cauldron_size(style.large)) * ring.scale
        items: list[Item] = [Sprite("square", *ring.at(n), 70 * ring.scale) for n in range(RING)]
        items += [Sprite(f"square_lit_{steps}", *ring.at(n), 88 * ring.scale) for n, steps in self.lit]
        if self.glowing is not None:
            items += [
                Sprite("glow", *ring.cauldron(self.glowing), 260),
                Sprite("ring", *ring.cauldron(self.glowing), 158),
            ]
        items += [
            Sprite("cauldron_open" if self.board else "cauldron_closed", *ring.cauldron(n), size) for n in range(RING)
        ]
        if self.chosen is not None:
            items.append(Sprite("ring", *ring.cauldron(self.chosen), 158 * ring.scale))
        if self.flag is not None:
            x, y = ring.cauldron(self.flag)
            items.append(Sprite("flag", x + 21, y - 14, 104))
        items += tokens
        for number, cauldron in enumerate(self.board or ()):
            items += pieces(cauldron, *ring.cauldron(number), size)
        items += self._dice()
        if fly := self.firefly:
            items += [Sprite("glow", fly.x, fly.y, 170), Sprite("firefly", fly.x, fly.y, fly.size)]
        if self.tiles:
            items += tiles(self.tile_targets(style))
        if self.players:
            items += self.players.draw()
        if self.hinted is not None:
            items.append(pointing_hand(*ring.cauldron(self.hinted)))
        if self.hinted_tile is not None:
            tile = self.tile_targets(style)[self.hinted_tile]
            items.append(pointing_hand(tile.x, tile.y + 14))
        return items

    def _die_x(self, place: int, dice: int) -> float:
        return MIDDLE + (place - (dice - 1) / 2) * (DIE + 10) * self.ring.scale

    def _dice(self) -> list[Item]:
        scale = self.ring.scale
        if self.cover:
            question = [Label("?", MIDDLE, self.dice_y, 100, 110, 88, CREAM)] if self.asking else []
            return [Sprite("cover", MIDDLE, self.dice_y, 480 * scale), *question]
        if self.cue:
            sign, dice = self.cue
            return [Sprite(f"die_orange_{sign}", self._die_x(0, dice), self.dice_y, DIE * scale)]
        if not self.roll:
            return []
        # In the order in which they are needed: who, which way, how far, which side.
        faces = {"orange": self.roll.sign, "green": self.roll.arrow, "purple": self.roll.pips, "blue": self.roll.look}
        shown = [(colour, face) for colour, face in faces.items() if face]
        items: list[Item] = []
        for n, (colour, face) in enumerate(shown):
            x = self._die_x(n, len(shown))
            if self.marked_die == colour:
                items.insert(0, Sprite("glow", x, self.dice_y, 230 * scale))
                items.append(Sprite("hand", x, self.dice_y + 84 * scale, 64))
            items.append(Sprite(f"die_{colour}_{face}", x, self.dice_y, DIE * scale))
        return items


@dataclass(frozen=True, slots=True)
class SearchPicture:
    """One cauldron, opened and enlarged, above the tiles."""

    cauldron: Cauldron
    seeker: Figure | None = None  # shown in baselines and lessons; in a trial the child must remember who moved
    solved: Search | None = None
    chosen: int | None = None
    hinted: int | None = None
    motion_ms: float = 0

    def tile_targets(self, style: Style) -> tuple[Target, ...]:
        return layout.tile_targets(False, style.large)

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        pot = (MIDDLE, 280, 420)
        targets = self.tile_targets(style)
        items: list[Item] = [Sprite("cauldron_open", *pot), *pieces(self.cauldron, *pot), *tiles(targets)]
        if self.seeker:
            items += [Sprite(self.seeker.value, 170, 310, 260), Sprite(f"seek_{self.seeker.search}", 850, 280, 130)]
        if self.solved:
            answer = self.cauldron.find(self.solved)
            twins = [
                place for kind, place in zip(self.cauldron.pieces, piece_places(*pot), strict=True) if kind == answer
            ]
            items += [Sprite("ring", *place, 112) for place in twins]
            items += answer_marks(targets, answer, self.chosen)
        if self.hinted is not None:
            items.append(pointing_hand(targets[self.hinted].x, targets[self.hinted].y + 14))
        return items


def answer_marks(targets: tuple[Target, ...], answer: int, chosen: int | None) -> list[Item]:
    """A solid ring round the right tile, and a dashed one round a wrong choice."""
    marks = {chosen: "ring_dashed", answer: "ring"}
    return [
        Sprite(art, targets[n].x, targets[n].y, targets[n].size * 1.25) for n, art in marks.items() if n is not None
    ]


def busiest_picture() -> BoardPicture:
    return BoardPicture(deal_board(Random(0)), tiles=True, cover=True)
