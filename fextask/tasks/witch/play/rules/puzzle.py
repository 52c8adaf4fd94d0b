"""All that one trial puts before a player, and its answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fextask.tasks.witch.play.rules import moves
from fextask.tasks.witch.play.rules.board import Board, board_text
from fextask.tasks.witch.play.rules.moves import Figure, Move, Placement, Roll, Search


@dataclass(frozen=True)
class Puzzle:
    board: Board
    figures: tuple[Placement, ...]
    roll: Roll | None  # a baseline has no dice...
    marked: int | None = None  # ...and marks a cauldron instead
    flag: int | None = None  # a cauldron: the witch's answer that is to be checked, or the goal of placing
    starts: tuple[int, ...] = ()  # the squares on which the figure may be placed

    @cached_property
    def move(self) -> Move | None:
        return moves.move(moves.mover(self.figures, self.roll), self.roll) if self.roll else None

    @property
    def figure(self) -> Figure:
        return (self.move.start if self.move else self.figures[0]).figure

    @property
    def search(self) -> Search:
        return self.figure.search

    @property
    def cauldron(self) -> int:
        cauldron = self.move.cauldron if self.move else self.marked
        assert cauldron is not None
        return cauldron

    @property
    def ingredient(self) -> int:
        return self.board[self.cauldron].find(self.search)

    @property
    def figures_after(self) -> tuple[Placement, ...]:
        return tuple(self.move.end if self.move and placed == self.move.start else placed for placed in self.figures)

    def facts(self) -> dict[str, Any]:
        """The stimulus by column name: enough to draw the trial again."""
        start = self.move.start if self.move else None
        other = next((placed for placed in self.figures if start and placed != start), None)
        return {
            "figure": self.figure,
            "start_square": start and start.square,
            "start_facing": start and start.facing,
            "other_square": other and other.square,
            "other_facing": other and other.facing,
            "pips": self.roll and self.roll.pips,
            "arrow": self.roll and self.roll.arrow,
            "look": self.roll and self.roll.look,
            "sign": self.roll and self.roll.sign,
            "target_cauldron": self.cauldron,
            "search": self.search,
            "target_ingredient": self.ingredient,
            "board": board_text(self.board),
            "flag_cauldron": self.flag,
            "offered_squares": " ".join(map(str, self.starts)) or None,
        }
