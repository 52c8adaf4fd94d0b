"""Read trials of the Corsi block task, which Span follows."""

import numpy as np
import pandas as pd

from fextask.errors import DataError
from fextask.stats.bare_trials import in_our_words, with_answers
from fextask.stats.checking import column, numbers
from fextask.tasks.span.play.protocol import LANTERNS

_DIRECTIONS = {
    **dict.fromkeys(("forward", "forwards"), "forward"),
    **dict.fromkeys(("backward", "backwards", "reverse"), "backward"),
}


def as_span_trials(trials: pd.DataFrame) -> pd.DataFrame:
    lengths = numbers(column(trials, "length"), "The column length")
    if len(others := lengths[~np.isin(lengths, range(1, LANTERNS + 1))]):
        raise DataError(
            f"The column length holds {others[0]:g}. Give how many places were shown, from 1 to {LANTERNS}."
        )
    directions = in_our_words(trials, "direction", _DIRECTIONS)
    completed = with_answers(trials, rt_tells_timeouts=False)
    return completed.assign(direction=directions, block=1, slip_ms=completed.get("slip_ms", np.nan))
