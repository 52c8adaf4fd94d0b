"""False alarms, coverage and power of `arm_effect`, in simulated studies with the faults of real ones.

Children drop out more if they are weak or train. Some lack a baseline, an age or a diagnosis, and one diagnosis is so
rare that an arm often has no outcome for it. The scores are drawn directly, and no game is played.
"""

import os
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
from scipy import special

from benchmarks.support.cohorts import verdict
from fextask import scoring

STUDIES, RETEST, DROPOUT, SITES = 1000, 0.6, 0.15, 2
COVARIATES = 7  # age, three diagnoses, and indicators for a missing baseline, age and diagnosis
DIAGNOSES = {"none": 0.7, "adhd": 0.17, "dyslexia": 0.1, "rare": 0.03}


@dataclass(frozen=True)
class Design:
    name: str
    per_arm: int
    effect: float  # in SDs
    class_size: int = 1  # on average
    icc: float = 0.0


DESIGNS = (
    Design("80 children, allocated singly", 40, 0.5),
    Design("12 classes of about 20, ICC .15", 120, 0.5, class_size=20, icc=0.15),
)


def simulated_study(design: Design, effect: float, rng: np.random.Generator) -> pd.DataFrame:
    units = 2 * design.per_arm // design.class_size
    sizes = rng.integers(design.class_size - 5, design.class_size + 6, units) if design.icc else np.ones(units, int)
    unit = np.repeat(np.arange(units), sizes)
    trained, site, count = unit % 2, unit // 2 % SITES, len(unit)

    def scores() -> np.ndarray:
        return np.asarray(rng.normal(0, design.icc**0.5, units)[unit] + rng.normal(0, (1 - design.icc) ** 0.5, count))

    def sometimes_missing(values: np.ndarray) -> pd.Series:
        return pd.Series(values).mask(rng.random(count) < 0.05)

    baseline, diagnosis = scores(), rng.choice(list(DIAGNOSES), count, p=list(DIAGNOSES.values()))
    outcome = RETEST * baseline + (1 - RETEST**2) ** 0.5 * scores() + effect * trained
    outcome += 0.3 * site - 0.3 * (diagnosis == "adhd") - 1.0 * (diagnosis == "rare")
    leaves = special.expit(-2.25 - 0.6 * baseline + 0.6 * trained + 1.5 * (diagnosis == "rare"))
    return pd.DataFrame(
        {
            "group": np.where(trained, "training", "control"),
            "site": site,
            "cluster": unit if design.icc else None,
            "baseline": sometimes_missing(baseline),
            "age": sometimes_missing(rng.normal(84, 10, count)),
            "diagnosis": sometimes_missing(diagnosis),
            "outcome": np.where(rng.random(count) < leaves, np.nan, outcome),
        }
    )


def analysed(design: Design, effect: float, number: int) -> pd.Series:
    """By intention to treat. The studies with an effect are other ones than those without."""
    children = simulated_study(design, effect, np.random.default_rng([number, int(effect > 0)]))
    return scoring.arm_effect(children, tell=len).iloc[0]


def main() -> None:
    print(f"All children are simulated. Each figure is from {STUDIES} studies, and a share near 5% is good to ± 1.4.")
    with ProcessPoolExecutor(os.cpu_count()) as pool:
        for design in DESIGNS:
            null, planted = (
                pd.DataFrame(pool.map(partial(analysed, design, effect), range(STUDIES), chunksize=25))
                for effect in (0.0, design.effect)
            )
            alarms, found = (null["p"] < 0.05).mean(), (planted["p"] < 0.05).mean()
            covered = ((planted["ci_low"] < design.effect) & (design.effect < planted["ci_high"])).mean()
            predicted = scoring.power(
                design.effect,
                design.per_arm,
                RETEST,
                dropout=DROPOUT,
                sites=SITES,
                covariates=COVARIATES,
                cluster_size=design.class_size,
                icc=design.icc,
            )
            print(f"{design.name}; {null['imputed'].sum() / null['n'].sum():.1%} drop out")
            print(f"  p < .05 with no effect: {alarms:.1%}: {verdict(0.035 <= alarms <= 0.065)}")
            print(f"  intervals that cover {design.effect} SD: {covered:.1%}: {verdict(0.93 <= covered <= 0.97)}")
            print(f"  mean estimate: {planted['effect'].mean():.3f}")
            print(f"  power: {found:.1%}, predicted {predicted:.1%}: {verdict(abs(found - predicted) <= 0.05)}")


if __name__ == "__main__":
    main()
