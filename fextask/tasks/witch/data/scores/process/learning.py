"""Which rules a child knows by now, from what each of their sessions showed."""

import numpy as np
import pandas as pd
from scipy import special

from fextask.stats.grouped import Floats, Mask
from fextask.tasks.witch.data.scores.process.choices import Choices, Whole
from fextask.tasks.witch.data.scores.process.readings import UNLEARNED_PRIOR, Readings
from fextask.tasks.witch.data.scores.trials import Trials
from fextask.tasks.witch.play.rules.moves import Rule

LEARNS, FORGETS = 0.3, 0.02  # the chances between one session that uses a rule and the next
# Probabilities of not knowing a rule: to be called not learned, to be flagged after a failed practice, to be learned.
SURE, AFTER_FAILED_PRACTICE, KNOWN_BELOW = 0.8, 0.3, 0.02
FEWEST_TO_KNOW = 4  # trials that test the rule
_FIRMEST = 1e-6  # no one session is taken as certain


def rule_not_learned(trials: Trials, readings: Readings) -> Mask:
    """By session."""
    limit = np.where(_practice_passed(trials) == 0, AFTER_FAILED_PRACTICE, SURE)
    return np.asarray((readings.unlearned > limit).any(axis=1) & ~readings.disengaged)


def rule_table(trials: Trials, choices: Choices, readings: Readings, child: Whole, children: int) -> pd.DataFrame:
    """A row for each child and rule. `child` numbers the sessions' children, and the sessions are in order of time."""
    counts = np.column_stack(
        [np.bincount(choices.session[choices.testing(rule)], minlength=len(child)) for rule in Rule]
    )
    counts[readings.disengaged] = 0
    odds = np.exp(special.logit(np.clip(readings.unlearned, _FIRMEST, 1 - _FIRMEST)) - special.logit(UNLEARNED_PRIOR))
    passed = _practice_passed(trials)

    unlearned = np.full((children, len(Rule)), UNLEARNED_PRIOR)
    n, latest_practice = np.zeros(unlearned.shape, int), np.full(unlearned.shape, np.nan)
    earlier_sessions = pd.Series(child).groupby(child).cumcount().to_numpy()
    for number in range(earlier_sessions.max(initial=-1) + 1):
        sessions = np.flatnonzero(earlier_sessions == number)
        who = child[sessions]
        before = unlearned[who]
        before = np.where(n[who] > 0, before * (1 - LEARNS) + (1 - before) * FORGETS, before)
        after = before * odds[sessions] / (before * odds[sessions] + 1 - before)
        unlearned[who] = np.where(counts[sessions] > 0, after, unlearned[who])
        n[who] += counts[sessions]
        latest_practice[who] = np.where(np.isnan(passed[sessions]), latest_practice[who], passed[sessions])

    status = np.select(
        [n == 0, unlearned > SURE, (unlearned < KNOWN_BELOW) & (n >= FEWEST_TO_KNOW)],
        ["not_tested", "not_learned", "learned"],
        "unclear",
    )
    columns = {
        "status": status,
        "probability_learned": np.where(n > 0, 1 - unlearned, np.nan),
        "n": n,
        "practice_passed": latest_practice,
    }
    index = pd.MultiIndex.from_product([range(children), [rule.value for rule in Rule]], names=["unit", "rule"])
    return pd.DataFrame({name: cells.ravel() for name, cells in columns.items()}, index).reset_index()


def _practice_passed(trials: Trials) -> Floats:
    """By session and rule, for the rung of a ladder that brought it in: 1 or 0, or NaN if it was not finished."""
    groups, rung = trials.groups, trials.number("rung")
    ended_by_practice = (trials.sessions["stop_reason"] == "practice_not_passed").to_numpy()
    uses: dict[Rule, Mask] = {
        Rule.GREEN: trials.given("arrow"),
        Rule.BLUE: trials.given("look"),
        Rule.FEX: trials.equals("figure", "fex"),
        Rule.ORANGE: trials.given("other_square"),
    }
    columns = []
    for rows in uses.values():
        first = np.full(groups.size, np.nan)
        np.fmin.at(first, groups.of_row[rows], rung[rows])
        on_its_rung = rung == first[groups.of_row]
        tried = groups.any(on_its_rung & trials.yes("practice") & ~trials.yes("guided") & trials.answered)
        scored = groups.any(on_its_rung & ~trials.yes("practice"))
        columns.append(np.select([tried & scored, tried & ended_by_practice], [1.0, 0.0], np.nan))
    return np.column_stack(columns)
