"""Clumsy Witch on the parents' page."""

from collections.abc import Iterator

from fextask.document import charts
from fextask.document.history import History, Series
from fextask.document.parts import Chapter, Paragraph, Part
from fextask.document.phrases import Phrases
from fextask.stats.change import Comparison, Role
from fextask.tasks.witch.data.reporting import rules, training
from fextask.tasks.witch.data.reporting.profile import can_be_compared, standing_out

_HARMLESS_FLAGS = {"trained_task", "ended_early", "mixed_input", "rule_not_learned", "unsupervised"}
_NOT_COUNTED = {Role.STOPPED: "witch.stopped", Role.DISENGAGED: "witch.disengaged", Role.UNDATED: "witch.undated"}


def introduction(history: History, say: Phrases) -> list[str]:
    said = [say("witch.about")] if history.sessions_of("witch") else []
    if history.training:
        said.append(say("witch.practice", time=say.duration(sum(each.minutes for each in history.training))))
    levels = [training.level(each) for each in training.latest_course(history)]
    if levels and levels[-1] != levels[0]:
        said.append(say("witch.harder" if levels[-1] > levels[0] else "witch.easier"))
    return said


def chapters(history: History, say: Phrases) -> list[Chapter]:
    if not history.sessions_of("witch"):
        return []
    learned = map(Paragraph, _rules_that_are(history, "learned", say))
    return [
        Chapter(say("witch.can_heading"), [*learned, rules.ladder(history, say)]),
        Chapter(say("witch.tricky_heading"), list(_tricky(history, say))),
        Chapter(say("witch.going_heading"), list(_going(history, say))),
    ]


def went_unusually(series: Series) -> bool:
    return any(each.hindered or set(each.flags) - _HARMLESS_FLAGS for each in series.deciding)


def _rules_that_are(history: History, status: str, say: Phrases) -> list[str]:
    names = rules.names(history, status, say)
    return [say(f"witch.{status}", rules=say.listed(names))] if names else []


def _tricky(history: History, say: Phrases) -> Iterator[Part]:
    said = [*_rules_that_are(history, "not_learned", say), *_rules_that_are(history, "practice_failed", say)]
    weak = standing_out(history)
    if hard := [say(f"process.{name}") for name in weak if name != "lapses"]:
        said.append(say("witch.hard", parts=say.listed(hard)))
    if "lapses" in weak:
        said.append(say("witch.lapses"))
    if rules.gave_up_lately(history):
        said.append(say("witch.gave_up"))
    if said:
        said.append(say("witch.challenge"))
    else:
        said.append(say("witch.even" if can_be_compared(history) else "witch.too_few"))
    yield Paragraph(" ".join(said))


def _going(history: History, say: Phrases) -> Iterator[Part]:
    series = next(iter(history.series_of("witch")), None)
    if not series or series.change.comparison is Comparison.NONE:
        yield Paragraph(" ".join([say("witch.early"), *(_not_counted(series, say) if series else ())]), "finding")
        return
    said = [say(f"witch.{series.change.verdict}"), *_not_counted(series, say)]
    if went_unusually(series):
        said.append(say("limits.unusual"))
    yield Paragraph(" ".join(said), "finding")
    points = [(each.started, each.scores["ability"]) for each in series.deciding]
    yield charts.over_time(
        points, [], say("witch.axis"), said[0], say("witch.chart"), height=125, numbered=False, day_text=say.day
    )


def _not_counted(series: Series, say: Phrases) -> Iterator[str]:
    counts = {key: series.change.roles.count(role) for role, key in _NOT_COUNTED.items()}
    if games := [say(key, n=number) for key, number in counts.items() if number]:
        yield say("witch.not_counted", games=say.listed(games))
