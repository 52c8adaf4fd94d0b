"""Every task's data: its tables, scores and reports. Importing this loads the analysis."""

from typing import Any

from fextask.tasks.sides.data.task import SIDES
from fextask.tasks.soup.data.task import SOUP
from fextask.tasks.span.data.task import SPAN
from fextask.tasks.task import Task
from fextask.tasks.witch.data.task import WITCH

# Under the names of GAMES. Add a new task at the end: the order is that of exported tables.
TASKS: dict[str, Task[Any]] = {"witch": WITCH, "soup": SOUP, "sides": SIDES, "span": SPAN}
