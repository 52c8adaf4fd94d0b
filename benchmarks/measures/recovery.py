"""The retest reliability of `ability` and its floor, by year of age, and of every measure, on varied children.

python -m benchmarks.measures.recovery [--children 1000]
"""

import argparse

import numpy as np
import pandas as pd

from benchmarks.support.varied_children import Design, Played, Visit, played
from fextask import scoring
from fextask.stats.change import scored_series

MANY = 12  # sessions, for a child's true ability


def ability_series(cohort: Played) -> pd.DataFrame:
    scores = scoring.score_sessions(cohort.sessions, cohort.trials, errors=False)
    return scored_series(cohort.sessions, scores, ["ability"])


def by_age(cohort: Played) -> pd.DataFrame:
    """The shares are of first sessions."""
    series = ability_series(cohort)
    years = series["child"].map(cohort.truth["age"].astype(int))
    rows = {}
    for age, own in [*series.groupby(years), ("all", series)]:
        retest, first = scoring.icc(own.pivot_table("value", "child", "number")), own[own["number"] == 1]
        shares = {flag: first["flag"].str.contains(flag).mean() for flag in ("floor", "at_chance", "ended_early")}
        rows[age] = {"children": retest.n, "ICC": retest.value, "low": retest.ci_low, "high": retest.ci_high} | shares
    return pd.DataFrame.from_dict(rows, orient="index")


def coverage(series: pd.DataFrame) -> float:
    """True ability is the child's mean estimate. Leaving a session out of it would add noise; leaving it in, flatter.

    So the session is left in, and its distance from the mean is stretched to what it would be from the true mean.
    """
    mean = series.groupby("child")["value"].transform("mean")
    truth = series["value"] + (mean - series["value"]) * np.sqrt(MANY / (MANY - 1))
    return float(((series["ci_low"] <= truth) & (truth <= series["ci_high"])).mean())


def every_measure(cohort: Played) -> pd.DataFrame:
    table = scoring.reliability(cohort.sessions, cohort.trials, permutations=20).query("ages == 'all'")
    return table.pivot_table("value", "measure", "method")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=1000)
    count = parser.parse_args().children
    tables = {}
    for name, children in (("witch-assess", count), ("witch-brief", count), ("witch-switch", count // 10)):
        twice = played(Design([Visit(name)] * 2), children, 30_000)
        print(f"{name}, twice\n{by_age(twice).round(2).to_string()}")
        tables[name] = every_measure(twice)
    print(pd.concat(tables, axis=1).round(2).to_string(na_rep="-"))
    many = ability_series(played(Design([Visit("witch-assess")] * MANY, practice=False), count // 20, 31_000))
    print(
        f"witch-assess: 95% intervals cover the child's usual ability in {coverage(many):.0%} of {len(many)} sessions"
    )
