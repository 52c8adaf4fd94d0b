"""Witches' Soup, as scoring, exports and reports know it."""

from fextask.tasks.soup.data.columns import TABLES
from fextask.tasks.soup.data.reporting import REPORTING
from fextask.tasks.soup.data.scoring import SCORING
from fextask.tasks.soup.play.protocol.outline import as_played
from fextask.tasks.task import Task

SOUP = Task(
    tables=TABLES,
    scoring=SCORING,
    reporting=REPORTING,
    design=as_played,
)
