"""Signal detection, for counts or arrays of counts."""

from typing import Any

import numpy as np
from scipy import special

from fextask.stats.grouped import Z95, Estimates


def detection(hits: Any, signals: Any, false_alarms: Any, noises: Any) -> tuple[Estimates, Estimates]:
    """d' and the criterion c, by the log-linear rule: each rate is (count + 0.5) / (total + 1).

    The intervals come from the delta method. A positive criterion is reluctance to say "signal".
    """
    z, variance = [], 0
    for count, total in ((hits, signals), (false_alarms, noises)):
        rate = (count + 0.5) / (total + 1)
        z.append(special.ndtri(rate))
        variance += rate * (1 - rate) / (total + 1) * 2 * np.pi * np.exp(z[-1] ** 2)
    half = Z95 * np.sqrt(variance)
    dprime, criterion = z[0] - z[1], -(z[0] + z[1]) / 2
    return (
        Estimates.of(dprime, dprime - half, dprime + half, signals + noises),
        Estimates.of(criterion, criterion - half / 2, criterion + half / 2, signals + noises),
    )
