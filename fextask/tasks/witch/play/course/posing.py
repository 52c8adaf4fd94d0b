"""Turn a plain trial into one of checking the witch's answer, or of placing the figure."""

from collections.abc import Iterator
from dataclasses import replace
from random import Random

from fextask.play.protocol.chance import shuffled
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.moves import RING
from fextask.tasks.witch.play.rules.puzzle import Puzzle
from fextask.tasks.witch.play.rules.slips import Slip, slipped

_RIGHT_OR_WRONG = (True, True, False, False)


def posed(block: Block, puzzles: Iterator[Puzzle], rng: Random) -> Iterator[Puzzle]:
    if block.activity == "place":
        return (_to_place(puzzle, rng) for puzzle in puzzles)
    return _to_check(puzzles, rng) if block.activity == "check" else puzzles


def _to_check(puzzles: Iterator[Puzzle], rng: Random) -> Iterator[Puzzle]:
    """The witch is right in two of every four trials. Otherwise she has made one of the slips that children make."""
    while True:
        for right in shuffled(_RIGHT_OR_WRONG, rng):
            puzzle = next(puzzles)
            yield replace(puzzle, flag=puzzle.cauldron if right else rng.choice(_missed_by_a_slip(puzzle)))


def _to_place(puzzle: Puzzle, rng: Random) -> Puzzle:
    """Beside the right stone there are two from which one slip would lead to the flag."""
    assert puzzle.move
    start = puzzle.move.start
    wrong = [(start.square + puzzle.cauldron - missed) % RING for missed in rng.sample(_missed_by_a_slip(puzzle), 2)]
    return replace(puzzle, figures=(start,), flag=puzzle.cauldron, starts=tuple(sorted([start.square, *wrong])))


def _missed_by_a_slip(puzzle: Puzzle) -> list[int]:
    """The wrong cauldrons that one slip leads to. Miscounting always gives two."""
    roll, figures = puzzle.roll, puzzle.figures
    assert roll
    moves = [slipped(figures, roll, (), miscount) for miscount in (-1, 1)]
    moves += [slipped(figures, roll, {slip}) for slip in (Slip.DIRECTION, Slip.WRONG_FIGURE)]
    return sorted({each.cauldron for each in moves} - {puzzle.cauldron})
