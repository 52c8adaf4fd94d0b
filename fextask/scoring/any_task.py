"""Score any task from its table of trials alone."""

import pandas as pd

from fextask.errors import DataError, near_match
from fextask.stats.bare_trials import with_sessions
from fextask.stats.method import Method
from fextask.stats.trimming import DEFAULT_TRIMMING
from fextask.tasks.catalogue import TASKS
from fextask.tasks.sides.data.other_labs import as_sides_trials
from fextask.tasks.span.data.other_labs import as_span_trials
from fextask.tasks.witch.data.scores.ability import PROVISIONAL, Calibration

_FROM_OTHER_LABS = {"sides": as_sides_trials, "span": as_span_trials}


def score_trials(
    task: str, trials: pd.DataFrame, *, calibration: Calibration = PROVISIONAL, trimming: str = DEFAULT_TRIMMING
) -> pd.DataFrame:
    """A task's measures, as in scores.csv, for each `child` and `session` of a table with a row for each trial.

    `task` is "witch", "soup", "sides" or "span", and `trials` that task's table from an export (for Soup,
    soup_decisions). Sessions are taken to be finished. Two tasks also take another lab's table, in the order played:

    - "sides", for Hearts and Flowers: child, block (hearts, flowers or mixed), rule (heart or flower), correct and
      rt_ms. A wrong trial with no time, or a time of 0, is a time-out.
    - "span", for Corsi blocks: child, direction (forward or backward), length and correct.

    Both may have `session`, if a child was tested more than once, and `practice` (1 or 0).
    """
    if task not in TASKS:
        raise DataError(
            f'There is no task "{task}". {near_match(str(task), TASKS, "Choose " + ", ".join(TASKS) + ".")}'
        )
    sessions, keyed = with_sessions(trials, task)
    complete = _FROM_OTHER_LABS[task](keyed) if task in _FROM_OTHER_LABS else keyed
    frames = {TASKS[task].tables.answers: complete}
    scores = TASKS[task].scoring.score(sessions, frames, Method(calibration, trimming))
    return scores.assign(session=scores["session"].map(sessions.set_index("session")["label"]))
