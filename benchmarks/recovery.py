"""How well `ability` recovers simulated children, who come from the process model and go through the real runner.

python benchmarks/recovery.py [--children 1000]
"""

import argparse

import numpy as np
import pandas as pd
from cohorts import cohort, verdict

from fextask import scoring
from fextask.simulation.cohort import Drift
from fextask.stats.change import change_in, retest_from, scored_series
from fextask.tasks.witch.scores.trials import SCORED_COLUMNS

MANY = 12  # sessions, for a child's true ability


def ability_series(sessions: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    return scored_series(sessions, scoring.score_sessions(sessions, trials, errors=False), ["ability"])


def false_alarms(series: pd.DataFrame, untreated: pd.DataFrame | None) -> float:
    retest = None if untreated is None else retest_from(untreated.assign(phase="baseline"))
    changes = [change_in(rows, retest) for _, rows in series.groupby("child")]
    return float(np.mean([change.reliable for change in changes if change]))


def coverage(series: pd.DataFrame) -> float:
    """True ability is the child's mean estimate. Leaving a session out of it would add noise; leaving it in, flatter.

    So the session is left in, and its distance from the mean is stretched to what it would be from the true mean.
    """
    mean = series.groupby("child")["value"].transform("mean")
    truth = series["value"] + (mean - series["value"]) * np.sqrt(MANY / (MANY - 1))
    return float(((series["ci_low"] <= truth) & (truth <= series["ci_high"])).mean())


def report(children: int, change: Drift) -> pd.DataFrame:
    sessions, trials = cohort("witch-assess", children, 2, SCORED_COLUMNS, change)
    series = ability_series(sessions, trials)
    many = ability_series(*cohort("witch-assess", children // 10, MANY, SCORED_COLUMNS, change, first_seed=5000))
    retest = scoring.icc(series.pivot_table("value", "child", "number"))
    covered, alarms = coverage(many), false_alarms(series, None)

    def against(met: bool, target: str) -> str:
        return "" if change.day_to_day else f"; target {target}: {verdict(met)}"

    print(
        f"witch-assess, {retest.n} simulated children, {'changing from day to day' if change.day_to_day else 'stable'}"
    )
    print(
        f"  retest ICC {retest.value:.3f} ({retest.ci_low:.3f} to "
        f"{retest.ci_high:.3f}){against(retest.value >= 0.9, '.90')}"
    )
    print(f"  95% intervals cover {covered:.1%} of {len(many)}{against(0.92 <= covered <= 0.98, '92 to 98%')}")
    print(f"  false alarms {alarms:.1%}{against(alarms <= 0.07, 'at most 7%')}")
    print(f"  false alarms with retest error from other children's baselines {false_alarms(series, many):.1%}")
    return every_measure(sessions, trials)


def every_measure(sessions: pd.DataFrame, trials: pd.DataFrame) -> pd.DataFrame:
    table = scoring.reliability(sessions, trials, permutations=20).query("ages == 'all'")
    return table.pivot_table("value", "measure", "method")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=1000)
    count = parser.parse_args().children
    tables = {
        "assess": report(count, Drift()),
        "assess, day to day": report(count, Drift(day_to_day=True))[["retest"]],
    }
    tables["brief"] = every_measure(*cohort("witch-brief", count // 2, 2, SCORED_COLUMNS))[["retest"]]
    tables["switch"] = every_measure(*cohort("witch-switch", count // 5, 2, SCORED_COLUMNS))
    print(pd.concat(tables, axis=1).round(2).to_string(na_rep="-"))
