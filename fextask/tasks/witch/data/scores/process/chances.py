"""The chance that one figure's move ends at each cauldron, given how often each kind of slip is made.

A move has three dice to forget (a forgotten one is guessed), three reversals to miss, and one count to get wrong by a
step. The chance of an answer is therefore a polynomial in three rates. Its coefficients come from the game's own rules.
"""

from functools import cache
from itertools import product

import numpy as np
from numpy.typing import NDArray

from fextask.stats.grouped import Floats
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
    """By dice forgotten, reversals missed, miscounts, the set of unlearned rules, and `case_of`."""
    guessed = np.stack([np.eye(len(PIPS)), np.full((len(PIPS), len(PIPS)), 1 / len(PIPS))])
    either_face = np.array([[1, 0, 0], [0, 0.5, 0.5], [0, 0.5, 0.5]])  # a die that is left out stays out
    tossed = np.stack([np.eye(3), either_face])
    too_far = np.array(_STEPS) - np.array(PIPS)[:, None]
    counted = np.stack([too_far == 0, (abs(too_far) == 1) / 2])
    how_many = np.eye(4)[np.indices((2, 2, 2)).sum(axis=0)]  # of three things that happen or not

    by_set = []
    for unlearned in UNLEARNED:
        ends = _ends()[np.ix_(*([int(always), 1] for always in unlearned))]
        ends = np.einsum("gbxR,gbx...->R...", how_many, ends)
        ends = np.einsum("Cps,Rwfsalo->RCwfpalo", counted, ends)
        by_set.append(
            np.einsum("ijkF,iPp,jAa,kLl,RCwfpalo->FRCwfPALo", how_many, guessed, tossed, tossed, ends, optimize=True)
        )
    return np.stack(by_set, axis=3).reshape(DICE + 1, len(REVERSALS) + 1, 2, len(UNLEARNED), -1)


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
    """For k from 0, on a new first axis: the chance that just a given k slips are made, and its slope in log-odds."""
    made = np.stack([rate**k * (1 - rate) ** (chances - k) for k in range(chances + 1)])
    return made, np.stack([term * (k - chances * rate) for k, term in enumerate(made)])
