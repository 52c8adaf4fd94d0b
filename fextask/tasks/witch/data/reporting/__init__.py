"""What the reports and `analyze` say of Clumsy Witch."""

from fextask.tasks.task import Reporting
from fextask.tasks.witch.data.reporting import clinician, cohort, first_page, parents

REPORTING = Reporting(
    clinician=clinician.chapters,
    parents=parents.chapters,
    first_page=first_page.chapters,
    introduction=parents.introduction,
    change=parents.change,
    strengths=parents.strengths,
    child=clinician.skills,
    cohort=cohort.chapters,
)
