"""Witches' Soup, as the runner knows it."""

from fextask.play.game import Game
from fextask.play.records import Scope
from fextask.tasks.soup.play.protocol.board_game import board_game_protocol
from fextask.tasks.soup.play.protocol.model import SoupProtocol
from fextask.tasks.soup.play.protocol.outline import outline
from fextask.tasks.soup.play.replay import replayed_course
from fextask.tasks.soup.play.retracing import retrace
from fextask.tasks.soup.play.screens.presenter import SoupPresenter
from fextask.tasks.soup.play.simulated import SIMULATED

_MARKERS = {
    "roll": 30,
    "throw": 31,
    "drop": 32,
    "call": 33,
    "reveal": 34,
    "gift": 35,
    "ask_throw": 40,
    "ask_judge": 41,
    "ask_open": 42,
    "ask_give": 43,
    "ask_guess": 44,
    "ask_salt": 45,
    "ask_trust": 46,
    "ask_sure": 47,
    "ask_belief": 48,
    "ask_prediction": 49,
}

SOUP = Game(
    title="Witches' Soup",
    scopes=(Scope.TASKS, Scope.BLUFFING),
    protocol=SoupProtocol,
    outline=outline,
    course=replayed_course,
    presenter=SoupPresenter,
    retrace=retrace,
    simulated=SIMULATED,
    markers=_MARKERS,
    board_game=board_game_protocol,
)
