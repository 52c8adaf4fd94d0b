"""Clumsy Witch, as the runner knows it."""

from collections.abc import Sequence

from fextask.play.game import Game, Levels
from fextask.play.log import State
from fextask.play.records import Scope
from fextask.tasks.witch.play.course import coaching
from fextask.tasks.witch.play.protocol.block import TRIAL_LIST_KEY, TRIAL_LIST_MISSING_KEY
from fextask.tasks.witch.play.protocol.board_game import board_game_protocol
from fextask.tasks.witch.play.protocol.levels import levels_of
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.protocol.outline import level_in_words, outline
from fextask.tasks.witch.play.replay import replayed_course
from fextask.tasks.witch.play.retracing import retrace
from fextask.tasks.witch.play.screens.pictures import busiest_picture
from fextask.tasks.witch.play.screens.presenter import WitchPresenter
from fextask.tasks.witch.play.simulated import SIMULATED
from fextask.tasks.witch.play.world.state import gathered

_MARKERS = {
    "dice": 3,
    "delay": 4,
    "move": 5,
    "search": 7,
    "cue": 8,
    "act": 10,
    "explain": 11,
    "solution": 12,
    "potion": 13,
}


def _levels_in_words(protocol: WitchProtocol) -> list[str]:
    if protocol.coach is None:
        return []
    return [level_in_words(level) for level in levels_of(protocol.coach, protocol.blocks[0])]


def _current_level(protocol: WitchProtocol, state: State) -> int:
    assert protocol.coach
    return coaching.level_in(protocol.coach, state)


def _gather(protocol: WitchProtocol, state: State, sessions: Sequence[tuple[State, State]]) -> State:
    return gathered(state, sessions) if protocol.world else state


WITCH = Game(
    title="Clumsy Witch",
    scopes=(Scope.TASKS,),
    protocol=WitchProtocol,
    outline=outline,
    course=replayed_course,
    presenter=WitchPresenter,
    retrace=retrace,
    simulated=SIMULATED,
    markers=_MARKERS,
    levels=Levels(_levels_in_words, _current_level, coaching.at_level),
    gather=_gather,
    busiest_picture=busiest_picture,
    board_game=board_game_protocol,
    equipment_checks=("witch-timing",),
    file_keys=(TRIAL_LIST_KEY, TRIAL_LIST_MISSING_KEY),
)
