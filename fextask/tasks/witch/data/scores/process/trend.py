"""How much better or worse a child was at everything in each period, against their own average.

Training gives the hardest trials and the switches only once a child has improved. Without allowing for that, the
processes that were also measured earlier would look like weaknesses.
"""

import numpy as np
import pandas as pd

from fextask.stats.grouped import Floats

SWEEPS = 20


def shared_gains(periods: pd.DataFrame, units: int) -> Floats:
    """By period's `unit`. Each value is fitted as its process's plus its period's, weighted by its precision."""
    rows = periods[(periods["process"] != "lapses") & periods["value"].notna()]
    value, unit = rows["value"].to_numpy(float), rows["unit"].to_numpy(np.intp)
    weight = 1 / (rows["ci_high"].to_numpy(float) - value) ** 2
    child = rows.groupby(["child", "simulated"]).ngroup().to_numpy()
    process = rows.groupby(["child", "simulated", "process"]).ngroup().to_numpy()

    def mean_of(group: np.ndarray, cells: Floats, weights: Floats = weight) -> Floats:
        return np.asarray(np.bincount(group, weights * cells)[group] / np.bincount(group, weights)[group])

    gain = np.zeros(len(rows))
    for _ in range(SWEEPS):
        gain = mean_of(unit, value - mean_of(process, value - gain))
    gains = np.zeros(units)
    gains[unit] = gain - mean_of(child, gain, 1 / np.bincount(unit)[unit])
    return gains
