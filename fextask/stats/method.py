"""How sessions are scored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from fextask.stats.trimming import DEFAULT_TRIMMING


@dataclass(frozen=True)
class Weights:
    """Named difficulty weights, and the SD of the normal prior on the measure, whose mean is 0. All are in logits."""

    name: str
    weights: Mapping[str, float]
    prior_sd: float
    loads: Mapping[str, float] = field(default_factory=dict)  # of the task's profile; without any, it assumes its own

    def settings(self) -> dict[str, Any]:
        """All but the name, for storing. Empty loads are left out, so that a locked plan stays as it was written."""
        loads = {"loads": dict(self.loads)} if self.loads else {}
        return {"weights": dict(self.weights), "prior_sd": self.prior_sd, **loads}


@dataclass(frozen=True)
class Method:
    """Results name the calibration and the trimming, so that scores from different methods are never mixed up."""

    calibration: Weights
    trimming: str = DEFAULT_TRIMMING
    errors: bool = True  # whether to analyse the kinds of error too, which is slow
