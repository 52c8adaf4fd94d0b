"""A weighted up-down staircase over rule sets and, within each, over how long the dice must be remembered."""

from functools import lru_cache

from fextask.tasks.witch.play.protocol.block import Adaptive, Block


def next_position(adaptive: Adaptive, position: float, correct: bool) -> float:
    """Rises and falls cancel exactly when the share of right answers is the target."""
    change = adaptive.step_size * (correct - adaptive.target)
    return round(min(max(position + change, 0.0), adaptive.levels - 0.01), 6)


def level_at(adaptive: Adaptive, position: float) -> int:
    """Levels count from 1."""
    return min(int(position), adaptive.levels - 1) + 1


@lru_cache(maxsize=256)
def block_at(block: Block, level: int) -> Block:
    """The fixed block that an adaptive one amounts to at a level."""
    adaptive = block.adaptive
    assert adaptive is not None
    stage, step = divmod(level - 1, adaptive.steps)
    hardness = step / max(adaptive.steps - 1, 1)

    def between(easy: int, hard: int) -> int:
        return round(easy + (hard - easy) * hardness)

    return block.model_copy(
        update={
            "figures": adaptive.stages[stage].figures,
            "dice": adaptive.stages[stage].dice,
            "dice_ms": between(*adaptive.dice_ms),
            "delay_ms": between(*adaptive.delay_ms),
            "adaptive": None,
        }
    )
