"""Sides, as scoring, exports and reports know it."""

from fextask.tasks.sides.data.scoring import SCORING
from fextask.tasks.sides.data.tables import TABLES
from fextask.tasks.sides.play.protocol import SidesProtocol
from fextask.tasks.task import Task, Untrained

SIDES: Task[SidesProtocol] = Task(
    tables=TABLES,
    scoring=SCORING,
    untrained=Untrained(
        reported=(
            "sides_control",
            "sides_same_accuracy",
            "sides_opposite_accuracy",
            "sides_mixed_accuracy",
            "sides_same_rt_ms",
            "sides_opposite_rt_ms",
            "sides_mixed_rt_ms",
        )
    ),
)
