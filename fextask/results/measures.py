"""Every task's measures and flags together."""

from collections.abc import Iterable

import pandas as pd

from fextask.stats.measures import SHARED_FLAGS, SHARED_REASONS
from fextask.tasks.catalogue import TASKS

_SCORINGS = [task.scoring for task in TASKS.values()]


def _all_flags() -> dict[str, str]:
    """Tasks may raise the same flag, each for its own cause."""
    flags = dict(SHARED_FLAGS)
    for scoring in _SCORINGS:
        for flag, meaning in scoring.flags.items():
            flags[flag] = f"{flags[flag]} {meaning}" if flag in flags else meaning
    return flags


GROUPS = {heading: measures for scoring in _SCORINGS for heading, measures in scoring.measures.items()}
MEASURES = {measure.name: measure for measures in GROUPS.values() for measure in measures}
FOR_ONE_CHILD = {
    heading: [measure for measure in measures if not measure.groups_only] for heading, measures in GROUPS.items()
}
FLAGS = _all_flags()
REASONS = SHARED_REASONS | {reason: meaning for scoring in _SCORINGS for reason, meaning in scoring.reasons.items()}
PLAUSIBLE = {name: ends for scoring in _SCORINGS for name, ends in scoring.plausible.items()}
JUDGED_FOR_CHANGE = [scoring.headline for scoring in _SCORINGS if scoring.judges_change]


def flag_meaning(flag: str, game: str) -> str:
    return TASKS[game].scoring.flags.get(flag) or FLAGS[flag]


def flags_in(cells: Iterable[str]) -> list[str]:
    """Those that are raised in these cells of the scores' column `flag`."""
    raised = {flag for cell in set(cells) for flag in cell.split()}
    return [flag for flag in FLAGS if flag in raised]


def on_trained_task(game: str, has_trained: bool) -> bool:
    return bool(has_trained) and not TASKS[game].untrained


def rests_on_times(measure: str) -> bool:
    """Whether a measure must be kept apart by kind of device. It is false of any other name, such as an outcome's."""
    return measure in MEASURES and MEASURES[measure].rests_on_times


def for_one_child(scores: pd.DataFrame) -> pd.DataFrame:
    """The scores that have a value and may be shown for one child. For some measures, that depends on the session."""
    return scores[scores["value"].notna() & (scores["groups_only"] != 1)]
