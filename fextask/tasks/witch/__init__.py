"""Clumsy Witch: dice move a figure round a ring of cauldrons, and the child works out where it ends."""

from fextask.records import Scope
from fextask.tasks.task import Task
from fextask.tasks.witch.columns import TABLES
from fextask.tasks.witch.protocol.as_played import as_played
from fextask.tasks.witch.protocol.board_game import board_game_protocol
from fextask.tasks.witch.protocol.model import WitchProtocol
from fextask.tasks.witch.protocol.outline import outline
from fextask.tasks.witch.protocol.trial_list import with_trial_lists
from fextask.tasks.witch.replay import replayed_course
from fextask.tasks.witch.reporting import REPORTING
from fextask.tasks.witch.scoring import SCORING
from fextask.tasks.witch.screens.pictures import busiest_picture
from fextask.tasks.witch.screens.presenter import WitchPresenter
from fextask.tasks.witch.simulated import SIMULATED
from fextask.tasks.witch.tailoring import TAILORING

WITCH = Task(
    title="Clumsy Witch",
    scopes=(Scope.TASKS,),
    protocol=WitchProtocol,
    outline=outline,
    course=replayed_course,
    presenter=WitchPresenter,
    simulated=SIMULATED,
    tables=TABLES,
    scoring=SCORING,
    markers={"dice": 3, "delay": 4, "move": 5, "search": 7, "cue": 8}
    | {"act": 10, "explain": 11, "solution": 12, "potion": 13},
    reporting=REPORTING,
    design=as_played,
    tailoring=TAILORING,
    busiest_picture=busiest_picture,
    with_files=with_trial_lists,
    board_game=board_game_protocol,
)
