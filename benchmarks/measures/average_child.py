"""Where norms from 300 varied simulated children put an average child, at the youngest and oldest ages.

One study's answer is mostly the luck of its sample. So this draws many, from one large pool of first sessions.
"""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import numpy as np
import pandas as pd

from benchmarks.support.cohorts import verdict
from fextask.files.languages import load_language
from fextask.play.protocol.chance import stream
from fextask.play.simulated import Background
from fextask.results.loading import load_results
from fextask.scoring import fit_norms
from fextask.sessions.simulated.cohort import DAY_SD, run_simulated
from fextask.stages.virtual.people import Person, seated
from fextask.store.database import scratch_database
from fextask.store.played.selection import Selection
from fextask.tasks.protocols import load_protocol

MEASURES = {"witch-assess": "ability", "sides-assess": "sides_control", "span-assess": "span_capacity"}
AGES = (60, 119)  # in months
WITHIN = 5
PEERS, POOLED_EACH_MONTH, SAMPLE, SAMPLES = 1000, 80, 300, 200


def first_scores(months: int, children: range) -> pd.DataFrame:
    """Of children of just this age. As in norms, a disengaged session does not count."""
    language = load_language("en")
    with scratch_database() as db:
        for name in MEASURES:
            protocol = load_protocol(name)
            for number in children:
                rng = stream(months, name, number)
                background = Background.at_age((months + 0.5) / 12, rng)
                today = Person.of(background, [protocol.game], rng).shifted(rng.gauss(0, DAY_SD))
                run_simulated(db, protocol, [None], seated(protocol, [today], rng), number, language)
        scores = load_results(db, Selection()).scores
    kept = scores["measure"].isin(MEASURES.values()) & ~scores["flag"].str.contains("disengaged")
    return scores.loc[kept, ["measure", "value"]].dropna().assign(months=months)


def average_scores(months: int) -> dict[str, float]:
    """An average child's: the median of many others of the same age."""
    return dict(first_scores(months, range(PEERS)).groupby("measure")["value"].median())


def percentiles(sample: pd.DataFrame, scores: list[float]) -> np.ndarray:
    norms = fit_norms(sample["months"], sample["value"])
    return np.asarray(norms.percentile([norms.youngest, norms.oldest], scores))


def main() -> None:
    print("All children are simulated.", flush=True)
    others = partial(first_scores, children=range(PEERS, PEERS + POOLED_EACH_MONTH))
    with ProcessPoolExecutor(2) as workers:
        averages = list(workers.map(average_scores, AGES))
        pool = pd.concat(workers.map(others, range(AGES[0], AGES[1] + 1)))
    for measure in MEASURES.values():
        children, scores = pool[pool["measure"] == measure], [each[measure] for each in averages]
        found = np.array([percentiles(children.sample(SAMPLE, random_state=seed), scores) for seed in range(SAMPLES)])
        for months, own in zip(AGES, found.T, strict=True):
            print(
                f"{measure} at {months} months: mean percentile {own.mean():.1f} "
                f"({verdict(abs(own.mean() - 50) <= WITHIN)}), SD {own.std():.1f}; "
                f"within {WITHIN} points in {np.mean(abs(own - 50) <= WITHIN):.0%} of {SAMPLES} samples"
            )


if __name__ == "__main__":
    main()
