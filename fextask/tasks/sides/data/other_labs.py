"""Read trials of Hearts and Flowers, whose two rules are those of Sides."""

import numpy as np
import pandas as pd

from fextask.errors import DataError
from fextask.stats.bare_trials import in_our_words, with_answers

_RULES = {
    **dict.fromkeys(("same", "heart", "hearts", "congruent"), "same"),
    **dict.fromkeys(("opposite", "flower", "flowers", "incongruent"), "opposite"),
}
_SIDES = {"left": "left", "right": "right"}


def as_sides_trials(trials: pd.DataFrame) -> pd.DataFrame:
    trials = with_answers(trials, rt_tells_timeouts=True).sort_values(["session", "trial"], kind="stable")
    if "mixed" not in trials:
        blocks = in_our_words(trials, "block", _RULES | {"mixed": "mixed"})
        trials = trials.assign(block=blocks, mixed=(blocks == "mixed").astype(int))
        if "rule" not in trials and not trials["mixed"].any():
            trials["rule"] = blocks
    trials["rule"] = in_our_words(trials, "rule", _RULES)
    if "block" in trials and (clash := trials["block"].isin(_RULES) & (trials["block"] != trials["rule"])).any():
        raise DataError(f"{clash.sum()} trials have the other rule than their block. Call a block with both mixed.")
    if "transition" not in trials:
        trials["transition"] = _transitions(trials)
    answered = trials.dropna(subset="response") if "response" in trials else trials[:0].assign(response="")
    return trials.assign(response=in_our_words(answered, "response", _SIDES))


def _transitions(trials: pd.DataFrame) -> pd.Series:
    """The first trial of a mixed block has none."""
    place = trials[["session", "mixed", "practice"]]
    follows = (place == place.shift()).all(axis=1) & (trials["mixed"] == 1)
    kinds = np.where(trials["rule"] == trials["rule"].shift(), "repeat", "switch")
    return pd.Series(kinds, trials.index).where(follows)
