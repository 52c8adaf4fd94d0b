"""What the reports and `analyze` say of Clumsy Witch."""

from fextask.tasks.task import Reporting
from fextask.tasks.witch.reporting import clinician, cohort, parents

REPORTING = Reporting(
    clinician=clinician.chapters,
    parents=parents.chapters,
    introduction=parents.introduction,
    child=clinician.skills,
    cohort=cohort.chapters,
)
