"""Seeded randomness."""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

T = TypeVar("T")


def stream(seed: int, name: str, *index: int) -> Random:
    """A generator of its own for each use, so that no draw depends on how many came before it."""
    return Random(f"{seed}/{name}/{'/'.join(map(str, index))}")


def shuffled(items: Sequence[T], rng: Random) -> list[T]:
    return rng.sample(items, len(items))


def evenly(items: Sequence[T], count: int, rng: Random) -> list[T]:
    """`count` items in random order, in which no item comes up twice more than another."""
    whole, rest = divmod(count, len(items))
    return shuffled([*items] * whole + rng.sample(items, rest), rng)
