"""The moving pictures of Clumsy Witch: a move acted out, and a potion won."""

import math
from dataclasses import dataclass, replace

from fextask.play.scene import MIDDLE, Cue, Item, Picture, Sprite, Style, eased
from fextask.play.screens import potion_art
from fextask.tasks.witch.play.rules.moves import RING, Move
from fextask.tasks.witch.play.screens import layout
from fextask.tasks.witch.play.screens.pictures import BoardPicture, answer_marks, token


@dataclass(frozen=True)
class ActedMove:
    """The figure turns if it must, hops from square to square leaving a dot for each pip, and finds its cauldron."""

    before: BoardPicture
    move: Move
    step_ms: float
    lead_ms: float = 300
    chosen: int | None = None  # a cauldron
    answer_tile: int | None = None
    chosen_tile: int | None = None
    wrong_square: int | None = None  # where the child had placed the figure

    @property
    def _walk_starts_ms(self) -> float:
        return self.lead_ms + (1.5 * self.step_ms if self.move.start.facing is not self.move.end.facing else 0)

    @property
    def _walk_ends_ms(self) -> float:
        return self._walk_starts_ms + self.move.steps * self.step_ms

    @property
    def motion_ms(self) -> float:
        return self._walk_ends_ms + 2.5 * self.step_ms

    @property
    def cues(self) -> tuple[Cue, ...]:
        """A sound for each landing."""
        return tuple(Cue("hop", self._walk_starts_ms + (n + 0.6) * self.step_ms) for n in range(self.move.steps))

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        move, ring = self.move, self.before.ring
        arrived = at_ms >= self._walk_ends_ms + 0.5 * self.step_ms
        walked = sum(
            eased(at_ms, self._walk_starts_ms + n * self.step_ms, self.step_ms * 0.8, style) for n in range(move.steps)
        )
        square = move.start.square + move.travel.step * walked
        turned = eased(at_ms, self.lead_ms, 1.5 * self.step_ms, style)
        headings = [ring.heading(square, placed.facing.step) for placed in (move.start, move.end)]
        heading = headings[0] + turned * ((headings[1] - headings[0]) % 360)
        x, y = ring.at(square)

        standing = move.end if arrived else move.start
        others = [placed for placed in self.before.figures if placed != move.start]
        board = replace(self.before, figures=(*others, standing), glowing=move.cauldron if arrived else None)
        visited = [(move.start.square + move.travel.step * n) % RING for n in range(1, int(walked) + 1)]
        tokens: list[Item] = [Sprite("step_dot", *ring.at(each), 34 * ring.scale) for each in visited]
        tokens += [item for placed in others for item in board.token(placed)]
        if arrived or at_ms <= self.lead_ms:
            tokens += board.token(standing)
        else:
            tokens += token(move.start.figure, (x, y - 22 * math.sin(math.pi * (walked % 1))), heading, ring.scale)
        if self.chosen is not None and not (arrived and self.chosen == move.cauldron):
            tokens.insert(0, Sprite("ring_dashed", *ring.cauldron(self.chosen), 158 * ring.scale))
        if self.wrong_square is not None:
            tokens.insert(0, Sprite("ring_dashed", *ring.at(self.wrong_square), 96))
        items = board.with_tokens(tokens, style)
        if arrived and self.answer_tile is not None:
            players = board.players
            if players and players.quick:
                for seat in range(1, len(players.potions) + 1):
                    items += answer_marks(layout.pad_targets(seat, len(players.potions)), self.answer_tile, None)
            else:
                items += answer_marks(board.tile_targets(style), self.answer_tile, self.chosen_tile)
        return items


@dataclass(frozen=True)
class PotionWon:
    behind: Picture
    number: int
    motion_ms: float
    y: float = layout.CENTRE_Y
    winner: int | None = None
    sparkles: bool = True  # only for a right answer

    def draw(self, at_ms: float, style: Style) -> list[Item]:
        grown = 1 if style.calm else eased(at_ms, 0, self.motion_ms * 0.4, style)
        spread = 1 if style.calm else eased(at_ms, 0, self.motion_ms * 0.9, style)
        items = self.behind.draw(self.behind.motion_ms, style)
        items.append(Sprite("glow", MIDDLE, self.y, 380, zoom=grown))
        for n in range(7 if self.sparkles else 0):
            turn = 2 * math.pi * n / 7
            place = (MIDDLE + 140 * spread * math.sin(turn), self.y - 125 * spread * math.cos(turn))
            items.append(Sprite("sparkle", *place, 44, zoom=grown))
        items.append(Sprite(potion_art(self.number), MIDDLE, self.y, 190, zoom=grown))
        if self.winner:
            items.append(Sprite(f"player_{self.winner}", MIDDLE + 96, self.y + 62, 96, zoom=grown))
        return items
