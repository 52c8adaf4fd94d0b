"""Draw arms from a seed, so that they are balanced and yet nobody's arm follows from the earlier ones.

Chance comes from SHA-256 alone, so that anyone can repeat a draw in any language.
docs/reference/studies.md gives the recipe.
"""

import hashlib
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import accumulate

from fextask.studies.plan.model import Plan

# In a lottery, an arm's tickets if it is ahead of the smallest arm by 0, 1, 2, or more. No arm is ever without one.
TICKETS = (18, 9, 3, 2)
MOST_IN_ONE_ARM = 0.75
CANDIDATE_DRAWS = 500
FEWEST_KEPT = 10


class AllocatedHow(StrEnum):
    """How a child came by their arm, if it was not imported."""

    DEALT = "dealt"
    LOTTERY = "lottery"
    JOINED = "joined"  # their cluster already had one


@dataclass(frozen=True)
class Candidate:
    code: str
    site: str
    age_months: int | None
    arm: str | None  # those who have one count towards the balance


@dataclass(frozen=True)
class Unit:
    """A child or a cluster."""

    code: str
    site: str
    band: int
    arm: str | None
    children: int = 1

    @property
    def stratum(self) -> tuple[str, int]:
        return self.site, self.band

    @property
    def groups(self) -> list[tuple[object, ...]]:
        """Those within which arms are balanced, the most important first."""
        return [self.stratum, (self.site,), ()]


def child_units(plan: Plan, children: Sequence[Candidate]) -> list[Unit]:
    return [
        Unit(child.code, child.site, bisect_right(plan.age_bands_months, child.age_months or 0), child.arm)
        for child in children
    ]


def draw_arms(plan: Plan, children: Sequence[Candidate], seed: int) -> dict[str, str]:
    """An arm for each child who has none, by ID."""
    return _draw(plan.arms, child_units(plan, children), seed, seed)


def draw_cluster_arms(arms: Sequence[str], clusters: Sequence[Unit], seed: int) -> dict[str, str]:
    """Of many draws that balance the numbers of clusters, one of those that best balance the numbers of children.

    The very best alone would follow from the sizes, so draws are kept until every cluster's arm is in doubt.
    """
    draws = [_draw(arms, clusters, seed, f"{seed}/{number}") for number in range(1, CANDIDATE_DRAWS + 1)]
    draws.sort(key=lambda drawn: _unevenness(arms, clusters, drawn))
    settled, kept = by_lottery(clusters), 0
    times = Counter[tuple[str, str]]()
    for drawn in draws:
        kept += 1
        times.update(pair for pair in drawn.items() if pair[0] not in settled)
        if kept >= FEWEST_KEPT and max(times.values(), default=0) <= MOST_IN_ONE_ARM * kept:
            break
    return draws[_lot(seed) % kept]


def by_lottery(units: Sequence[Unit]) -> set[str]:
    """Those who wait alone in their stratum once others have arms. Joining the smallest arm would give theirs away."""
    if not any(each.arm for each in units):
        return set()
    waiting = [each for each in units if not each.arm]
    company = Counter(each.stratum for each in waiting)
    return {each.code for each in waiting if company[each.stratum] == 1}


def _lot(*parts: object) -> int:
    return int(hashlib.sha256("/".join(map(str, parts)).encode()).hexdigest(), 16)


def _draw(arms: Sequence[str], units: Sequence[Unit], lottery_seed: int, seed: int | str) -> dict[str, str]:
    """Lotteries come first, so that those who are dealt can make up for them."""
    sizes = Counter((group, each.arm) for each in units if each.arm for group in each.groups)
    waiting, alone = [each for each in units if not each.arm], by_lottery(units)
    company, dealt = Counter(each.stratum for each in waiting), Counter[tuple[tuple[str, int], str]]()
    drawn = {}
    for unit in sorted(waiting, key=lambda each: (each.code not in alone, each.stratum, _lot(seed, each.code))):
        counts = {arm: [sizes[group, arm] for group in unit.groups] for arm in arms}
        if unit.code in alone:
            arm = _lottery(counts, _lot(lottery_seed, unit.code))
        else:
            most = max(1, int(MOST_IN_ONE_ARM * company[unit.stratum]))
            with_room = [arm for arm in arms if dealt[unit.stratum, arm] < most] or arms
            _, _, arm = min((counts[arm], _lot(seed, unit.code, arm), arm) for arm in with_room)
        drawn[unit.code] = arm
        dealt[unit.stratum, arm] += 1
        sizes.update((group, arm) for group in unit.groups)
    return drawn


def _lottery(counts: Mapping[str, Sequence[int]], lot: int) -> str:
    """The odds are set by the first group in which the arms are not level."""
    by_group = list(zip(*counts.values(), strict=True))
    sizes = next((each for each in by_group if len(set(each)) > 1), by_group[0])
    tickets = [TICKETS[min(size - min(sizes), len(TICKETS) - 1)] for size in sizes]
    return list(counts)[bisect_right(list(accumulate(tickets)), lot % sum(tickets))]


def _unevenness(arms: Sequence[str], clusters: Sequence[Unit], drawn: Mapping[str, str]) -> int:
    """The squared gap in children between the largest and the smallest arm, summed over each site and the study."""
    children: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for each in clusters:
        for place in (each.site, None):
            children[place][each.arm or drawn[each.code]] += each.children
    return sum((max(own[arm] for arm in arms) - min(own[arm] for arm in arms)) ** 2 for own in children.values())
