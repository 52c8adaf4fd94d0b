"""Score Clumsy Witch sessions."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from fextask.stats.grouped import Estimates, Mask, difference
from fextask.stats.trimming import DEFAULT_TRIMMING
from fextask.tasks.witch.data.scores.ability import PROVISIONAL, Calibration, ability
from fextask.tasks.witch.data.scores.measures import GROUPS_ONLY, TIMED
from fextask.tasks.witch.data.scores.perseveration import perseverations
from fextask.tasks.witch.data.scores.slip_rates import slip_rates
from fextask.tasks.witch.data.scores.speed import speed_estimates
from fextask.tasks.witch.data.scores.timing import timing_estimates
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.data.scores.validity import witch_flags

FEWEST_FOR_RT_COST, FEWEST_FOR_ACCURACY_COST, FEWEST_FOR_FATIGUE = 10, 4, 3
SHORT_DELAY_MS = 1000


def score_sessions(
    sessions: pd.DataFrame,
    witch_trials: pd.DataFrame,
    *,
    calibration: Calibration = PROVISIONAL,
    trimming: str = DEFAULT_TRIMMING,
    errors: bool = True,
) -> pd.DataFrame:
    """Every Clumsy Witch measure, as in scores.csv, from the two tables of an export.

    `errors=False` leaves out the error profile, which takes most of the time.
    """
    trials = Trials(sessions, witch_trials, "trial", game="witch").using(trimming)
    table = trials.scores([*estimates(trials, calibration, errors), *timing_estimates(trials)], witch_flags(trials))
    table.loc[table["measure"].isin(TIMED), "trimming"] = trimming
    table.loc[table["measure"] == "ability", "calibration"] = calibration.name
    table.loc[table["measure"].isin(GROUPS_ONLY), "groups_only"] = 1
    return table


def score_ability(sessions: pd.DataFrame, witch_trials: pd.DataFrame, calibration: Calibration) -> pd.DataFrame:
    """Only the rows of `ability`, and without the sessions' flags."""
    trials = Trials(sessions, witch_trials, "trial", game="witch")
    return trials.scores([("ability", ability(trials, calibration))], []).assign(calibration=calibration.name)


def estimates(trials: Trials, calibration: Calibration, errors: bool) -> Iterator[tuple[str, Estimates]]:
    groups, moves, right = trials.groups, trials.moves, trials.right
    yield "ability", ability(trials, calibration)
    yield "level_reached", _level_reached(trials)
    yield "accuracy", groups.proportion(trials.yes("correct"), moves)
    level = trials.number("level")
    yield "training_level", groups.median(level, moves & np.isfinite(level))
    remembered = moves & trials.yes("covered")
    for dice in (1, 2, 3, 4):
        yield f"accuracy_dice_{dice}", groups.proportion(right, remembered & (trials.dice == dice))
    short = trials.number("planned_delay_ms") <= SHORT_DELAY_MS
    yield "accuracy_short_delay", groups.proportion(right, remembered & short)
    yield "accuracy_long_delay", groups.proportion(right, remembered & ~short)
    yield from _costs(trials)
    yield "perseveration_rate", perseverations(trials)
    yield from speed_estimates(trials)
    yield from _fatigue(trials)
    if errors:
        yield from ((f"slip_{slip}", found) for slip, found in slip_rates(trials).items())


def _level_reached(trials: Trials) -> Estimates:
    """A rung is scored only once its practice is passed, so the highest with a scored trial is the highest passed."""
    groups, on_ladder = trials.groups, trials.given("rung")
    highest = np.zeros(groups.size)
    np.maximum.at(highest, groups.of_row[trials.moves & on_ladder], trials.number("rung")[trials.moves & on_ladder])
    found = Estimates.of(highest, np.nan, np.nan, groups.count(trials.moves & on_ladder))
    found = found.without(trials.silent & groups.any(on_ladder), "no_answers")
    return found.without((highest == 0) & ~groups.any(trials.failed_practice & on_ladder), "too_few_trials")


def _costs(trials: Trials) -> Iterator[tuple[str, Estimates]]:
    groups = trials.groups
    ladder = groups.any(trials.given("rung"))
    for name, sides in _contrasts(trials).items():
        harder, easier = (groups.median(trials.move_rt, trials.timed(rows)) for rows in sides)
        yield (
            f"{name}_cost_ms",
            difference(harder, easier, trials.fewest(FEWEST_FOR_RT_COST)).without(ladder, "ladder_too_short"),
        )
        harder, easier = (groups.proportion(trials.right, rows) for rows in sides)
        yield f"{name}_cost_accuracy", difference(harder, easier, trials.fewest(FEWEST_FOR_ACCURACY_COST))


def _contrasts(trials: Trials) -> dict[str, tuple[Mask, Mask]]:
    repeats = trials.in_sequence & trials.equals("transition", "repeat")
    single = trials.in_sequence & ~trials.yes("mixed")
    reversible = trials.moves & (trials.number("pips") != 5)  # with five, both directions reach the same square
    fex, witch = reversible & trials.equals("figure", "fex"), reversible & trials.equals("figure", "witch")
    return {
        "fex": (fex & trials.like(witch), witch & trials.like(fex)),
        "hat": (reversible & trials.equals("look", "hat"), reversible & trials.equals("look", "face")),
        "turn": (reversible & trials.turns, reversible & trials.given("arrow") & ~trials.turns),
        "switch": (trials.in_sequence & trials.equals("transition", "switch"), repeats),
        "mixing": (repeats & trials.like(single), single & trials.like(repeats)),
    }


def _fatigue(trials: Trials) -> Iterator[tuple[str, Estimates]]:
    groups, first = trials.groups, trials.moves & (trials.number("rung") == 1)
    again = trials.moves & ~trials.given("rung") & trials.like(first)
    late, early = (groups.proportion(trials.right, rows) for rows in (again, first))
    yield "fatigue_accuracy", difference(late, early, trials.fewest(FEWEST_FOR_FATIGUE))
