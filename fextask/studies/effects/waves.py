"""Tell baselines from outcomes by their dates, for results that belong to no study's visits."""

from collections.abc import Callable

import pandas as pd

from fextask.errors import DataError
from fextask.wording import counted

FEWEST_PEERS = 3
CLEAR_SHARE = 0.8  # of the children with two values, so many must lie across one day for there to be two waves


def before_and_after(
    values: pd.DataFrame, children: pd.DataFrame, outcomes_from: pd.Timestamp | None, tell: Callable[[str], object]
) -> tuple[pd.Series, pd.Series]:
    """Each child's first value of the first wave, and last of the second. `values` has child, day and value, in order.

    A child who was seen only once may have missed either wave. The days on which their classmates were seen tell which.
    """
    spans = (
        values.groupby("child")["day"].agg(first="min", last="max", count="size").join(children[["cluster", "site"]])
    )
    twice = spans[spans["count"] > 1]
    if outcomes_from is None and twice.empty:
        raise DataError(
            "No child has two values, so baselines cannot be told from outcomes. Give the first day of the outcomes "
            "with --outcomes-from."
        )
    before = {}
    after = {}
    unclear = []
    for child, own in values.groupby("child"):
        peers = _peers(spans.loc[[child]].iloc[0], twice)
        if cut := outcomes_from or _day_between_waves(peers):
            early, late = own[own["day"] < cut], own[own["day"] >= cut]
        elif len(own) > 1:  # children started at different times
            early, late = own[:1], own[-1:]
        else:
            may_be_early = own["day"] <= peers["first"].max()
            may_be_late = own["day"] >= peers["last"].min()
            early, late = own[may_be_early & ~may_be_late], own[may_be_late & ~may_be_early]
            if early.empty and late.empty:
                unclear.append(str(child))
        if len(early):
            before[child] = early["value"].iloc[0]
        if len(late):
            after[child] = late["value"].iloc[-1]
    if unclear:
        tell(f"Not used, as their only value could be a baseline or an outcome: {', '.join(unclear)}.")
    if only_later := len(after.keys() - before.keys()):
        tell(
            f"{counted(only_later, 'child was', 'children were')} seen only at the time of the outcomes, "
            "so they have no baseline."
        )
    return pd.Series(before, dtype=float), pd.Series(after, dtype=float)


def _peers(child: pd.Series, twice: pd.DataFrame) -> pd.DataFrame:
    for place in ("cluster", "site"):
        same = twice[twice[place] == child[place]]
        if len(same) >= FEWEST_PEERS:
            return pd.DataFrame(same)
    return twice


def _day_between_waves(peers: pd.DataFrame) -> pd.Timestamp | None:
    first, last = pd.Timestamp(peers["first"].median()), pd.Timestamp(peers["last"].median())
    middle = first + (last - first) / 2
    across = (peers["first"] < middle) & (peers["last"] >= middle)
    return middle if across.mean() >= CLEAR_SHARE else None
