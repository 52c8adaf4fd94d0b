"""Each task is one folder here. The rest of fextask knows them only through TASKS."""

from typing import Any

from fextask.tasks.sides import SIDES
from fextask.tasks.soup import SOUP
from fextask.tasks.span import SPAN
from fextask.tasks.task import Task
from fextask.tasks.witch import WITCH

# Add a new task at the end: the order is that of exported tables, and of the draws that make a simulated child.
TASKS: dict[str, Task[Any, Any]] = {"witch": WITCH, "soup": SOUP, "sides": SIDES, "span": SPAN}
