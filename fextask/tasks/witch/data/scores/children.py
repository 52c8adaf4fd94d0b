"""Score each child over all their sessions: the profile, how it has moved, and the rules that they know."""

from dataclasses import replace

import numpy as np
import pandas as pd

from fextask.stats.rows import in_time_order
from fextask.tasks.witch.data.scores.ability import PROVISIONAL, Calibration
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole
from fextask.tasks.witch.data.scores.process.learning import rule_table
from fextask.tasks.witch.data.scores.process.likelihood import Evidence
from fextask.tasks.witch.data.scores.process.loads import ASSUMED
from fextask.tasks.witch.data.scores.process.profile import profiles
from fextask.tasks.witch.data.scores.process.readings import read_sessions
from fextask.tasks.witch.data.scores.process.trend import shared_gains
from fextask.tasks.witch.data.scores.trials import Trials

TRIALS_IN_PERIOD, MOST_PERIODS = 150, 4
_WHO = ["child", "simulated"]


def score_children(
    sessions: pd.DataFrame, witch_trials: pd.DataFrame, calibration: Calibration = PROVISIONAL
) -> dict[str, pd.DataFrame]:
    """The tables `profiles`, `profile_periods` and `rules`, from all of these sessions. Each must have a child.

    Which rules a child knows is read with the assumed loads under any calibration, as a session's flags are.
    """
    calibration = calibration if calibration.loads else PROVISIONAL
    trials = Trials(in_time_order(sessions), witch_trials, "trial", game="witch")
    choices = Choices.of(trials)
    readings = read_sessions(trials, choices)
    evidence = Evidence.of(trials, readings, calibration.loads or ASSUMED)

    child, children = _units(trials.sessions, _WHO)
    answers = np.bincount(choices.session[choices.answered], minlength=len(child))
    in_periods = trials.sessions.assign(period=_periods(child, answers))
    period, periods = _units(in_periods, [*_WHO, "period"])
    by_period = periods.merge(profiles(evidence, period[choices.session], len(periods)))
    gains = np.append(shared_gains(by_period, len(periods)), 0)  # the last is for a session that is in no period
    evidence = replace(evidence, gain=gains[period[choices.session]])
    overall = children[["unit", *_WHO]].merge(profiles(evidence, child[choices.session], len(children)))
    tables = {
        "profiles": overall.assign(calibration=calibration.name),
        "profile_periods": by_period.assign(calibration=calibration.name),
        "rules": children[["unit", *_WHO]].merge(rule_table(trials, choices, readings, child, len(children))),
    }
    return {name: table.drop(columns="unit") for name, table in tables.items()}


def _units(sessions: pd.DataFrame, keys: list[str]) -> tuple[Whole, pd.DataFrame]:
    """Group the sessions into units. Returns each session's unit, which is -1 if a key is empty, and the units."""
    grouped = sessions.groupby(keys)
    units = grouped["session"].agg(first_session="first", last_session="last").reset_index()
    return np.asarray(grouped.ngroup().fillna(-1), np.intp), units.assign(unit=np.arange(len(units)))


def _periods(child: Whole, answers: Whole) -> pd.Series:
    """Runs of whole sessions with about as many answers each, from 1. Empty for a child who has too few for two."""
    own = pd.Series(answers).groupby(child)
    total = own.transform("sum")
    count = (total // TRIALS_IN_PERIOD).clip(upper=MOST_PERIODS)
    middle = own.cumsum() - answers / 2
    period = (count * middle // total).where(answers > 0).groupby(child).rank(method="dense")
    return period.where(period.groupby(child).transform("max") > 1)
