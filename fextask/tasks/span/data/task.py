"""Span, as scoring, exports and reports know it."""

from fextask.tasks.span.data.scoring import SCORING
from fextask.tasks.span.data.tables import TABLES
from fextask.tasks.span.play.protocol import SpanProtocol
from fextask.tasks.task import Task, Untrained

SPAN: Task[SpanProtocol] = Task(
    tables=TABLES,
    scoring=SCORING,
    untrained=Untrained(
        reported=("span_capacity", "forward_capacity", "backward_capacity", "forward_span", "backward_span")
    ),
)
