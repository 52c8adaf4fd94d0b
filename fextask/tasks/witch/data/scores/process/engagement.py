"""Whether a child gave up trying for a long stretch of a session.

Three accounts are weighed: no stretch of guessing, a short drift such as any child has, and a long stretch. A guess
falls anywhere, whereas the errors of a child who is trying fall where slips lead. So a weak child is not taken for one
who gave up.
"""

import numpy as np
from scipy import special

from fextask.stats.grouped import Floats, Mask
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
    each, ends = np.arange(len(n)), np.arange(n.max() + 1)
    padded = np.zeros((len(n), len(ends), evidence.shape[1]))
    padded[session, np.arange(len(session)) - (np.cumsum(n) - n)[session] + 1] = evidence
    before = padded.cumsum(axis=1)  # so a stretch's evidence is the difference between its two ends
    to_end = np.where((ends <= n[:, None])[..., None], before + log_kinds[:, None], -np.inf)

    short = np.ones(len(n))
    for length in range(1, LONG_TRIALS):
        prior = DRIFT_BEGINS * DRIFT_ENDS * (1 - DRIFT_ENDS) ** (length - 1)
        short += prior * np.exp(to_end[:, length:] - before[:, :-length]).sum(axis=(1, 2))

    latest_start = ends - np.maximum(LONG_TRIALS, np.ceil(LONG_SHARE * n).astype(int))[:, None]
    from_any_start = np.logaddexp.accumulate(-before, axis=1)[each[:, None], np.maximum(latest_start, 0)]
    ending = np.where(latest_start >= 0, np.logaddexp.reduce(to_end + from_any_start, axis=2), -np.inf)
    starts = np.maximum(latest_start[each, n] + 1, 1)
    lasting = ending[each, n] - np.log(starts)
    anywhere = np.logaddexp.reduce(ending, axis=1) - np.log(special.comb(starts + 1, 2))
    return np.asarray(np.logaddexp(np.log(LASTING_ODDS) + lasting, np.log(PASSING_ODDS) + anywhere) > np.log(short))
