"""The parents' page. Every part has a bounded length, so that it stays one page."""

from collections.abc import Iterator

from fextask.document.history import time_played
from fextask.document.numbers import outside_value
from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.wording import counted, day_text, first_and_last, times
from fextask.reports.progress.findings import Progress
from fextask.tasks import TASKS

MOST_OUTCOMES = 3


def chapters(progress: Progress) -> list[Chapter]:
    found = [Chapter("What we have done", list(_done(progress)))]
    if progress.history.sessions:
        found += [chapter for task in TASKS.values() for chapter in task.reporting.parents(progress.history)]
    found.append(Chapter("Outside the games", list(_outcomes(progress))))
    found.append(Chapter("What this page can and cannot tell you", list(_limits(progress))))
    return [chapter for chapter in found if chapter.parts]


def _done(progress: Progress) -> Iterator[Part]:
    said = ["There are no games to tell you about yet. Once your child has played, this page will show how it went."]
    if sessions := progress.history.sessions:
        how_often = "once, on" if len(sessions) == 1 else f"{times(len(sessions))} since"
        said = [
            f"Your child has played {how_often} {day_text(sessions[0].started)}, for "
            f"{time_played(sessions)} in all. Thank you for making time for it."
        ]
    if progress.excluded:
        said.append(f"We have left out {counted(progress.excluded, 'visit')} that we could not use.")
    if progress.declined:
        said.append(f"Your child chose not to play {times(progress.declined)}, which is always allowed.")
    if progress.unanswered:
        said.append(f"We have not counted {counted(progress.unanswered, 'visit')} with no answers.")
    for task in TASKS.values():
        if task.reporting.introduction:
            said += task.reporting.introduction(progress.history)
    yield Paragraph(" ".join(said))


def _outcomes(progress: Progress) -> Iterator[Part]:
    names = list(dict.fromkeys(each.name for each in reversed(progress.outcomes)))
    points = []
    for name in names[:MOST_OUTCOMES]:
        ends = first_and_last([each for each in progress.outcomes if each.name == name])
        points.append(f"{name}: " + ", then ".join(f"{outside_value(e.value)} on {day_text(e.day)}" for e in ends))
    if points:
        yield Bullets(points)
        unlisted = len(names) - len(points)
        others = f" We have {counted(unlisted, 'other measure')} too." if unlisted else ""
        yield Paragraph(f"Please ask us what these numbers mean.{others}", "note")


def _limits(progress: Progress) -> Iterator[Part]:
    yield Paragraph(
        "This page is only about the games. They have not yet been tested as a way to measure children's skills. They "
        "cannot diagnose anything, or compare your child with other children. Children get better at games that they "
        "practise, and that may not carry over to home or school. You know your child best: "
        "please tell us what you see."
    )
