"""One child's progress report, for the clinician, the parents or the teacher, as HTML or PDF."""

from fextask.reports.progress.findings import Progress, child_progress
from fextask.reports.progress.formats import Audience, as_html, as_pdf
from fextask.reports.progress.writing import NO_FONT, write_report

__all__ = ["NO_FONT", "Audience", "Progress", "as_html", "as_pdf", "child_progress", "write_report"]
