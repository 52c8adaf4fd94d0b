"""Plan a block that has conditions, a sequence of movers, ranges of time or a list of trials."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import cycle
from random import Random

from fextask.play.protocol.chance import evenly, shuffled, stream
from fextask.tasks.witch.play.course import plan
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.conditions import ListedTrial
from fextask.tasks.witch.play.rules.moves import Direction, Figure, Placement
from fextask.tasks.witch.play.rules.puzzle import Puzzle


@dataclass(frozen=True)
class Planned:
    condition: str | None
    variant: Block  # its condition's settings...
    block: Block  # ...and its own, with each duration drawn
    puzzle: Puzzle


def variants_played(block: Block) -> list[Block]:
    """What there is to teach and to practise. A list may turn the distractor on for some of its trials."""
    variants = block.variants
    distracted = next((row for row in block.listed if row.distractor), None)
    extra = (
        [variants[distracted.condition if block.conditions else None].changed(distracted.changes())]
        if distracted
        else []
    )
    return [*variants.values(), *extra]


def planned_design(block: Block, seed: int, number: int) -> list[Planned]:
    """Each condition gets a balanced mix of dice of its own, and an even spread over each range."""
    rng = stream(seed, "design", number)
    rows, figures = _listed(block, rng) if block.listed else _crossed(block, rng)
    switches, targets = plan.switches_in(figures), plan.spread_targets(block.trials, rng)
    slots_of = defaultdict(list)
    for slot, row in enumerate(rows):
        slots_of[row.condition].append(slot)
    variants, planned = block.variants, {}
    for name, slots in slots_of.items():
        variant = variants[name if block.conditions else None]
        kinds = plan.kinds_for(variant, [figures[n] for n in slots], [switches[n] for n in slots], rng)
        for slot, (kind, direction), times in zip(slots, kinds, _times(variant, len(slots), rng), strict=True):
            row = rows[slot]
            puzzle = _puzzle(variant, row, kind, direction, targets[slot], rng)
            planned[slot] = Planned(name, variant, variant.changed(times | row.changes()), puzzle)
    return [planned[slot] for slot in range(block.trials)]


def _crossed(block: Block, rng: Random) -> tuple[list[ListedTrial], list[Figure]]:
    variants = block.variants
    if all(variant.called == block.called for variant in variants.values()):
        figures = plan.figure_sequence(block, block.trials, rng)
        names = _dealt(list(variants), figures, rng)
    else:  # the conditions decide who can move, so the switches fall as they may
        names = evenly(list(variants), block.trials, rng)
        own = {name: evenly(variant.called, names.count(name), rng) for name, variant in variants.items()}
        figures = [own[name].pop() for name in names]
    return [ListedTrial(condition=name) for name in names], figures


def _dealt(names: Sequence[str | None], figures: Sequence[Figure], rng: Random) -> list[str | None]:
    """Deals them in turn along the trials, lined up so that each figure and each transition is one stretch."""
    switches = plan.switches_in(figures)

    def stretch(slot: int) -> tuple[bool, bool, bool]:
        second = figures[slot] is not figures[0]
        return slot > 0, second, switches[slot] != second

    lined_up = sorted(shuffled(range(len(figures)), rng), key=stretch)
    dealt = dict(zip(lined_up, cycle(shuffled(names, rng))))
    return [dealt[slot] for slot in range(len(figures))]


def _listed(block: Block, rng: Random) -> tuple[list[ListedTrial], list[Figure]]:
    rows: list[ListedTrial] = []
    while len(rows) < block.trials:
        rows += shuffled(block.listed, rng) if block.shuffle else block.listed
    rows, variants, figures = rows[: block.trials], block.variants, []
    for row, drawn in zip(rows, plan.figure_sequence(block, block.trials, rng), strict=True):
        called = variants[row.condition if block.conditions else None].called
        figures.append(row.figure or (drawn if called == block.called else rng.choice(called)))
    return rows, figures


def _times(variant: Block, count: int, rng: Random) -> list[dict[str, int]]:
    """One from each of `count` equal parts of a range, in random order, so that the mean is all but fixed."""
    times: list[dict[str, int]] = [{} for _ in range(count)]
    for key, (least, most) in variant.jitter.ranges().items():
        for drawn, part in zip(times, shuffled(range(count), rng), strict=True):
            drawn[key] = round(least + (most - least) * (part + rng.random()) / count)
    return times


def _puzzle(
    block: Block, row: ListedTrial, kind: plan.TrialKind, direction: Direction, target: int, rng: Random
) -> Puzzle:
    """What the row gives takes the place of what was drawn."""
    if row.start_facing and block.dice.green == "rolled":
        direction = row.start_facing.opposite if kind.turn else row.start_facing
    roll, facing = plan.roll_and_facing(block, kind, row.arrow or direction)
    roll = replace(roll, pips=row.pips or roll.pips, arrow=row.arrow or roll.arrow, look=row.look or roll.look)
    start = plan.leading_to(target, kind.figure, row.start_facing or facing, roll)
    if row.start_square is not None:
        start = replace(start, square=row.start_square)
    second = kind.figure.other
    other = (
        None
        if row.other_square is None
        else Placement(second, row.other_square, row.other_facing or second.home_facing)
    )
    return plan.with_board(block, start, roll, rng, other)
