"""How the child picks which of two figures to move."""

from dataclasses import dataclass

import numpy as np

from fextask.stats.grouped import Floats, Mask


@dataclass(frozen=True)
class Way:
    prior: float
    learned: bool
    perseveration: float = 0.0  # the share of switches on which the last figure moves again
    witch_share: float | None = None  # for a child who takes no notice of the orange die


WAYS = (
    Way(0.32, learned=True, perseveration=0.05),
    Way(0.32, learned=True, perseveration=0.2),
    Way(0.2, learned=True, perseveration=0.5),
    Way(0.08, learned=True, perseveration=0.8),
    Way(0.04, learned=False, perseveration=1.0),
    Way(0.02, learned=False, witch_share=1.0),
    Way(0.01, learned=False, witch_share=0.5),
    Way(0.01, learned=False, witch_share=0.0),
)
USUAL = 1  # among WAYS
LEARNED = np.array([way.learned for way in WAYS])
PERSEVERATION = np.array([way.perseveration for way in WAYS])
WITCH_SHARE = np.array([np.nan if way.witch_share is None else way.witch_share for way in WAYS])


def picks_called(forgetting: Floats, perseverating: Floats, witch_share: Floats, fex: Mask) -> Floats:
    """The chance of moving the figure that was called. A forgotten orange die is guessed right half the time."""
    heeding = (1 - forgetting / 2) * (1 - perseverating)
    return np.where(np.isnan(witch_share), heeding, np.where(fex, 1 - witch_share, witch_share))
