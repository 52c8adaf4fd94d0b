"""Clumsy Witch, as scoring, exports and reports know it."""

from fextask.tasks.task import Task
from fextask.tasks.witch.data.as_played import as_played
from fextask.tasks.witch.data.columns import TABLES
from fextask.tasks.witch.data.next_session import NEXT_SESSION
from fextask.tasks.witch.data.reporting import REPORTING
from fextask.tasks.witch.data.scoring import SCORING
from fextask.tasks.witch.data.trial_list import with_trial_lists

WITCH = Task(
    tables=TABLES,
    scoring=SCORING,
    reporting=REPORTING,
    design=as_played,
    next_session=NEXT_SESSION,
    with_files=with_trial_lists,
)
