"""Results that rest on all of a child's sessions: change in each series, and the tasks' own tables."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from fextask.play.protocol.base import JUDGED_PURPOSES
from fextask.results.measures import JUDGED_FOR_CHANGE
from fextask.results.scoring import USUAL
from fextask.stats.change import Change, change_in, scored_series
from fextask.stats.method import Method
from fextask.tasks.catalogue import TASKS
from fextask.tasks.task import Frames

_SERIES = ["child", "protocol_hash", "simulated"]
_NAMING_A_SERIES = [*_SERIES, "protocol", "form", "measure", "calibration"]
_JUDGED_BY = ["value", "variance", "flag", "status", "phase", "trained"]  # the columns that `change_in` reads


def counting(sessions: pd.DataFrame) -> pd.DataFrame:
    """Registered children's sessions that are not excluded, and in which they answered."""
    return sessions[sessions["child"].notna() & sessions["excluded_reason"].isna() & (sessions["answered"] == 1)]


def score_children(sessions: pd.DataFrame, frames: Frames, method: Method = USUAL) -> Frames:
    tables: Frames = {}
    for task in TASKS.values():
        if task.scoring.of_children:
            tables |= task.scoring.of_children.score(counting(sessions), frames, method)
    return tables


def judged_series(sessions: pd.DataFrame, scores: pd.DataFrame) -> Iterator[tuple[pd.DataFrame, Change]]:
    """Each child's scored sessions of each protocol, with the change in them."""
    judged = sessions[sessions["purpose"].isin(JUDGED_PURPOSES)]
    if len(judged):
        for _, series in scored_series(judged, scores, JUDGED_FOR_CHANGE).groupby(_SERIES):
            yield series, change_in(series)


def change_rows(sessions: pd.DataFrame, scores: pd.DataFrame) -> list[dict[str, Any]]:
    """The exported table `changes`."""
    judged = sessions[sessions["purpose"].isin(JUDGED_PURPOSES)]
    if judged.empty:
        return []
    # Slicing a wide table of Arrow's strings once for each child would take longer than judging the change.
    scored = scored_series(judged, scores, JUDGED_FOR_CHANGE)[[*_NAMING_A_SERIES, *_JUDGED_BY]].astype(object)
    names = scored[_NAMING_A_SERIES].to_dict("records")
    rows = []
    for _, series in scored.reset_index(drop=True).groupby(_SERIES):
        rows.append(names[series.index[0]] | _change_cells(change_in(series)))
    return rows


def _change_cells(change: Change) -> dict[str, Any]:
    return {
        "change": change.size,
        "ci_low": change.low,
        "ci_high": change.high,
        "verdict": change.verdict.value,
        "sessions_before": change.sessions_before,
        "sessions_after": change.sessions_after,
        "comparison": change.comparison.value,
        "mean_before": change.before,
        "mean_after": change.after,
        "nap": change.nap.value if change.nap else None,
        "tau_u": change.tau_u,
    }
