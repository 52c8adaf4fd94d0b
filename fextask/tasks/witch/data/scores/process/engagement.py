"""Whether a child gave up trying for a long stretch of a session.

Three accounts are weighed: no stretch of guessing, a short drift such as any child has, and a long stretch. A guess
falls anywhere, whereas the errors of a child who is trying fall where slips lead. So a weak child is not taken for one
who gave up.
"""

import numpy as np
from scipy import special

from fextask.stats.grouped import Floats, Mask, ratio
from fextask.tasks.witch.data.scores.process.choices import Whole
from fextask.tasks.witch.data.scores.trials import Trials

LONG_TRIALS, LONG_SHARE = 8, 0.2  # a long stretch is at least both
LASTING_ODDS, PASSING_ODDS = 0.17, 0.03  # against no stretch: of a long one that lasts to the end, and of any other
DRIFT_BEGINS, DRIFT_ENDS = 0.015, 0.25  # on each trial
HURRIED_MS, HURRIED_SHARE = 500, 1 / 3  # of the session's median time for a right move
# How many times likelier each is in a child who has given up.
HURRIED_ODDS, SILENT_ODDS = 5, 3


def evidence_in_times(trials: Trials) -> Floats:
    """Each trial's log-odds of having given up, from its time alone."""
    usual = trials.groups.median(trials.move_rt, trials.all_moves & trials.right & np.isfinite(trials.move_rt)).value
    hurried = trials.move_rt < np.fmax(HURRIED_MS, HURRIED_SHARE * usual[trials.groups.of_row])
    silent = ~trials.given("chosen_cauldron")
    return np.asarray(np.log(HURRIED_ODDS) * (hurried & ~trials.right) + np.log(SILENT_ODDS) * silent)


def gave_up(evidence: Floats, session: Whole, log_kinds: Floats) -> Mask:
    """Whether a long stretch is likelier than the other two accounts together.

    `evidence` is the log-odds that each trial was a guess, for each kind of child. `log_kinds` weighs those.
    """
    n = np.bincount(session)
    long, short = _long_stretch(evidence, n, log_kinds), np.zeros(len(n))
    in_doubt = long > 1  # in the other sessions, a long stretch is not even likelier than no guessing
    if in_doubt.any():
        short[in_doubt] = _short_drift(evidence[in_doubt[session]], n[in_doubt], log_kinds[in_doubt])
    return long > 1 + short


def _short_drift(evidence: Floats, n: Whole, log_kinds: Floats) -> Floats:
    """By session, the odds of one short drift against no guessing. A drift's odds are the product of its trials'."""
    first_row, kinds = np.cumsum(n) - n, np.exp(log_kinds)
    ending_here = np.zeros((LONG_TRIALS - 1, *kinds.shape))  # by length, from 1
    anywhere = np.zeros_like(ending_here)
    for place in range(n.max()):
        going = np.flatnonzero(place < n)
        odds = np.zeros_like(kinds)
        odds[going] = np.exp(evidence[first_row[going] + place])
        ending_here[1:] = ending_here[:-1] * odds
        ending_here[0] = kinds * odds
        anywhere += ending_here
    prior = DRIFT_BEGINS * DRIFT_ENDS * (1 - DRIFT_ENDS) ** np.arange(LONG_TRIALS - 1)
    return np.asarray(prior @ anywhere.sum(axis=2))


def _long_stretch(evidence: Floats, n: Whole, log_kinds: Floats) -> Floats:
    """By session, the odds of a long stretch against no guessing. Overwhelming odds are infinite."""
    first_row = np.cumsum(n) - n
    shortest = np.maximum(LONG_TRIALS, np.ceil(LONG_SHARE * n).astype(int))
    starts = n - shortest + 1  # the places where one can start; a session that is too short has none
    # The log-odds of the shortest long stretch, which begins with the session and then slides on a trial at a time.
    of_shortest = np.zeros_like(log_kinds)
    for session, row in enumerate(first_row):
        of_shortest[session] = evidence[row : row + shortest[session]].sum(axis=0)
    with np.errstate(over="ignore"):
        ending_here = np.exp(of_shortest + log_kinds)  # the odds of all long stretches that end here, added up
        anywhere = ending_here.sum(axis=1)
        for start in range(1, starts.max()):
            going = np.flatnonzero(start < starts)
            gained = evidence[first_row[going] + start + shortest[going] - 1]
            of_shortest[going] = moved = of_shortest[going] + gained - evidence[first_row[going] + start - 1]
            ending_here[going] = odds = ending_here[going] * np.exp(gained) + np.exp(moved + log_kinds[going])
            anywhere[going] += odds.sum(axis=1)
        lasting = ending_here.sum(axis=1)
    stretches = special.comb(starts + 1, 2)
    return np.nan_to_num(LASTING_ODDS * ratio(lasting, starts) + PASSING_ODDS * ratio(anywhere, stretches))
