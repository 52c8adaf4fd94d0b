"""What a child's results decide of their next session: the focus of coaching, and the form of a probe."""

import pandas as pd

from fextask.play.log import State
from fextask.play.protocol.base import Form
from fextask.stats.rows import in_time_order
from fextask.tasks.task import Frames, NextSession
from fextask.tasks.witch.play.protocol.model import WitchProtocol


def _informed(state: State, tables: Frames) -> State:
    """The focus is the weakest process that stands out. Lapses are on another scale, and so come last."""
    weak = tables["profiles"].query("stands_out == 1").sort_values("value")["process"]
    candidates = [process for process in weak if process != "lapses"] or list(weak)
    return {**state, "focus": candidates[0] if candidates else None}


def _assessed_form(protocol: WitchProtocol, sessions: pd.DataFrame, scores: pd.DataFrame) -> tuple[Form, str] | None:
    """By the rung reached in the latest ladder that the child finished and kept trying at."""
    rungs = scores[(scores["measure"] == "level_reached") & scores["value"].notna()]
    ladders = in_time_order(sessions.query("status == 'complete'").merge(rungs))
    valid = ladders.loc[~ladders["flag"].str.contains("disengaged"), "value"]
    if valid.empty:
        return None
    rung = round(valid.iloc[-1])
    reached = [form for form in protocol.forms if form.from_rung is not None and form.from_rung <= rung]
    return (reached[-1], f"from the latest assessment, which reached rung {rung}") if reached else None


def _too_soon(form: WitchProtocol, tables: Frames) -> bool:
    unlearned = set(tables["rules"].query("status == 'not_learned'")["rule"])
    return any(rule in unlearned for block in form.blocks for rule in block.rules)


NEXT_SESSION = NextSession(informed=_informed, assessed_form=_assessed_form, too_soon=_too_soon)
