"""The floor, ceiling and length of witch-probe, and its power to find a gain beside witch-brief's, by age.

python -m benchmarks.games.probes [--children 1000]
"""

import argparse

import pandas as pd

from benchmarks.support.cohorts import verdict
from benchmarks.support.varied_children import Design, Played, Visit, played
from fextask import scoring
from fextask.results.over_time import change_rows
from fextask.stats.care_phases import CarePhase

PROBE = "witch-probe"
ASSESSED = [Visit("witch-assess", CarePhase.FAMILIARISATION)]


def fit_of_first_probe(cohort: Played, title: str) -> None:
    """A probe that a stop rule ended is counted as it stands."""
    sessions = cohort.sessions[cohort.sessions["protocol"] == PROBE]
    scores = scoring.score_sessions(sessions, cohort.trials, errors=False).query("measure == 'accuracy'")
    rows = sessions.merge(scores).join(cohort.truth["age"].astype(int), on="child")
    rows = rows.assign(at_chance=rows["flag"].str.contains("at_chance|few_trials"), all_right=rows["value"] == 1)
    columns = {
        "children": ("child", "size"),
        "at_chance": ("at_chance", "mean"),
        "all_right": ("all_right", "mean"),
        "right": ("value", "mean"),
        "minutes": ("active_minutes", "median"),
    }
    by_age = rows.groupby("age").agg(**columns)
    met = bool((by_age.loc[[5, 9], ["at_chance", "all_right"]] <= 0.05).all(axis=None))
    print(f"{title} (at most 5% of each, at five and at nine: {verdict(met)})")
    print(by_age.round(3).to_string(), rows.groupby("form").agg(**columns).round(3).to_string(), sep="\n")


def power(protocol: str, gain: float, children: int) -> pd.Series:
    """The share with a verdict of change, after an assessment, three baselines and eight probes."""
    visits = [*ASSESSED, *[Visit(protocol, CarePhase.BASELINE)] * 3, *[Visit(protocol, CarePhase.TREATMENT, gain)] * 8]
    cohort = played(Design(visits, practice=False), children, 52_000)
    scores = scoring.score_sessions(cohort.sessions, cohort.trials, errors=False)
    changes = pd.DataFrame(change_rows(cohort.sessions, scores))
    verdicts = changes[changes["protocol"] == protocol].set_index("child")["verdict"].reindex(cohort.truth.index)
    found = verdicts.isin(["rise"] if gain else ["rise", "fall"])
    return pd.concat([found.groupby(cohort.truth["age"].astype(int)).mean(), pd.Series({"all": found.mean()})])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=1000)
    count = parser.parse_args().children
    fit_of_first_probe(played(Design([*ASSESSED, Visit(PROBE)]), count, 50_000), "The form from an assessment")
    fit_of_first_probe(played(Design([Visit(PROBE)]), count, 51_000), "The form by age")
    cases = ((PROBE, 1), ("witch-brief", 1), (PROBE, 0))
    table = {f"{name}, gain {gain}": power(name, gain, count // 2) for name, gain in cases}
    print(f"A change is found, of {count // 2} children\n{pd.DataFrame(table).round(3).to_string()}")
