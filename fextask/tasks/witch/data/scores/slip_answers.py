"""The answers that slips lead to, for many trials at once. They are looked up from what the game's own rules give."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from itertools import compress, product
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fextask.stats.grouped import Mask
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import PIPS, RING, Direction, Figure, Look, Placement, Roll, Search
from fextask.tasks.witch.play.rules.slips import Slip, slipped

Small = NDArray[np.int8]
_DIRECTIONS = {1: Direction.CW, -1: Direction.CCW}
_LOOKS = {1: Look.FACE, -1: Look.HAT}
_MOST_STEPS = max(PIPS) + 1  # with a miscount
# The other slips change who moves, or how far.
_SLIPS_OF_RULES = (Slip.OTHER_RULES, Slip.DIRECTION, Slip.SIDE, Slip.SEARCH_RULE)


@dataclass(frozen=True)
class Moves:
    """Each trial's figures, dice and answer. Clockwise and the face are 1, their opposites -1, and absence is 0."""

    fex: Mask
    square: Small
    facing: Small
    other_square: Small
    other_facing: Small
    pips: Small
    arrow: Small
    look: Small
    last_fex: Mask  # "last" is the trial just before if it had the same dice, and otherwise this one
    last_pips: Small
    last_arrow: Small
    last_look: Small
    chosen: Small
    found: Small  # 1 for the twin, -1 for the missing ingredient, and 0 for neither or no search

    @classmethod
    def of(cls, trials: Trials) -> "Moves":
        def whole(column: str) -> Small:
            return np.nan_to_num(trials.number(column)).astype(np.int8)

        def signed(column: str, plus: str = "cw", minus: str = "ccw") -> Small:
            return trials.equals(column, plus).astype(np.int8) - trials.equals(column, minus).astype(np.int8)

        dice = [trials.given(die) for die in ("pips", "arrow", "look", "sign")]
        alike = trials.follows & np.all([die == np.roll(die, 1) for die in dice], axis=0)
        row = np.arange(len(alike))
        last = np.where(alike, row - 1, row)
        fex, pips = trials.equals("figure", "fex"), whole("pips")
        arrow, look = signed("arrow"), signed("look", "face", "hat")
        return cls(
            fex=fex,
            square=whole("start_square"),
            facing=signed("start_facing"),
            other_square=whole("other_square"),
            other_facing=signed("other_facing"),
            pips=pips,
            arrow=arrow,
            look=look,
            last_fex=fex[last],
            last_pips=pips[last],
            last_arrow=arrow[last],
            last_look=look[last],
            chosen=whole("chosen_cauldron"),
            found=signed("found", "twin", "missing"),
        )

    def at(self, rows: NDArray[np.intp]) -> "Moves":
        return Moves(**{name: column[rows] for name, column in vars(self).items()})

    @property
    def both_figures(self) -> Mask:
        return np.asarray(self.other_facing != 0)


def answers(moves: Moves, slips: Mapping[Slip, Any], miscount: Any = 0) -> tuple[Small, Mask]:
    """The cauldron reached, and whether the twin is sought there.

    Each slip maps to whether it is made. These and `miscount`, the steps too many, broadcast against the trials.
    """
    made = {slip: np.asarray(slips.get(slip, False), bool) for slip in Slip}
    stale = made[Slip.LAST_DICE]
    pips = np.where(stale, moves.last_pips, moves.pips) + np.asarray(miscount, np.int8)
    arrow = np.where(stale, moves.last_arrow, moves.arrow)
    look = np.where(stale, moves.last_look, moves.look)

    other_is_called = stale & (moves.last_fex != moves.fex)
    other_moves = moves.both_figures & (made[Slip.WRONG_FIGURE] ^ other_is_called)
    fex = moves.fex ^ other_moves
    square = np.where(other_moves, moves.other_square, moves.square)
    facing = np.where(other_moves, moves.other_facing, moves.facing)

    cauldrons, twins = _from_square_zero()
    # One flat index is quicker than nine. Its two parts are worked out apart, while their arrays are still small.
    move = np.ravel_multi_index((fex, facing, pips, arrow, look), cauldrons.shape[:5], mode="wrap")
    slip_set = np.ravel_multi_index([made[slip] for slip in _SLIPS_OF_RULES], cauldrons.shape[5:])
    cell = move * 2 ** len(_SLIPS_OF_RULES) + slip_set
    reached = square + cauldrons.take(cell)
    return np.where(reached < RING, reached, reached - RING), twins.take(cell)  # quicker than %


@cache
def _from_square_zero() -> tuple[Small, Mask]:
    """The same two answers for every move from square 0. The ring has no special place, so these serve for all.

    The axes are Fex, facing, steps, arrow and look, as `Moves` codes them, and then each of _SLIPS_OF_RULES.
    """
    shape = (2, 3, _MOST_STEPS + 1, 3, 3, *(2 for _ in _SLIPS_OF_RULES))
    cauldrons, twins = np.zeros(shape, np.int8), np.zeros(shape, bool)
    for cell in product(
        (0, 1), (1, -1), range(_MOST_STEPS + 1), (0, 1, -1), (0, 1, -1), *((0, 1) for _ in _SLIPS_OF_RULES)
    ):
        fex, facing, steps, arrow, look, *made = cell
        start = Placement(Figure.FEX if fex else Figure.WITCH, 0, _DIRECTIONS[facing])
        roll = Roll(steps, _DIRECTIONS.get(arrow), _LOOKS.get(look))
        result = slipped([start], roll, set(compress(_SLIPS_OF_RULES, made)))
        cauldrons[cell], twins[cell] = result.cauldron, result.search is Search.TWIN
    return cauldrons, twins
