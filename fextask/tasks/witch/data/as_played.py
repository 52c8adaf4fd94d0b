"""A protocol's design as it will be played: the trials in each cell, and what would spoil an analysis."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

import pandas as pd

from fextask.play.protocol.base import Design
from fextask.play.protocol.chance import stream
from fextask.tasks.witch.play.course.design import Planned, planned_design
from fextask.tasks.witch.play.course.plan import plan_block
from fextask.tasks.witch.play.course.steps import transition
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.rules.moves import Look
from fextask.wording import listed_up_to

HEADERS = ("Block", "Condition", "Figure", "Transition", "Trials", "Mean pips", "Turns", "Hats")
SEEDS = (1, 2, 3)  # a warning must hold for each, so that it is about the design and not about one draw
CONFOUNDED_FROM = 0.8  # Cramér's V
FEWEST_AT_A_LEVEL = 2  # on average; with fewer, one factor fixes another for lack of trials alone
_DRAWN = ("figure", "transition", "pips", "turn", "hat")
_SET = ("cue_ms", "dice_ms", "delay_ms", "distractor", "counting_aid", "cover", "response")
_NEVER_VARIES = {
    "pips": "the purple die is rolled, but always shows the same number",
    "turn": "the green die is rolled, but either every trial turns the figure or none does",
    "hat": "the blue die is rolled, but always shows the same face",
    "figure": "the orange die is rolled, but always calls the same figure",
    "transition": "both figures move, but there are not both switches and repeats, so there is no switch cost",
}


def as_played(protocol: WitchProtocol) -> Design:
    fixed = not (protocol.coach or protocol.table)
    blocks = {
        n: block for n, block in enumerate(protocol.blocks, 1) if fixed and block.task == "move" and not block.adaptive
    }
    if not blocks:
        return Design(HEADERS, [], [], [])
    plans = [pd.DataFrame([row for n, block in blocks.items() for row in _rows(n, block, seed)]) for seed in SEEDS]
    across_blocks = protocol.purpose == "research" and len(blocks) > 1 and not protocol.forms
    found = [_faults(trials, across_blocks) for trials in plans]
    warnings = [
        f"In {listed_up_to(5, places)}, {fault}"
        for fault, first in found[0].items()
        if (places := [place for place in first if all(place in each.get(fault, ()) for each in found)])
    ]
    remarks = [
        "These are the scored trials for seed 1. Another seed gives another order, and may move a few between cells."
    ]
    if protocol.conditions:
        remarks.append("Serial codes: " + ", ".join(f"{n} {name}" for n, name in enumerate(protocol.conditions, 101)))
    return Design(HEADERS, _cells(plans[0]), remarks, warnings)


def _rows(number: int, block: Block, seed: int) -> Iterator[dict[str, Any]]:
    """A value is None where the factor does not apply, or is meant to stay the same."""
    if block.designed:
        planned = planned_design(block, seed, number)
    else:
        puzzles = plan_block(block, block.trials, stream(seed, "trials", number, 0, 0))
        planned = [Planned(None, block, block, puzzle) for puzzle in puzzles]
    previous = None
    for trial in planned:
        puzzle, own, ranges = trial.puzzle, trial.block, trial.variant.jitter.ranges()
        assert puzzle.roll and puzzle.move
        turns = puzzle.roll.arrow is puzzle.move.start.facing.opposite
        yield {
            "block": number,
            "condition": trial.condition,
            "figure": puzzle.figure.value,
            "transition": transition(own, puzzle, previous),
            "pips": puzzle.roll.pips,
            "turn": turns if puzzle.roll.arrow else None,
            "hat": puzzle.roll.look is Look.HAT if puzzle.roll.look else None,
            **{key: str(ranges.get(key) or getattr(own, key)) for key in _SET},
            "rolls_pips": len(own.pip_choices) > 1,
            "rolls_turn": own.dice.green == "rolled",
            "rolls_hat": own.dice.blue == "rolled",
            "rolls_figure": own.mixed,
            "rolls_transition": own.mixed,
        }
        previous = puzzle


def _cells(trials: pd.DataFrame) -> list[list[str]]:
    keys = ["block", "condition", "figure", "transition"]
    return [
        [
            *map(str, cell),
            str(len(own)),
            f"{own['pips'].mean():.1f}",
            *(str(int(own[key].sum())) if own[key].notna().any() else "-" for key in ("turn", "hat")),
        ]
        for cell, own in trials.fillna({"condition": "-", "transition": "-"}).groupby(keys)
    ]


def _faults(trials: pd.DataFrame, across_blocks: bool) -> dict[str, list[str]]:
    """Each fault, with the places that have it."""
    found = defaultdict(list)
    for number, block in trials.groupby("block"):
        stuck = set(_stuck(block))
        for factor in sorted(stuck):
            found[f"{_NEVER_VARIES[factor]}. {_remedy(block)}"].append(f"block {number}")
        for name, condition in block.groupby("condition"):
            for factor in sorted(set(_stuck(condition)) - stuck):
                found[f"{_NEVER_VARIES[factor]}. {_remedy(condition)}"].append(f'block {number} ("{name}")')
        for fault in _confounds(block):
            found[fault].append(f"block {number}")
    for fault in _confounds(trials) if across_blocks else ():
        found[fault] = found[fault] or ["the protocol as a whole"]
    return found


def _stuck(trials: pd.DataFrame) -> Iterator[str]:
    for factor in _DRAWN:
        rolled = trials.loc[trials[f"rolls_{factor}"], factor]
        if len(rolled) and rolled.nunique() < 2:
            yield factor


def _remedy(trials: pd.DataFrame) -> str:
    if len(trials) < 2 * len(_DRAWN):
        return "Balance and transitions stop at a block's end, so use one long block, with conditions or movers."
    return "Check movers, switch_share and any list of trials."


def _confounds(trials: pd.DataFrame) -> Iterator[str]:
    """A condition is meant to go with the keys that it sets, so those pairs are left out."""
    from scipy.stats.contingency import association  # slow to load, and no session needs it

    pairs = [*combinations((*_DRAWN, *_SET), 2), *(("condition", factor) for factor in _DRAWN)]
    varying = {factor for factor in ("condition", *_DRAWN, *_SET) if trials[factor].nunique() > 1}
    for first, second in (pair for pair in pairs if varying.issuperset(pair)):
        counts = trials.groupby([first, second]).size().unstack(fill_value=0).to_numpy()
        can_tell = min(counts.shape) > 1 and counts.sum() >= FEWEST_AT_A_LEVEL * max(counts.shape)
        if can_tell and association(counts) >= CONFOUNDED_FROM:
            yield f"{first} and {second} are confounded. To tell their effects apart, give each with every other."
