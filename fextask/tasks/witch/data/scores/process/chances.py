"""The chance that one figure's move ends at each cauldron, given how often each kind of slip is made.

A move has three dice to forget (a forgotten one is guessed), three reversals to miss, and one count to get wrong by a
step. The chance of an answer is therefore a polynomial in three rates. Its coefficients come from the game's own rules.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.play.rules.moves import PIPS, RING, Direction, Figure, Look, Placement, Roll, Rule
from fextask.tasks.witch.play.rules.slips import Slip, slipped

REVERSALS = (Rule.GREEN, Rule.BLUE, Rule.FEX)
UNLEARNED = np.array(list(product((False, True), repeat=len(REVERSALS))))  # each set of them, starting with none
DICE = 3  # that bear on one figure's move
_FACINGS = (Direction.CW, Direction.CCW)
_ARROWS = (None, *_FACINGS)
_LOOKS = (None, Look.FACE, Look.HAT)
_STEPS = range(max(PIPS) + 2)
_CASES = (len(Figure), len(_FACINGS), len(PIPS), len(_ARROWS), len(_LOOKS), RING)
Small = NDArray[np.int8]


def case_of(
    fex: NDArray[np.bool_], facing: Small, pips: Small, arrow: Small, look: Small, offset: Small
) -> NDArray[np.intp]:
    """A number for a move and an answer `offset` cauldrons from its start. The rest is coded as in `Moves`."""
    return np.asarray(np.ravel_multi_index((fex, facing < 0, pips - 1, arrow, look, offset), _CASES, mode="wrap"))


def with_other_answer(case: NDArray[np.intp], further: NDArray[np.intp]) -> NDArray[np.intp]:
    """The same move, with an answer that is so many cauldrons further round the ring."""
    move, offset = np.divmod(case, RING)
    return np.asarray(move * RING + (offset + further) % RING)


@cache
def coefficients() -> Floats:
    """By dice forgotten, reversals missed, miscounts, the set of unlearned rules, and `case_of`.

    A child who is shown one roll plays another if they forget a die, so

        P(end | roll shown) = sum over rolls played of P(roll played | roll shown) * P(end | roll played)

    The first factor depends only on the dice forgotten, and the second on the other slips.
    """
    rolls_played, by_set = _rolls_played(), []
    for unlearned in UNLEARNED:
        ends = _with_counting(_by_reversals_missed(unlearned))
        by_roll_played = np.moveaxis(ends, (4, 5, 6), (2, 0, 1))  # arrow, look and pips come first
        by_roll_shown = np.tensordot(rolls_played, by_roll_played, axes=3)
        by_set.append(np.moveaxis(by_roll_shown, (1, 2, 3), (6, 7, 5)))  # and go back to where `case_of` has them
    return np.stack(by_set, axis=3).reshape(DICE + 1, len(REVERSALS) + 1, 2, len(UNLEARNED), -1)


def _rolls_played() -> Floats:
    """P(roll played | roll shown), added up over each way to forget so many dice.

    By the number forgotten, then the arrow, look and pips that were shown, then those that are played.
    """
    either_face = np.array([[1, 0, 0], [0, 0.5, 0.5], [0, 0.5, 0.5]])  # a die that is left out stays out
    any_pips = np.full((len(PIPS), len(PIPS)), 1 / len(PIPS))
    chances = _with_die([np.ones((1, 1))], either_face)  # the arrow
    chances = _with_die(chances, either_face)  # the look
    chances = _with_die(chances, any_pips)
    roll = (len(_ARROWS), len(_LOOKS), len(PIPS))
    return np.reshape(chances, (DICE + 1, *roll, *roll))


def _with_die(by_forgotten: list[Floats], if_forgotten: Floats) -> list[Floats]:
    """The chances for a roll with one more die: either it is played as shown, or one more die has been forgotten."""
    as_shown = np.eye(len(if_forgotten))
    remembered = [np.kron(chances, as_shown) for chances in by_forgotten]
    forgotten = [np.kron(chances, if_forgotten) for chances in by_forgotten]
    never = np.zeros_like(remembered[0])
    return [one + other for one, other in zip([*remembered, never], [never, *forgotten], strict=True)]


def _by_reversals_missed(unlearned: Mask) -> Floats:
    """`_ends`, added up over each way to miss so many reversals. An unlearned one is missed even without a slip."""
    ends = np.zeros((len(REVERSALS) + 1, *_ends().shape[len(REVERSALS) :]))
    for slips in product((False, True), repeat=len(REVERSALS)):
        missed = (unlearned | np.array(slips)).astype(int)
        ends[slips.count(True)] += _ends()[tuple(missed)]
    return ends


def _with_counting(by_steps: Floats) -> Floats:
    """From ends by the steps taken, those by the pips on the die. A miscount is a step too few or too many.

    By reversals missed and miscounts, and then figure, facing, pips, arrow, look and offset.
    """
    pips = np.array(PIPS)
    too_few, right, too_many = (by_steps.take(pips + error, axis=3) for error in (-1, 0, 1))
    return np.stack([right, (too_few + too_many) / 2], axis=1)


@cache
def _ends() -> Floats:
    """1 where a move ends. By each reversal missed or not, and then figure, facing, steps, arrow, look and offset."""
    axes = (*[(False, True)] * len(REVERSALS), (Figure.WITCH, Figure.FEX), _FACINGS, _STEPS, _ARROWS, _LOOKS)
    cauldrons = [_end(*each) for each in product(*axes)]  # type: ignore[arg-type]
    return np.eye(RING)[cauldrons].reshape(*map(len, axes), RING)


def _end(
    no_turn: bool,
    no_hat: bool,
    no_fex: bool,
    figure: Figure,
    facing: Direction,
    steps: int,
    arrow: Direction | None,
    look: Look | None,
) -> int:
    made = {
        Slip.DIRECTION: no_turn and arrow is facing.opposite,
        Slip.SIDE: no_hat and look is Look.HAT,
        Slip.OTHER_RULES: no_fex and figure is Figure.FEX,
    }
    slips = [slip for slip in made if made[slip]]
    return slipped([Placement(figure, 0, facing)], Roll(steps, arrow, look), slips).cauldron


def terms(rate: Floats, chances: int) -> tuple[Floats, Floats]:
    """The chance that a given k of so many `chances` to slip are taken and no others, and its slope in log-odds.

    Each has a new first axis, for k from 0.
    """
    made = np.stack([rate**k * (1 - rate) ** (chances - k) for k in range(chances + 1)])
    return made, np.stack([term * (k - chances * rate) for k, term in enumerate(made)])
