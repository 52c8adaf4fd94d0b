"""A session's timing summary."""

from collections.abc import Iterator

import numpy as np

from fextask.stats.grouped import Estimates
from fextask.tasks.witch.data.scores.trials import Trials

NOMINAL_FRAME_MS = 1000 / 60


def mistimed_share(trials: Trials) -> Estimates:
    frame_ms = trials.sessions["frame_ms"].to_numpy(float, na_value=np.nan)
    # With vertical sync an error is a whole number of frames, so more than half a frame means a dropped one.
    allowed = np.where(np.isfinite(frame_ms), frame_ms / 2, NOMINAL_FRAME_MS)[trials.groups.of_row]
    return trials.groups.proportion(np.abs(trials.number("slip_ms")) > allowed, trials.scored & trials.given("slip_ms"))


def timing_estimates(trials: Trials) -> Iterator[tuple[str, Estimates]]:
    paced, worst = trials.scored & trials.given("slip_ms"), np.zeros(trials.groups.size)
    np.maximum.at(worst, trials.groups.of_row[paced], np.abs(trials.number("slip_ms")[paced]))
    yield "timing_slipped", mistimed_share(trials)
    yield "timing_worst_slip_ms", Estimates.of(worst, np.nan, np.nan, trials.groups.count(paced)).needing(1)
