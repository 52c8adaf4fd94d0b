"""What a child's results decide of their next session: the focus of coaching, and the form of a probe."""

from fextask.play.log import State
from fextask.tasks.task import Frames, NextSession
from fextask.tasks.witch.play.protocol.model import WitchProtocol


def _informed(state: State, tables: Frames) -> State:
    """The focus is the weakest process that stands out. Lapses are on another scale, and so come last."""
    weak = tables["profiles"].query("stands_out == 1").sort_values("value")["process"]
    return {**state, "focus": min(weak, key=lambda process: process == "lapses", default=None)}


def _too_soon(form: WitchProtocol, tables: Frames) -> bool:
    unlearned = set(tables["rules"].query("status == 'not_learned'")["rule"])
    return any(rule in unlearned for block in form.blocks for rule in block.rules)


NEXT_SESSION = NextSession(informed=_informed, rung_measure="level_reached", too_soon=_too_soon)
