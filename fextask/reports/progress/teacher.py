"""The teacher's half-page. It leaves the therapist's care, so it holds no scores, notes, goals or ratings."""

from fextask.document.parts import Chapter, Paragraph
from fextask.document.phrases import Phrases
from fextask.reports.progress.findings import Progress


def chapters(progress: Progress, say: Phrases) -> list[Chapter]:
    found = [Chapter(say("teacher.about_heading"), [Paragraph(say("teacher.about"))])]
    if (practice := progress.tablet_practice) and not progress.in_study:
        line = "teacher.tablet_with_adult" if practice.needs_adult else "teacher.tablet"
        said = say(line, days=say("words.days", n=practice.days_a_week), day=say.day(practice.closes))
        found.append(Chapter(say("teacher.tablet_heading"), [Paragraph(said)]))
    return found
