"""`perseveration_rate`: how much more often the wrong figure is moved on a switch than on a repeat.

A child who forgets the orange die, or guesses, reaches the other figure's cauldron on both kinds of trial. Only a child
who moves the last figure again does so more often on switches, so the rate on repeats is taken off.
"""

import numpy as np

from fextask.stats.grouped import Estimates, difference, ratio
from fextask.tasks.witch.data.scores.slip_answers import Moves, answers
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import RING
from fextask.tasks.witch.play.rules.slips import Slip

FEWEST_OF_EACH = 4  # switches, and repeats
LEAST_LEGIBLE = 0.2  # with fewer moves than this made correctly, the answers do not show which figure was moved


def perseverations(trials: Trials) -> Estimates:
    """It can be below 0 in one session. Raising such values to 0 would make a group's mean too high."""
    groups, moves = trials.groups, Moves.of(trials)
    called_reaches, other_reaches = (answers(moves, {Slip.WRONG_FIGURE: wrong})[0] for wrong in (False, True))
    telling = trials.in_sequence & trials.given("chosen_cauldron") & (called_reaches != other_reaches)
    moved_other = moves.chosen == other_reaches
    on_switches, on_repeats = (
        groups.proportion(moved_other, telling & trials.equals("transition", kind)) for kind in ("switch", "repeat")
    )
    excess = difference(on_switches, on_repeats, trials.fewest(FEWEST_OF_EACH))

    # A further slip, such as a miscount, hides which figure was moved. So the excess is divided by the share of moves
    # that had none: those that ended at either figure's cauldron, less those that came there by luck.
    at_either = groups.proportion(moved_other | (moves.chosen == called_reaches), telling).value
    at_each_by_luck = (1 - at_either) / (RING - 2)
    legible = at_either - 2 * at_each_by_luck
    value, low, high = (np.clip(ratio(each, legible), -1, 1) for each in (excess.value, excess.low, excess.high))
    found = Estimates(value, low, high, excess.n, excess.reason)
    return found.without(legible < LEAST_LEGIBLE, "figure_unclear")
