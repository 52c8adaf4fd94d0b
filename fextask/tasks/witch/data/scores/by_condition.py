"""Each session's results by condition."""

import pandas as pd

from fextask.stats.grouped import Mask, difference
from fextask.stats.method import Method
from fextask.tasks.columns import CHILD, SEAT, SESSION, Column, ExportedTable
from fextask.tasks.task import Breakdown, Frames
from fextask.tasks.witch.data.scores.trials import Trials

FEWEST_EACH_SIDE = 3
_TABLE = ExportedTable(
    "conditions",
    "co",
    (
        CHILD,
        SESSION,
        Column("condition", "text", "Its name in the protocol. Blocks that share a name are pooled."),
        Column("n", "integer", "Its scored trials."),
        Column("accuracy", "number", "The share with every step right. A time-out is wrong."),
        Column("median_move_rt_ms", "number", "Of right moves, trimmed within the condition."),
        Column(
            "switch_cost_ms",
            "number",
            f"Median RT, switch minus repeat, after a right move. It needs {FEWEST_EACH_SIDE} of each.",
        ),
        Column("switch_cost_accuracy", "number", "Share of right moves, switch minus repeat, after a right move."),
        SEAT,
    ),
)


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    frame = frames["witch_trials"]
    named = frame[frame["condition"].notna() & frame["session"].isin(sessions["session"])]
    if named.empty:
        return pd.DataFrame(columns=_TABLE.names)
    designed = sessions[sessions["session"].isin(named["session"])]
    trials = Trials(designed, frame, "trial", game="witch").using(method.trimming)
    tables = [
        _of_condition(trials, trials.equals("condition", name)).assign(condition=name)
        for name in sorted(set(named["condition"]))
    ]
    return pd.concat(tables).query("n > 0").sort_index(kind="stable").reset_index(drop=True)


def _of_condition(trials: Trials, rows: Mask) -> pd.DataFrame:
    groups, rt = trials.groups, trials.move_rt
    sides = [rows & trials.in_sequence & trials.equals("transition", each) for each in ("switch", "repeat")]
    switch_rt, repeat_rt = (groups.median(rt, trials.timed(side)) for side in sides)
    switch_right, repeat_right = (groups.proportion(trials.right, side) for side in sides)
    return trials.sessions[["child", "session", "seat"]].assign(
        n=groups.count(rows & trials.scored),
        accuracy=groups.proportion(trials.yes("correct"), rows & trials.moves).value,
        median_move_rt_ms=groups.median(rt, trials.timed(rows & trials.scored)).value,
        switch_cost_ms=difference(switch_rt, repeat_rt, FEWEST_EACH_SIDE).value,
        switch_cost_accuracy=difference(switch_right, repeat_right, FEWEST_EACH_SIDE).value,
    )


BY_CONDITION = Breakdown(
    _TABLE,
    _score,
    by="condition",
    shown={
        "n": ("Trials", "level"),
        "accuracy": ("Accuracy", "share"),
        "median_move_rt_ms": ("Move time", "ms"),
        "switch_cost_ms": ("Switch cost", "ms"),
    },
)
