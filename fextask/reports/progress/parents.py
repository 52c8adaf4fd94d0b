"""The parents' page. Every part has a bounded length, so that it stays one page."""

from collections.abc import Iterator

from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.phrases import Phrases
from fextask.reports.progress import daily_life, untrained
from fextask.reports.progress.findings import Progress
from fextask.tasks.catalogue import TASKS


def chapters(progress: Progress, say: Phrases) -> list[Chapter]:
    found = [Chapter(say("done.heading"), [Paragraph(" ".join(_done(progress, say)))])]
    for task in TASKS.values():
        if task.reporting.parents and progress.history.sessions:
            found += task.reporting.parents(progress.history, say)
    found += untrained.for_parents(progress.history, say)
    found.append(Chapter(say("life.heading"), list(_outside(progress, say))))
    found.append(Chapter(say("limits.heading"), [Paragraph(say("limits.text"))]))
    return found


def _done(progress: Progress, say: Phrases) -> Iterator[str]:
    if sessions := progress.history.sessions:
        time = say.duration(sum(each.minutes for each in sessions))
        yield say("done.played", n=len(sessions), day=say.day(sessions[0].started), time=time)
    else:
        yield say("done.nothing")
    if alone := len(progress.history.unsupervised):
        yield say("done.on_a_tablet", times=say("words.times", n=alone))
    if progress.excluded:
        yield say("done.excluded", n=progress.excluded)
    if progress.declined:
        yield say("done.declined", times=say("words.times", n=progress.declined))
    if progress.unanswered:
        yield say("done.unanswered", n=progress.unanswered)
    for task in TASKS.values():
        if task.reporting.introduction:
            yield from task.reporting.introduction(progress.history, say)


def _outside(progress: Progress, say: Phrases) -> Iterator[Part]:
    points, more = daily_life.points(progress, say)
    if points:
        yield Bullets(points)
    notes = []
    if progress.outcomes:
        notes.append(say("life.ask"))
    if more:
        notes.append(say("life.more"))
    if notes:
        yield Paragraph(" ".join(notes), "note")
