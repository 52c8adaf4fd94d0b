"""The parents' page. Every part has a bounded length, so that it stays one page."""

from collections.abc import Iterator

from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.phrases import Phrases
from fextask.reports.progress import daily_life, suggestions, untrained
from fextask.reports.progress.findings import Progress
from fextask.tasks.catalogue import TASKS

MOST_LETTERS_OF_DAILY_LIFE = 900  # any more, and the page would shrink until it was hard to read


def chapters(progress: Progress, say: Phrases) -> list[Chapter]:
    found = [Chapter(say("done.heading"), [Paragraph(" ".join(_done(progress, say)))])]
    for task in TASKS.values():
        if task.reporting.parents and progress.history.sessions:
            found += task.reporting.parents(progress.history, say)
    found.append(Chapter(say("going.heading"), list(_change(progress, say))))
    found.append(Chapter(say("life.heading"), list(_outside(progress, say))))
    found.append(Chapter(say("home.heading"), _to_try(progress, say)))
    found.append(Chapter(say("limits.heading"), [Paragraph(say("limits.text"))]))
    return found


def _done(progress: Progress, say: Phrases) -> Iterator[str]:
    if sessions := progress.history.sessions:
        time = say.duration(sum(each.minutes for each in sessions))
        first, last = say.day(sessions[0].started), say.day(sessions[-1].started)
        if first == last:
            yield say("done.played", n=len(sessions), day=first, time=time)
        else:
            yield say("done.played_between", n=len(sessions), first=first, last=last, time=time)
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


def _change(progress: Progress, say: Phrases) -> Iterator[Part]:
    for task in TASKS.values():
        if task.reporting.change and (said := task.reporting.change(progress.history, say)):
            yield Paragraph(" ".join(said), "finding")
    yield from untrained.for_parents(progress.history, say)


def _to_try(progress: Progress, say: Phrases) -> list[Part]:
    choice = suggestions.choose(progress)
    why = f"{say(f'home.{choice.basis}')} {say('home.untested')}"
    return [Paragraph(why), Bullets(suggestions.for_home(choice, say))]


def _outside(progress: Progress, say: Phrases) -> Iterator[Part]:
    points, more = daily_life.points(progress, say)
    while len(points) > 1 and sum(map(len, points)) > MOST_LETTERS_OF_DAILY_LIFE:
        points, more = points[:-1], True
    if points:
        yield Bullets(points)
    notes = []
    if progress.outcomes:
        notes.append(say("life.ask"))
    if more:
        notes.append(say("life.more"))
    if notes:
        yield Paragraph(" ".join(notes), "note")
