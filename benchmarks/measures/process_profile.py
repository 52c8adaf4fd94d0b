"""How well the profile recovers simulated children from 192 mixed trials, and when a process stands out.

python -m benchmarks.measures.process_profile [--children 400]
"""

import argparse

import pandas as pd

from benchmarks.support.cohorts import verdict
from benchmarks.support.varied_children import Design, Played, Visit, played
from fextask.stages.virtual.population import Population
from fextask.tasks.witch.data.scores.children import score_children

TRUE_NAMES = {"memory": "forget", "inhibition": "reversal", "flexibility": "perseverate", "counting": "miscount"}
SLIPS = list(TRUE_NAMES)
MIXED = [Visit("mixed")]


Profiles = dict[str, pd.DataFrame]  # by column of the export: a row for each child, and a column for each process


def profiles(cohort: Played) -> Profiles:
    table = score_children(cohort.sessions, cohort.trials)["profiles"]
    parts = ("value", "ci_low", "ci_high", "stands_out")
    return {part: table.pivot(index="child", columns="process", values=part).loc[cohort.truth.index] for part in parts}


def true_values(cohort: Played) -> pd.DataFrame:
    return -cohort.truth[list(TRUE_NAMES.values())].set_axis(SLIPS, axis=1)


def own_parts(values: pd.DataFrame) -> pd.DataFrame:
    return values.sub(values.mean(axis=1), axis=0)


def recovery(cohort: Played) -> None:
    """A child without a value is not left out, but given the mean of their other processes."""
    found, truth = profiles(cohort), true_values(cohort)
    values = found["value"][SLIPS].apply(lambda own: own.fillna(own.mean()), axis=1)
    print(f"{len(truth)} varied children")
    for name in SLIPS:
        whole, own = values[name].corr(truth[name]), own_parts(values)[name].corr(own_parts(truth)[name])
        met = whole >= (0.8 if name == "counting" else 0.85) and own >= 0.65
        that_day = truth[name] - cohort.truth["shift"]
        covered = that_day.between(found["ci_low"][name], found["ci_high"][name]).sum() / found["value"][name].count()
        print(
            f"  {name}: r {whole:.2f}, with its own part {own:.2f} ({verdict(met)}); intervals cover {covered:.0%}; "
            f"no value for {found['value'][name].isna().sum()}"
        )
    print(f"  lapses: r {found['value']['lapses'].corr(-cohort.truth['drifting']):.2f}")

    weak = found["stands_out"][SLIPS] == 1
    named = weak[weak.any(axis=1)]
    weakest = (weak & truth.eq(truth.min(axis=1), axis=0)).sum().sum() / len(named)
    below = (weak & (own_parts(truth) < 0)).sum().sum() / weak.sum().sum()
    print(f"  one of the four stands out in {len(named) / len(weak):.0%}, lapses in {share(found, 'lapses'):.0%}")
    print(f"  it is then truly the weakest in {weakest:.0%}, and truly below the child's mean in {below:.0%}")


def share(found: Profiles, process: str) -> float:
    return float(found["stands_out"][process].mean())


def false_weaknesses(children: int) -> None:
    for population, seed in ((Population.VARIED, 11_000), (Population.PLAIN, 12_000)):
        found = profiles(played(Design(MIXED, own_parts=False, population=population), children, seed))
        rate = found["stands_out"].max(axis=1).mean()
        target = f" (at most 10%: {verdict(rate <= 0.1)})" if population is Population.VARIED else ""
        who = f"{len(found['value'])} {population} children without own parts"
        print(f"{who}: any process stands out in {rate:.1%}{target}")


def planted_weaknesses(children: int) -> None:
    for own, seed in ((False, 13_000), (True, 14_000)):
        print(f"Worse by 2, {'on top of all four own parts' if own else 'with no other own part'}")
        for n, (name, true_name) in enumerate(TRUE_NAMES.items()):
            found = profiles(played(Design(MIXED, true_name, own), children, seed + 100 * n))
            rate = share(found, name)
            print(f"  {name} stands out in {rate:.0%} of {len(found['value'])} (80%: {verdict(rate >= 0.8)})")
    found = profiles(played(Design(MIXED, "drifting", own_parts=False), children, 15_000))
    print(
        f"Drifting more by 2: lapses stand out in {share(found, 'lapses'):.0%}, memory in {share(found, 'memory'):.0%}"
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=400)
    count = parser.parse_args().children
    recovery(played(Design(MIXED), count, 10_000))
    false_weaknesses(count)
    planted_weaknesses(count * 3 // 8)
