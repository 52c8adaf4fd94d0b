"""How a player treated each computer witch."""

import pandas as pd

from fextask.stats.method import Method
from fextask.tasks.columns import CHILD, SEAT, SESSION, Column, ExportedTable
from fextask.tasks.task import Breakdown, Frames

_TABLE = ExportedTable(
    "soup_witches",
    "sw",
    (
        CHILD,
        SESSION,
        SEAT,
        Column("character", "text", "The witch's character."),
        Column("witch_seat", "integer", "Her seat."),
        Column("look", "integer", "Her face, 1 to 5."),
        Column("tell", "text", "Her tell: hesitation, glance or none."),
        Column("n", "integer", "Her throws that the player was asked to judge."),
        Column("bluff_share", "number", "The share of them that were bluffs, forced ones included."),
        Column("call_rate", "number", "The share of them that the player called."),
        Column("call_rate_change", "number", "The call rate on the later half of them, minus that on the earlier."),
        Column("ratings", "integer", "How often the player rated her."),
        Column("trust", "number", "The mean rating, from 1 (thumb down) to 3 (thumb up)."),
        Column("last_trust", "number", "The last rating."),
    ),
)
_WITCH = ["session", "seat", "character", "witch_seat", "look", "tell"]


def _score(sessions: pd.DataFrame, frames: Frames, method: Method) -> pd.DataFrame:
    witches = frames["soup_players"].dropna(subset="character").rename(columns={"seat": "witch_seat"})
    decisions = frames["soup_decisions"].query("spoiled != 1 and kind in ('judge', 'trust')")
    decisions = decisions.rename(columns={"about_seat": "witch_seat"}).astype({"witch_seat": int, "game": int})
    rows = decisions[["session", "seat", "decision", "game", "witch_seat", "kind", "choice", "bluff"]]
    if rows.empty or witches.empty:
        return pd.DataFrame(columns=_TABLE.names)
    rows = rows.merge(witches[["session", "game", *_WITCH[2:]]]).sort_values("decision")
    judged = rows[rows["kind"] == "judge"].assign(
        called=lambda each: each["choice"] == "call", bluffed=lambda each: each["bluff"] != "none"
    )
    each = judged.groupby(_WITCH)
    late = each.cumcount() >= each["called"].transform("size") / 2
    later, earlier = (judged[half].groupby(_WITCH)["called"].mean() for half in (late, ~late))
    calls = each.agg(n=("called", "size"), bluff_share=("bluffed", "mean"), call_rate=("called", "mean"))
    rated = rows[rows["kind"] == "trust"].astype({"choice": float}).groupby(_WITCH)["choice"]
    table = calls.assign(call_rate_change=later - earlier).join(
        rated.agg(ratings="size", trust="mean", last_trust="last"), how="outer"
    )
    return sessions[["child", "session", "seat"]].merge(table.fillna({"n": 0, "ratings": 0}).reset_index())


BY_WITCH = Breakdown(
    _TABLE,
    _score,
    by="character",
    shown={
        "n": ("Throws judged", "level"),
        "bluff_share": ("Were bluffs", "share"),
        "call_rate": ("Called", "share"),
        "trust": ("Trust, 1 to 3", "number"),
    },
)
