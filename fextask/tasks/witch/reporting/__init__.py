"""What a child's report says of Clumsy Witch."""

from fextask.tasks.task import Reporting
from fextask.tasks.witch.reporting import clinician, parents

REPORTING = Reporting(clinician=clinician.chapters, parents=parents.chapters, introduction=parents.introduction)
