"""The ways in which a move goes wrong, and where each one leads."""

from collections.abc import Collection
from dataclasses import replace
from enum import StrEnum

from fextask.tasks.witch.play.rules.moves import Move, Placement, Roll, Search, move, mover
from fextask.tasks.witch.play.rules.puzzle import Puzzle


class Slip(StrEnum):
    WRONG_FIGURE = "wrong_figure"
    OTHER_RULES = "other_rules"
    DIRECTION = "direction"
    SIDE = "side"
    COUNT = "count"
    SEARCH_RULE = "search_rule"
    LAST_DICE = "last_dice"
    GUESS = "guess"


def slipped(figures: Collection[Placement], roll: Roll, slips: Collection[Slip], miscount: int = 0) -> Move:
    """The move made with these slips, and with `miscount` steps too many."""
    start = mover(figures, roll)
    if Slip.WRONG_FIGURE in slips:
        start = next((placed for placed in figures if placed != start), start)
    roll = replace(roll, pips=roll.pips + miscount)
    if Slip.DIRECTION in slips:
        roll = replace(roll, arrow=roll.arrow.opposite) if roll.arrow else replace(roll, pips=-roll.pips)
    made = move(start, roll, start.figure.other if Slip.OTHER_RULES in slips else None)
    if Slip.SIDE in slips:
        made = replace(made, cauldron=made.end.behind if made.cauldron == made.end.in_front else made.end.in_front)
    if Slip.SEARCH_RULE in slips:
        made = replace(made, search=Search.TWIN if made.search is Search.MISSING else Search.MISSING)
    return made


def leads_to(puzzle: Puzzle, slip: Slip, cauldron: int | None, ingredient: int | None) -> bool:
    """Whether this slip alone gives an answer: its cauldron if one was chosen, or else its ingredient."""
    if puzzle.roll is None:
        return False
    made = [slipped(puzzle.figures, puzzle.roll, {slip}, steps) for steps in ((-1, 1) if slip is Slip.COUNT else (0,))]
    if cauldron is not None:
        return any(each.cauldron == cauldron for each in made)
    return any(puzzle.board[each.cauldron].find(each.search) == ingredient for each in made)


def likeliest_slip(puzzle: Puzzle, cauldron: int | None, ingredient: int | None) -> Slip | None:
    """One slip that explains a wrong answer, for feedback. Several may fit, so this is no measure."""
    side = [Slip.SIDE] if puzzle.roll and puzzle.roll.look else []
    candidates = [Slip.SEARCH_RULE, Slip.WRONG_FIGURE, Slip.OTHER_RULES, Slip.DIRECTION, *side, Slip.COUNT]
    return next((slip for slip in candidates if leads_to(puzzle, slip, cauldron, ingredient)), None)
