"""How well the default allocation hides the next arm, and how well it balances the arms.

The guesser knows the method and every earlier arm, but not the seed. She tries other seeds, and names the arm that
comes up most often. One seed serves for all of a study's draws, which is the hardest case.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from random import Random
from statistics import mean

from fextask.studies.allocation.drawing import Candidate, Unit, child_units, draw_arms, draw_cluster_arms
from fextask.studies.plan.model import Plan

SITES, ARMS = ("north", "south", "east"), ("training", "control")
VISIT = {"name": "pre", "day": 0, "protocols": ["witch-assess"]}
PLAN = Plan.model_validate({"name": "x", "sites": SITES, "arms": ARMS, "age_bands_months": [84], "visit": [VISIT]})
CHILDREN, STUDIES, GUESSED_STUDIES, OTHER_SEEDS = 60, 1000, 40, 100
CLASSES, CLASS_STUDIES = 12, 100


def gap(units: Sequence[Unit], size: Callable[[Unit], int] = lambda each: 1) -> int:
    return abs(sum(size(each) * (1 if each.arm == ARMS[0] else -1) for each in units))


def summary(values: Sequence[int]) -> str:
    return f"mean {mean(values):.1f}, 95% at most {sorted(values)[int(0.95 * len(values)) - 1]}, most {max(values)}"


def by_child(at_a_time: int) -> None:
    certain, hits, in_strata, in_sites, overall = [], [], [], [], []
    for seed in range(STUDIES):
        rng = Random(seed)
        coming = [Candidate(f"C{n}", rng.choice(SITES), rng.randrange(66, 102), None) for n in range(CHILDREN)]
        enrolled: list[Candidate] = []
        for start in range(0, CHILDREN, at_a_time):
            new = coming[start : start + at_a_time]
            drawn = draw_arms(PLAN, enrolled + new, seed)
            if seed < GUESSED_STUDIES:
                others = [draw_arms(PLAN, enrolled + new, rng.randrange(10**6, 10**9)) for _ in range(OTHER_SEEDS)]
                for code, arm in drawn.items():
                    seen = Counter(each[code] for each in others)
                    certain.append(len(seen) == 1)
                    hits.append(seen.most_common(1)[0][0] == arm)
            enrolled += [replace(each, arm=drawn[each.code]) for each in new]
        units = child_units(PLAN, enrolled)
        in_strata += [gap([each for each in units if each.stratum == own]) for own in {each.stratum for each in units}]
        in_sites += [gap([each for each in units if each.site == site]) for site in SITES]
        overall.append(gap(units))
    print(f"{at_a_time} at a time: same arm under every seed {mean(certain):.0%}, guessed right {mean(hits):.0%}")
    for name, gaps in (("a stratum", in_strata), ("a site", in_sites), ("the study", overall)):
        print(f"  gap in {name}: {summary(gaps)}")


def by_class(at_a_time: int) -> None:
    """The schools take turns to bring a class. This guesser names the arm that has fewer in the school, or overall."""
    hits, in_sites, in_children = [], [], []
    for seed in range(CLASS_STUDIES):
        rng = Random(seed)
        coming = [Unit(f"K{n}", SITES[n % len(SITES)], 0, None, rng.randint(12, 30)) for n in range(CLASSES)]
        enrolled: list[Unit] = []
        for start in range(0, CLASSES, at_a_time):
            new = coming[start : start + at_a_time]
            drawn = draw_cluster_arms(ARMS, enrolled + new, seed)
            sizes = Counter((place, each.arm) for each in enrolled for place in (each.site, None))
            for each in new:
                _, _, guess = min((sizes[each.site, arm], sizes[None, arm], arm) for arm in ARMS)
                hits.append(drawn[each.code] == guess)
            enrolled += [replace(each, arm=drawn[each.code]) for each in new]
        in_sites += [gap([each for each in enrolled if each.site == site]) for site in SITES]
        in_children.append(gap(enrolled, lambda each: each.children))
    print(f"{at_a_time} classes at a time: guessed right {mean(hits):.0%}")
    print(f"  gap in a school's classes: {summary(in_sites)}\n  gap in the study's children: {summary(in_children)}")


if __name__ == "__main__":
    for size in (1, 10, CHILDREN):
        by_child(size)
    for size in (1, CLASSES):
        by_class(size)
