"""How sessions are scored."""

from collections.abc import Mapping
from dataclasses import dataclass

from fextask.stats.trimming import DEFAULT_TRIMMING


@dataclass(frozen=True)
class Weights:
    """Named difficulty weights, and the SD of the normal prior on ability, whose mean is 0. All are in logits."""

    name: str
    weights: Mapping[str, float]
    prior_sd: float


@dataclass(frozen=True)
class Method:
    """Results name the calibration and the trimming. Without `errors`, slow analyses of errors are left out."""

    calibration: Weights
    trimming: str = DEFAULT_TRIMMING
    errors: bool = True
