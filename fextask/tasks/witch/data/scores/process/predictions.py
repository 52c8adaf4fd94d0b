"""The errors that children made on each kind of trial, beside those that the profile's loads predict."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.grouped import Floats, Groups, Mask
from fextask.tasks.witch.data.scores.process.chances import with_other_answer
from fextask.tasks.witch.data.scores.process.choices import Choices
from fextask.tasks.witch.data.scores.process.loads import ASSUMED, SLIPS, Loads
from fextask.tasks.witch.data.scores.process.sample import Sample
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import PIPS

FEWEST_OF_A_KIND = 30  # trials
MOST_SHIFTS, TOLERANCE = 20, 0.002
COLUMNS = ["group", "kind", "trials", "observed", "ci_low", "ci_high", "before", "after"]


def errors_by_kind(sample: Sample, fitted: Loads) -> pd.DataFrame:
    """Shares of wrong cauldrons: `before` is predicted by the assumed loads, and `after` by the fitted ones."""
    trials, choices = sample.trials, Choices.of(sample.trials)
    if not choices.answered.any():
        return pd.DataFrame(columns=COLUMNS)
    before, after = (_chance_of_error(sample, loads) for loads in (ASSUMED, fitted))
    everyone, wrong = Groups(np.zeros(len(choices.row), np.intp), 1), ~trials.right[choices.row]
    rows = []
    for group, kind, where in _kinds(trials, choices):
        these = where & choices.answered
        if FEWEST_OF_A_KIND <= these.sum() < choices.answered.sum():
            seen = everyone.proportion(wrong, these)
            observed = seen.n[0], seen.value[0], seen.low[0], seen.high[0]
            rows.append([group, kind, *observed, before[these].mean(), after[these].mean()])
    return pd.DataFrame(rows, columns=COLUMNS)


def _chance_of_error(sample: Sample, loads: Loads) -> Floats:
    """By trial, for each child as the profile finds them, but without any weakness that the whole sample shares.

    A wrong load shows as just such a weakness. Left in, it would make up for the load, and hide it. The overall level
    of slipping is set to give the share of errors that was seen, so that only the kinds of trial are compared.
    """
    children = sample.under(loads)
    typical = children.points[..., : len(SLIPS)].mean(axis=(0, 1))
    points = children.points.copy()
    points[..., : len(SLIPS)] -= typical - typical.mean()

    choices = children.evidence.choices
    to_target = sample.trials.number("target_cauldron") - sample.trials.number("chosen_cauldron")
    further = np.nan_to_num(to_target[choices.row]).astype(np.intp)
    called, other = (with_other_answer(case, further) for case in (choices.called, choices.other))
    if_right = replace(children.evidence, choices=replace(choices, called=called, other=other))

    seen = np.clip(1 - sample.trials.right[choices.row][choices.answered].mean(), 0.001, 0.999)
    for _ in range(MOST_SHIFTS):
        chance = 1 - np.mean([if_right.chances(children.by_trial(point)) for point in points], axis=0)
        shift = special.logit(seen) - special.logit(chance[choices.answered].mean())
        if abs(shift) < TOLERANCE:
            break
        points += shift
    return np.asarray(chance)


def _kinds(trials: Trials, choices: Choices) -> Iterator[tuple[str, str, Mask]]:
    """Kinds overlap: a trial can be one of each group."""
    row, covered = choices.row, choices.covered
    dice_ms, delay_ms = trials.number("planned_dice_ms")[row], trials.number("planned_delay_ms")[row]

    yield "Memory", "dice in view", ~covered
    for count, dice in enumerate(("one die", "two dice", "three dice", "four dice"), 1):
        yield "Memory", f"{dice} covered", covered & (trials.dice[row] == count)
    yield "Memory", "shown under 2 s", covered & (dice_ms < 2000)
    yield "Memory", "shown over 2 s", covered & (dice_ms > 2000)
    yield "Memory", "delay of 1 to 3 s", covered & (delay_ms >= 1000) & (delay_ms <= 3000)
    yield "Memory", "delay over 3 s", covered & (delay_ms > 3000)
    yield "Memory", "with a distractor", covered & trials.yes_if_given("distractor")[row]

    yield "Inhibition", "no reversal", ~(choices.turn | choices.hat | choices.fex)
    yield "Inhibition", "arrow against the facing", choices.turn
    yield "Inhibition", "the hat", choices.hat
    yield "Inhibition", "Fex", choices.fex

    yield "Flexibility", "same figure again", choices.both & ~choices.switch
    yield "Flexibility", "switch of figure", choices.switch

    for pips in PIPS:
        yield "Counting", "1 pip" if pips == 1 else f"{pips} pips", trials.number("pips")[row] == pips
    yield "Counting", "with the aid", trials.yes_if_given("counting_aid")[row]
