"""Span: lanterns light up, and the child taps them in order or in reverse. It follows the Corsi block paradigm."""

from fextask.records import Scope
from fextask.tasks.span.protocol import SpanProtocol, outline
from fextask.tasks.span.scoring import SCORING
from fextask.tasks.span.simulated import SIMULATED
from fextask.tasks.span.storage import TABLES, presenter, replayed_course
from fextask.tasks.task import Task, Untrained

SPAN = Task(
    title="Span",
    scopes=(Scope.TASKS,),
    protocol=SpanProtocol,
    outline=outline,
    course=replayed_course,
    presenter=presenter,
    simulated=SIMULATED,
    tables=TABLES,
    scoring=SCORING,
    markers={"light": 60, "dark": 61, "recall": 62},
    untrained=Untrained(
        reported=("span_capacity", "forward_capacity", "backward_capacity", "forward_span", "backward_span"),
    ),
)
