"""Length, floor and ceiling of the assessments, for plain simulated children.

python -m benchmarks.games.forms [--children 500]
"""

import argparse

import pandas as pd

from benchmarks.support.cohorts import cohort, verdict

COLUMNS = ("session", "task", "practice", "cauldron_correct")


def lengths(minutes: pd.Series) -> str:
    return f"median {minutes.median():.1f} min, 90th percentile {minutes.quantile(0.9):.1f} min"


def assessment(name: str, children: int, target_minutes: float) -> None:
    sessions, trials = cohort(name, children, 1, COLUMNS)
    scored = trials[(trials["task"] == "move") & (trials["practice"] == 0)]
    accuracy = scored.groupby("session")["cauldron_correct"].mean().reindex(sessions["session"])
    finished = sessions.loc[sessions["stop_reason"].isna(), "active_minutes"]
    print(f"{name}, {len(sessions)} simulated children")
    print(f"  floor (no scored trial, or at most 20% right): {(accuracy.fillna(0) <= 0.2).mean():.1%}")
    print(f"  ceiling (every cauldron right): {(accuracy == 1).mean():.1%}")
    print(f"  all: {lengths(sessions['active_minutes'])}")
    print(f"  the {len(finished) / len(sessions):.0%} who finish: {lengths(finished)}")
    print(f"  target, a median of at most {target_minutes} min: {verdict(finished.median() <= target_minutes)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=500)
    count = parser.parse_args().children
    assessment("witch-assess", count, 18)
    assessment("witch-brief", count, 8)
