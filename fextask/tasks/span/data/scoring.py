"""The measures of Span, and how they are scored."""

from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.grouped import Z95, Estimates, Mask
from fextask.stats.measures import Measure
from fextask.stats.method import Method
from fextask.stats.retest import retest
from fextask.stats.rows import Rows
from fextask.tasks.span.play.protocol import LANTERNS
from fextask.tasks.task import Frames, Scoring

DIRECTIONS = ("forward", "backward")
PRIOR_MEAN, PRIOR_SD = 4.0, 2.5  # of a capacity, in lanterns
MISTIMED_MS = 100
_GRID = np.linspace(-6, 14, 201)
_LENGTHS = np.arange(LANTERNS + 1)

MEASURES = [
    Measure("span_capacity", "Places held in mind", "number", "The mean of the two capacities."),
    Measure(
        "forward_capacity",
        "Capacity forwards",
        "number",
        "The length that is right half of the time, if each lantern costs one logit: the posterior mean, "
        f"from a normal prior ({PRIOR_MEAN:g}, SD {PRIOR_SD:g}).",
    ),
    Measure("backward_capacity", "Capacity backwards", "number", "The same, in reverse."),
    *(Measure(f"{way}_span", f"Longest {way}s", "level", "The longest right, or 0.") for way in DIRECTIONS),
    *(Measure(f"{way}_total", f"Total {way}s", "level", "Span times trials right.") for way in DIRECTIONS),
]
REASONS = {"not_finished": "The session ended before that part did."}
FLAGS = {
    "disengaged": "In Span, over half of the trials timed out.",
    "badly_timed": f"In Span, a light or a gap was over {MISTIMED_MS} ms out.",
}


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    """No measure depends on the method."""
    rows = Rows(sessions, frames["span_trials"], "trial", game="span")
    scored = ~rows.yes("practice") & ~rows.equals("outcome", "spoiled")
    found = {}
    for way in DIRECTIONS:
        own = scored & rows.equals("direction", way)
        for name, estimates in _of_direction(rows, own):
            found[f"{way}_{name}"] = estimates.without(_cut_short(rows, own), "not_finished").needing(1)
    found["span_capacity"] = _mean(found["forward_capacity"], found["backward_capacity"])
    return rows.scores(((each.name, found[each.name]) for each in MEASURES), _flags(rows, scored))


def _of_direction(rows: Rows, own: Mask) -> Iterator[tuple[str, Estimates]]:
    groups, length = rows.groups, rows.number("length")
    right, wrong = (
        np.column_stack([groups.count(own & answers & (length == each)) for each in _LENGTHS])
        for answers in (rows.yes("correct"), ~rows.yes("correct"))
    )
    n, margin = groups.count(own), _GRID - _LENGTHS[:, None]
    likelihood = right @ special.log_expit(margin) + wrong @ special.log_expit(-margin)
    posterior = special.softmax(likelihood - ((_GRID - PRIOR_MEAN) / PRIOR_SD) ** 2 / 2, axis=1)
    mean = posterior @ _GRID
    half = Z95 * np.sqrt(posterior @ _GRID**2 - mean**2)
    yield "capacity", Estimates.of(mean, mean - half, mean + half, n)
    span = np.where(right > 0, _LENGTHS, 0).max(axis=1)
    yield "span", Estimates.of(span, np.nan, np.nan, n)
    yield "total", Estimates.of(span * right.sum(axis=1), np.nan, np.nan, n)


def _cut_short(rows: Rows, own: Mask) -> Mask:
    """The session is unfinished, and its last block is one of these."""
    block = pd.Series(rows.number("block"))
    in_last = (block == block.groupby(rows.groups.of_row).transform("max")).to_numpy()
    return np.asarray((rows.sessions["status"] != "complete").to_numpy() & rows.groups.any(own & in_last))


def _mean(one: Estimates, other: Estimates) -> Estimates:
    value, half = (one.value + other.value) / 2, np.hypot(one.high - one.value, other.high - other.value) / 2
    unfinished = (one.reason == "not_finished") | (other.reason == "not_finished")
    return Estimates.of(value, value - half, value + half, one.n + other.n).without(unfinished, "not_finished")


def _flags(rows: Rows, scored: Mask) -> Iterator[tuple[str, Mask]]:
    yield from rows.session_flags()
    yield from rows.practice_flags()
    timeouts = rows.groups.count(scored & rows.equals("outcome", "timeout"))
    yield "disengaged", timeouts > rows.groups.count(scored) / 2
    yield "badly_timed", rows.groups.any(scored & (np.abs(rows.number("slip_ms")) > MISTIMED_MS))


SCORING = Scoring(
    measures={"Span": MEASURES},
    flags=FLAGS,
    reasons=REASONS,
    score=_score,
    headline="span_capacity",
    plausible={
        "span_capacity": (-6, 14),
        "forward_capacity": (-6, 14),
        "backward_capacity": (-6, 14),
        "forward_total": (0, 144),
        "backward_total": (0, 144),
    },
    judges_change=True,
    normed=["span_capacity", "forward_capacity", "backward_capacity"],
    reliability=lambda sessions, frames, method, _: retest(sessions, _score(sessions, frames, method)),
)
