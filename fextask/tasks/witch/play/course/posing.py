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
    """The right stone, one from which the wrong direction leads to the flag, and a neighbour of either.

    The neighbour is the right stone's two times in three, so that their pattern does not give the answer away.
    """
    assert puzzle.move and puzzle.roll
    start = puzzle.move.start
    astray = puzzle.cauldron - slipped((start,), puzzle.roll, {Slip.DIRECTION}).cauldron
    other = start.square + (astray % RING or rng.choice((-4, 4)))  # with five pips, both directions get there
    neighbour = rng.choice((start.square, start.square, other)) + rng.choice((-1, 1))
    starts = sorted(square % RING for square in (start.square, other, neighbour))
    return replace(puzzle, figures=(start,), flag=puzzle.cauldron, starts=tuple(starts))


def _missed_by_a_slip(puzzle: Puzzle) -> list[int]:
    """The wrong cauldrons that one slip leads to."""
    roll, figures = puzzle.roll, puzzle.figures
    assert roll
    moves = [slipped(figures, roll, (), miscount) for miscount in (-1, 1)]
    moves += [slipped(figures, roll, {slip}) for slip in (Slip.DIRECTION, Slip.WRONG_FIGURE)]
    return sorted({each.cauldron for each in moves} - {puzzle.cauldron})
