"""Draw arms from a seed, balanced within site and age band.

Chance comes from SHA-256 alone, so that anyone can repeat a draw in any language.
"""

import hashlib
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from fextask.protocol.study.model import Plan


@dataclass(frozen=True)
class Candidate:
    code: str
    site: str
    age_months: int | None
    arm: str | None  # those who have one count towards the balance


def _lot(*parts: object) -> str:
    return hashlib.sha256("/".join(map(str, parts)).encode()).hexdigest()


def draw_arms(plan: Plan, children: Sequence[Candidate], seed: int) -> dict[str, str]:
    """Each child without an arm joins the smallest in their stratum; then in their site; then overall; then by lot."""

    def groups(child: Candidate) -> list[tuple[object, ...]]:
        return [(child.site, bisect_right(plan.age_bands_months, child.age_months or 0)), (child.site,), ()]

    sizes = Counter((group, child.arm) for child in children if child.arm for group in groups(child))
    drawn = {}
    waiting = [child for child in children if not child.arm]
    for child in sorted(waiting, key=lambda child: (groups(child)[0], _lot(seed, child.code))):
        ranks = {
            arm: ([sizes[group, arm] for group in groups(child)], _lot(seed, child.code, arm)) for arm in plan.arms
        }
        drawn[child.code] = arm = min(ranks, key=ranks.__getitem__)
        sizes.update((group, arm) for group in groups(child))
    return drawn
