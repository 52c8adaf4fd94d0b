"""Plan a block's trials: a fixed, balanced mix of difficulty, in an order and at places that the seed draws."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, cycle, groupby, islice, pairwise, product
from random import Random

from fextask.play.protocol.chance import evenly, shuffled
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.board import deal_board
from fextask.tasks.witch.play.rules.moves import RING, Direction, Figure, Look, Placement, Roll, move
from fextask.tasks.witch.play.rules.puzzle import Puzzle

MAX_FIGURE_RUN = 4
KEPT_BOARD_TRIES = 60
_LOOKS: dict[str, tuple[Look | None, ...]] = {
    "out": (None,),
    "rolled": tuple(Look),
    "face": (Look.FACE,),
    "hat": (Look.HAT,),
}


@dataclass(frozen=True)
class TrialKind:
    """What makes a trial easy or hard, apart from where on the board it happens."""

    figure: Figure
    pips: int
    turn: bool | None  # whether the arrow goes against the facing
    look: Look | None


def plan_block(block: Block, count: int, rng: Random) -> list[Puzzle]:
    if block.task != "move":
        return [baseline(block, target, rng) for target in spread_targets(count, rng)]
    if block.board == "kept":
        tries = (_on_kept_board(block, count, rng) for _ in range(max(1, KEPT_BOARD_TRIES * 24 // max(count, 24))))
        return min(tries, key=_unevenness)
    return [
        place(block, kind, direction, target, rng)
        for (kind, direction), target in zip(draw_kinds(block, count, rng), spread_targets(count, rng), strict=True)
    ]


def baseline(block: Block, target: int, rng: Random) -> Puzzle:
    figure = block.called[0]
    return Puzzle(deal_board(rng), (Placement(figure, target, Direction.CW),), None, target)


def spread_targets(count: int, rng: Random) -> list[int]:
    """Every cauldron once in each ten trials, and never the same twice running."""
    targets: list[int] = []
    while len(targets) < count:
        lap = shuffled(range(RING), rng)
        if targets[-1:] != lap[:1]:
            targets += lap
    return targets[:count]


def draw_kinds(block: Block, count: int, rng: Random) -> list[tuple[TrialKind, Direction]]:
    """Each trial's kind, and the way in which its figure will end up facing."""
    figures = figure_sequence(block, count, rng)
    return kinds_for(block, figures, switches_in(figures), rng)


def switches_in(figures: Sequence[Figure]) -> list[bool]:
    return [False, *(a is not b for a, b in pairwise(figures))]


def kinds_for(
    block: Block, figures: Sequence[Figure], switches: Sequence[bool], rng: Random
) -> list[tuple[TrialKind, Direction]]:
    """For trials whose movers are already settled."""
    count = len(figures)
    mix = _mix(block, tuple(figures.count(figure) for figure in block.called))
    drawn: dict[int, tuple[TrialKind, Direction]] = {}
    for figure in block.called:
        # Any stretch of the mix is balanced, so giving switches one stretch and repeats the next matches them.
        slots = sorted(shuffled([n for n in range(count) if figures[n] is figure], rng), key=switches.__getitem__)
        kinds = [kind for kind in mix if kind.figure is figure]
        drawn.update(zip(slots, zip(kinds, _directions(kinds, rng), strict=True), strict=True))
    return [drawn[n] for n in range(count)]


def _directions(kinds: Sequence[TrialKind], rng: Random) -> list[Direction]:
    """Both directions equally often, overall and among the trials that turn."""
    order = sorted(shuffled(range(len(kinds)), rng), key=lambda n: bool(kinds[n].turn))
    first = rng.choice(list(Direction))
    by_trial = {trial: first if rank % 2 else first.opposite for rank, trial in enumerate(order)}
    return [by_trial[n] for n in range(len(kinds))]


def figure_sequence(block: Block, count: int, rng: Random) -> list[Figure]:
    """The stated share of switches, with the figures as equal and their runs as short as that share allows."""
    if block.movers:
        return list(islice(cycle(block.movers), count))
    if not block.mixed:
        return [block.called[0]] * count
    runs = min(count, round(block.switch_share * count) + 1)
    first = rng.choice(block.called)
    first_total = count if runs == 1 else (count + 1) // 2
    lengths = {
        first: _split(first_total, (runs + 1) // 2, rng),
        first.other: _split(count - first_total, runs // 2, rng),
    }
    sequence: list[Figure] = []
    for run in range(runs):
        figure = first.other if run % 2 else first
        sequence += [figure] * lengths[figure][run // 2]
    return sequence


def _split(total: int, parts: int, rng: Random) -> list[int]:
    if not parts:
        return []
    longest = max(MAX_FIGURE_RUN, -(-total // parts) + 1)
    extras = Counter(rng.sample([part for part in range(parts) for _ in range(longest - 1)], total - parts))
    return [1 + extras[part] for part in range(parts)]


@lru_cache(maxsize=256)
def _mix(block: Block, counts: tuple[int, ...]) -> tuple[TrialKind, ...]:
    """The same kinds for every seed: always the one that best evens out what has been chosen so far."""
    turns = (None,) if block.dice.green == "out" else (False, True)
    looks = _LOOKS[block.dice.blue]
    # Few and many pips alternate, so that a short block is neither easy nor hard.
    ranked = sorted(block.pip_choices)
    pips = [ranked[-(n + 1) // 2] if n % 2 else ranked[n // 2] for n in range(len(ranked))]
    cells = list(product(pips, turns, looks))
    used: Counter[tuple[object, ...]] = Counter()
    kinds = []

    def tallies(figure: Figure, cell: tuple[object, ...]) -> list[list[tuple[object, ...]]]:
        faces = list(enumerate(cell))
        return [
            [(figure, face) for face in faces],
            [(face,) for face in faces],
            [(figure, cell)],
            [(figure, *pair) for pair in combinations(faces, 2)],
        ]

    for lap in range(max(counts)):
        for figure, count in zip(block.called, counts, strict=True):
            if lap >= count:
                continue
            fresh = [cell for cell in cells if used[figure, cell] == lap // len(cells)]
            scores = [[sum(used[key] for key in keys) for keys in tallies(figure, cell)] for cell in fresh]
            best = fresh[scores.index(min(scores))]
            used.update(key for keys in tallies(figure, best) for key in keys)
            kinds.append(TrialKind(figure, *best))
    return tuple(kinds)


def roll_and_facing(block: Block, kind: TrialKind, direction: Direction) -> tuple[Roll, Direction]:
    home = kind.figure.home_facing if block.facing == "home" else None
    arrow = None
    if block.dice.green in ("cw", "ccw"):
        arrow = direction = Direction(block.dice.green)
    elif block.dice.green == "rolled":
        if home:
            direction = home.opposite if kind.turn else home
        arrow = direction
    sign = None if block.dice.orange == "out" else kind.figure.sign
    facing = home or (direction.opposite if kind.turn else direction)
    return Roll(kind.pips, arrow, kind.look, sign), facing


def place(block: Block, kind: TrialKind, direction: Direction, target: int, rng: Random) -> Puzzle:
    """A trial of this kind, turned round the ring until it leads to `target`."""
    roll, facing = roll_and_facing(block, kind, direction)
    return with_board(block, leading_to(target, kind.figure, facing, roll), roll, rng)


def leading_to(target: int, figure: Figure, facing: Direction, roll: Roll) -> Placement:
    return Placement(figure, (target - move(Placement(figure, 0, facing), roll).cauldron) % RING, facing)


def with_board(block: Block, start: Placement, roll: Roll, rng: Random, other: Placement | None = None) -> Puzzle:
    """Fills the cauldrons, and finds a place for any second figure unless `other` gives one."""
    figures = [start]
    if len(block.figures) == 2:
        second, target = start.figure.other, move(start, roll).cauldron
        facings = [second.home_facing] if block.facing == "home" else list(Direction)
        spots = [Placement(second, at, way) for at in range(RING) for way in facings if at != start.square]
        # Moving the wrong figure must never happen to give the right answer.
        figures.append(other or rng.choice([spot for spot in spots if move(spot, roll).cauldron != target]))
    return Puzzle(deal_board(rng), tuple(sorted(figures, key=lambda placed: placed.figure)), roll)


def set_up(figures: Sequence[Figure], rng: Random, anyhow: bool = False) -> tuple[Placement, ...]:
    """Figures on different squares, facing as at set-up or, with `anyhow`, either way."""
    squares = evenly(range(RING), len(figures), rng)
    return tuple(
        Placement(figure, square, rng.choice(list(Direction)) if anyhow else figure.home_facing)
        for figure, square in zip(sorted(figures), squares, strict=True)
    )


def _on_kept_board(block: Block, count: int, rng: Random) -> list[Puzzle]:
    board, figures = deal_board(rng), set_up(block.figures, rng)
    puzzles = []
    for kind, direction in draw_kinds(block, count, rng):
        if block.figures_appear == "after":
            figures = set_up(block.figures, rng, anyhow=block.facing == "either")
        puzzles.append(Puzzle(board, figures, roll_and_facing(block, kind, direction)[0]))
        figures = puzzles[-1].figures_after
    return puzzles


def _unevenness(puzzles: Sequence[Puzzle]) -> tuple[int, int]:
    """Where the last move decides the next start, targets cannot be dealt, so the most even try is taken."""
    targets = [puzzle.cauldron for puzzle in puzzles]
    return max(len(list(run)) for _, run in groupby(targets)), sum(n * n for n in Counter(targets).values())
