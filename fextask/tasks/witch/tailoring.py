"""How Clumsy Witch is fitted to one child: the level and focus of coaching, and the form of a probe."""

from fextask.tasks.task import Frames, State, Tailoring
from fextask.tasks.witch.protocol import coaching
from fextask.tasks.witch.protocol.levels import levels_of
from fextask.tasks.witch.protocol.model import WitchProtocol
from fextask.tasks.witch.protocol.outline import level_in_words


def _levels(protocol: WitchProtocol) -> list[str]:
    return list(map(level_in_words, levels_of(protocol.coach, protocol.blocks[0]))) if protocol.coach else []


def _level_in(protocol: WitchProtocol, state: State) -> int:
    assert protocol.coach
    return coaching.level_in(protocol.coach, state)


def _informed(state: State, tables: Frames) -> State:
    """The focus is the weakest process that stands out. Lapses are on another scale, and so come last."""
    weak = tables["profiles"].query("stands_out == 1").sort_values("value")["process"]
    return {**state, "focus": min(weak, key=lambda process: process == "lapses", default=None)}


def _too_soon(form: WitchProtocol, tables: Frames) -> bool:
    unlearned = set(tables["rules"].query("status == 'not_learned'")["rule"])
    return any(rule in unlearned for block in form.blocks for rule in block.rules)


TAILORING = Tailoring(
    levels=_levels,
    level_in=_level_in,
    at_level=coaching.at_level,
    informed=_informed,
    rung_measure="level_reached",
    too_soon=_too_soon,
)
