"""Sides: press on the squirrel's side, and away from the mole. It follows the Hearts and Flowers paradigm."""

from fextask.records import Scope
from fextask.tasks.sides.protocol import SidesProtocol, outline
from fextask.tasks.sides.scoring import SCORING
from fextask.tasks.sides.simulated import SIMULATED
from fextask.tasks.sides.storage import TABLES, presenter, replayed_course
from fextask.tasks.task import Task, Untrained

SIDES = Task(
    title="Sides",
    scopes=(Scope.TASKS,),
    protocol=SidesProtocol,
    outline=outline,
    course=replayed_course,
    presenter=presenter,
    simulated=SIMULATED,
    tables=TABLES,
    scoring=SCORING,
    markers={"same": 50, "opposite": 51},
    untrained=Untrained(
        reported=(
            *("sides_control", "sides_same_accuracy", "sides_opposite_accuracy", "sides_mixed_accuracy"),
            *("sides_same_rt_ms", "sides_opposite_rt_ms", "sides_mixed_rt_ms"),
        ),
    ),
)
