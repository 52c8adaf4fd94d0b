"""Whether calibrating on 100 simulated children removes false weaknesses in further ones, and keeps the real ones.

python -m benchmarks.measures.calibrated_profile [--children 400] [--samples 3]
"""

import argparse
from collections.abc import Sequence

import numpy as np
import pandas as pd

from benchmarks.measures.process_profile import MIXED, TRUE_NAMES
from benchmarks.support.cohorts import verdict
from benchmarks.support.varied_children import Design, Played, Visit, played
from fextask.scoring import Calibration, fit_calibration
from fextask.stages.virtual.population import Population
from fextask.tasks.witch.data.scores.ability import PROVISIONAL
from fextask.tasks.witch.data.scores.children import score_children

SAMPLE = 100  # children, whose four processes differ as usual
ASSESSED = [Visit("witch-assess")]
TRAINED = [*ASSESSED, *[Visit("witch-coach")] * 4]
SAMPLES = {"192 mixed trials": MIXED, "witch-assess": ASSESSED}
# Of the samples, of the children with no weakness, and of those with one. No child is in two of them.
SEEDS = {Population.PLAIN: (16_000, 12_000, 18_000), Population.VARIED: (17_000, 11_000, 13_000)}
Fits = dict[str, list[Calibration]]  # by what their samples played


def calibrations(population: Population, visits: Sequence[Visit], samples: int) -> list[Calibration]:
    first_seed = SEEDS[population][0]
    cohorts = (played(Design(visits, population=population), SAMPLE, first_seed + 10 * n) for n in range(samples))
    return [fit_calibration(cohort.sessions, cohort.trials, "fitted")[0] for cohort in cohorts]


def stands_out(cohort: Played, fits: Fits, process: str | None = None) -> pd.DataFrame:
    """Whether this process does, or with None, any: a row for each child, and a column for each calibration."""
    columns = {}
    for sample, each in {"assumed": [PROVISIONAL], **fits}.items():
        for number, calibration in enumerate(each):
            table = score_children(cohort.sessions, cohort.trials, calibration)["profiles"]
            rows = table[table["process"] == process] if process else table
            columns[sample, number] = rows.groupby("child")["stands_out"].max()
    return pd.DataFrame(columns)


def standard_error(values: pd.Series) -> float:
    return float(values.std() / np.sqrt(len(values)))


def compare(title: str, found: pd.DataFrame, planted: bool) -> None:
    """A standard error allows both for which children were tested and for which were calibrated on."""
    before = found["assumed", 0]
    print(f"  {title}, {len(found)} children: {before.mean():.1%} (SE {standard_error(before):.1%}) with assumed loads")
    for sample in SAMPLES:
        after = pd.DataFrame(found[sample])
        by_child, by_sample = after.mean(axis=1), after.mean()
        error, error_of_change = (
            np.hypot(standard_error(own), standard_error(by_sample)) for own in (by_child, by_child - before)
        )
        change = by_child.mean() - before.mean()
        target = f"as often: {verdict(change >= 0)}" if planted else f"at most 10%: {verdict(by_child.mean() <= 0.1)}"
        print(
            f"    calibrated on {sample}: {by_child.mean():.1%} (SE {error:.1%}; samples {by_sample.min():.1%} to "
            f"{by_sample.max():.1%}), a change of {change:+.1%} (SE {error_of_change:.1%}); {target}"
        )


def run(population: Population, children: int, samples: int) -> None:
    _, without_weakness, with_weakness = SEEDS[population]
    fits = {sample: calibrations(population, visits, samples) for sample, visits in SAMPLES.items()}
    print(f"{population} children")
    for sample, each in fits.items():
        print(f"  mean loads from {sample}: {pd.DataFrame([fit.loads for fit in each]).mean().round(2).to_dict()}")
    equal = played(Design(MIXED, own_parts=False, population=population), children, without_weakness)
    compare("a false weakness", stands_out(equal, fits), planted=False)
    found = []
    for n, (process, true_name) in enumerate(TRUE_NAMES.items()):
        design = Design(MIXED, true_name, own_parts=False, population=population)
        found.append(stands_out(played(design, children * 3 // 8, with_weakness + 100 * n), fits, process))
        compare(f"{process}, worse by 2", found[-1], planted=True)
    compare("all four planted weaknesses", pd.concat(found), planted=True)
    trained = played(Design(TRAINED, own_parts=False, population=population), children // 4, without_weakness + 500)
    compare("a false weakness after four sessions of training", stands_out(trained, fits), planted=False)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--children", type=int, default=400)
    parser.add_argument("--samples", type=int, default=3, help="to calibrate on, each of 100 children")
    arguments = parser.parse_args()
    for kind in SEEDS:
        run(kind, arguments.children, arguments.samples)
