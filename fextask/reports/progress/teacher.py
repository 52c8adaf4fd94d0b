"""The teacher's half-page. It leaves the therapist's care, so it holds no scores, notes, goals or ratings.

A teacher may be a study's blind rater. So for a child in a study, nothing here depends on what the child plays.
"""

from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.phrases import Phrases
from fextask.reports.progress import suggestions
from fextask.reports.progress.findings import Progress


def chapters(progress: Progress, say: Phrases) -> list[Chapter]:
    choice = suggestions.choose(progress)
    why = say("teacher.general")
    if choice.demands:
        why = say("teacher.matched", parts=say.listed(say(f"harder.{each}") for each in choice.demands))
    helps: list[Part] = [Paragraph(f"{why} {say('teacher.untested')}"), Bullets(suggestions.for_class(choice, say))]
    to_write_on = Paragraph(f"{say('teacher.contact')} {'_' * 40}", "note")
    found = [
        Chapter("", [Paragraph(say("teacher.about"))]),
        Chapter(say("teacher.help_heading"), helps),
        Chapter(say("teacher.watch_heading"), [Bullets(suggestions.to_watch(choice, say)), to_write_on]),
    ]
    if (practice := progress.tablet_practice) and not progress.in_study:
        line = "teacher.tablet_with_adult" if practice.needs_adult else "teacher.tablet"
        said = say(line, days=say("words.days", n=practice.days_a_week), day=say.day(practice.closes))
        found.append(Chapter(say("teacher.tablet_heading"), [Paragraph(said)]))
    return found
