"""Held-out percentiles from `fit_norms`, on real children's scores in ../shared/reference.

Over five folds, the share of children below the 10th, 50th and 90th percentile is taken in four bands of age.
"""

from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.support.cohorts import verdict
from fextask.scoring import fit_norms

REFERENCE = Path(__file__).resolve().parents[3] / "shared" / "reference"
SETS = {"norms_ppvt": "raw", "norms_bmi": "bmi"}
SMALL, DRAWS = 200, 20


def errors(children: pd.DataFrame, percentiles: pd.Series) -> np.ndarray:
    """In points. A child outside the sample's ages has no percentile."""
    bands = percentiles.dropna().groupby(pd.cut(children["age"], [4, 6, 8, 10, 13], right=False), observed=True)
    return np.abs([100 * (band < each).mean() - each for _, band in bands for each in (10, 50, 90)])


def held_out(children: pd.DataFrame) -> pd.Series:
    found = pd.Series(np.nan, children.index)
    for fold, own in children.groupby("fold"):
        rest = children[children["fold"] != fold]
        found[own.index] = fit_norms(rest["age"], rest["value"]).percentile(own["age"], own["value"])
    return found


def from_one_small_sample(children: pd.DataFrame, seed: int) -> float:
    """Five samples' errors would partly cancel, so one sample is fitted, and judged on all the other children."""
    sample = children.sample(SMALL, random_state=seed)
    others = children.drop(sample.index)
    found = pd.Series(
        fit_norms(sample["age"], sample["value"]).percentile(others["age"], others["value"]), others.index
    )
    return float(errors(children, found).mean())


def main() -> None:
    for name, column in SETS.items():
        children = pd.read_csv(REFERENCE / name / "data.csv").rename(columns={column: "value"}).query("4 <= age < 13")
        whole = errors(children, held_out(children))
        small = np.array([from_one_small_sample(children, seed) for seed in range(DRAWS)])
        print(
            f"{name}, {len(children)} children: mean error {whole.mean():.1f} ({verdict(whole.mean() <= 2.5)}), "
            f"worst {whole.max():.1f} ({verdict(whole.max() <= 6)}). From {SMALL} children: {small.mean():.1f} "
            f"({verdict(small.mean() <= 5)}), and {small.min():.1f} to {small.max():.1f} over {DRAWS} samples."
        )


if __name__ == "__main__":
    main()
