"""Witches' Soup: a game of bluffing, and of spotting a bluff."""

from fextask.records import Scope
from fextask.tasks.soup.columns import TABLES
from fextask.tasks.soup.protocol.board_game import board_game_protocol
from fextask.tasks.soup.protocol.model import SoupProtocol
from fextask.tasks.soup.protocol.outline import as_played, outline
from fextask.tasks.soup.replay import replayed_course
from fextask.tasks.soup.reporting import REPORTING
from fextask.tasks.soup.scoring import SCORING
from fextask.tasks.soup.screens.presenter import SoupPresenter
from fextask.tasks.soup.simulated import SIMULATED
from fextask.tasks.task import Task

SOUP = Task(
    title="Witches' Soup",
    scopes=(Scope.TASKS, Scope.BLUFFING),
    protocol=SoupProtocol,
    outline=outline,
    course=replayed_course,
    presenter=SoupPresenter,
    simulated=SIMULATED,
    tables=TABLES,
    scoring=SCORING,
    markers={"roll": 30, "throw": 31, "drop": 32, "call": 33, "reveal": 34, "gift": 35}
    | {"ask_throw": 40, "ask_judge": 41, "ask_open": 42, "ask_give": 43, "ask_guess": 44, "ask_salt": 45}
    | {"ask_trust": 46},
    reporting=REPORTING,
    design=as_played,
    board_game=board_game_protocol,
)
