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
    """An arm for each cluster that has none.

    Many draws are made, and each balances the numbers of clusters. They are ranked by how well they also balance the
    numbers of children, and one of the best is picked by lot. Always taking the very best would let anyone work the
    arms out from the clusters' sizes. So the best are kept until no cluster has the same arm in more than three
    quarters of them.
    """
    draws = [_draw(arms, clusters, seed, f"{seed}/{number}") for number in range(1, CANDIDATE_DRAWS + 1)]
    draws.sort(key=lambda drawn: _unevenness(arms, clusters, drawn))
    settled = by_lottery(clusters)  # these have the same arm in every draw
    kept = 0
    times: Counter[tuple[str, str]] = Counter()  # by cluster and arm
    for drawn in draws:
        kept += 1
        times.update((code, arm) for code, arm in drawn.items() if code not in settled)
        if kept >= FEWEST_KEPT and max(times.values(), default=0) <= MOST_IN_ONE_ARM * kept:
            break
    return draws[_lot(seed) % kept]


def by_lottery(units: Sequence[Unit]) -> set[str]:
    """The codes of the units that get their arm by a lottery, and are not dealt one.

    Say that most children have arms, and one more joins, alone in their site and age band. If they simply got the
    smallest arm, whoever enrols them would know it beforehand. So they draw lots, with odds that favour the smaller
    arms.
    """
    if not any(each.arm for each in units):
        return set()
    waiting = [each for each in units if not each.arm]
    company = Counter(each.stratum for each in waiting)
    return {each.code for each in waiting if company[each.stratum] == 1}


def _lot(*parts: object) -> int:
    """A large random number that depends only on these parts."""
    return int(hashlib.sha256("/".join(map(str, parts)).encode()).hexdigest(), 16)


def _draw(arms: Sequence[str], units: Sequence[Unit], lottery_seed: int, seed: int | str) -> dict[str, str]:
    """One draw. Lotteries come first, so that the units which are then dealt can even out their results."""
    sizes = Counter((group, each.arm) for each in units if each.arm for group in each.groups)
    waiting = [each for each in units if not each.arm]
    alone = by_lottery(units)
    waiting_in = Counter(each.stratum for each in waiting)
    dealt: Counter[tuple[tuple[str, int], str]] = Counter()  # by stratum and arm
    drawn = {}
    for unit in sorted(waiting, key=lambda each: (each.code not in alone, each.stratum, _lot(seed, each.code))):
        counts = {arm: [sizes[group, arm] for group in unit.groups] for arm in arms}
        if unit.code in alone:
            arm = _lottery(counts, _lot(lottery_seed, unit.code))
        else:
            most = max(1, int(MOST_IN_ONE_ARM * waiting_in[unit.stratum]))
            with_room = [arm for arm in arms if dealt[unit.stratum, arm] < most] or arms
            # The smallest arm in the stratum. Ties go to the smallest in the site, then overall, and then by lot.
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
    winning_ticket = lot % sum(tickets)
    winner = bisect_right(list(accumulate(tickets)), winning_ticket)
    return list(counts)[winner]


def _unevenness(arms: Sequence[str], clusters: Sequence[Unit], drawn: Mapping[str, str]) -> int:
    """The squared gap in children between the largest and the smallest arm, summed over each site and the study."""
    children: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for each in clusters:
        for place in (each.site, None):
            children[place][each.arm or drawn[each.code]] += each.children
    return sum((max(own[arm] for arm in arms) - min(own[arm] for arm in arms)) ** 2 for own in children.values())
