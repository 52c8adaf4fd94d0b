"""Clumsy Witch for a family that has never seen it: what the game asks of the child, and not its dice and figures."""

from collections.abc import Iterator

from fextask.document.everyday import Difficulty, Strengths
from fextask.document.history import History, Series
from fextask.document.parts import Chapter, Paragraph
from fextask.document.phrases import Phrases
from fextask.stats.change import Comparison, Role
from fextask.tasks.witch.data.reporting import rules, training
from fextask.tasks.witch.data.reporting.profile import can_be_compared, standing_out

_NOT_COUNTED = {Role.STOPPED: "witch.stopped", Role.DISENGAGED: "witch.disengaged", Role.UNDATED: "witch.undated"}


def introduction(history: History, say: Phrases) -> list[str]:
    """It does not say whether practice adapts, which depends on the protocol and would give a study's arm away."""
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
    can_do = " ".join(_can_do(history, say)) or say("witch.nothing_shown")
    return [
        Chapter(say("witch.can_heading"), [Paragraph(can_do), rules.everyday_ladder(history, say)]),
        Chapter(say("witch.tricky_heading"), [Paragraph(" ".join(_harder(history, say)))]),
    ]


def change(history: History, say: Phrases) -> list[str]:
    if not history.sessions_of("witch"):
        return []
    series = next(iter(history.series_of("witch")), None)
    if not series or series.change.comparison is Comparison.NONE:
        return [say("witch.early"), *(_not_counted(series, say) if series else ())]
    said = [say(f"witch.{series.change.verdict}"), *_not_counted(series, say)]
    if went_unusually(series):
        said.append(say("limits.unusual"))
    return said


def strengths(history: History) -> Strengths | None:
    """None if the child's play shows nothing yet."""
    if not history.sessions_of("witch"):
        return None
    statuses = list(rules.statuses(history).values())
    learned, harder = statuses.count("learned"), tuple(standing_out(history))
    met_a_limit = _missed_a_rule(history)
    if not (learned or met_a_limit or harder):
        return None
    if learned == len(statuses):
        return Strengths(harder, Difficulty.HARD, met_a_limit)
    return Strengths(harder, Difficulty.MIDDLE if learned > 2 else Difficulty.EASY, met_a_limit)


def went_unusually(series: Series) -> bool:
    return any(each.hindered or each.warnings for each in series.deciding)


def _missed_a_rule(history: History) -> bool:
    return any(status in rules.MISSED for status in rules.statuses(history).values())


def _can_do(history: History, say: Phrases) -> Iterator[str]:
    statuses = rules.statuses(history)
    for status in ("learned", *rules.MISSED):
        if skills := [say(f"skill.{rule}") for rule, found in statuses.items() if found == status]:
            yield say(f"witch.{status}", rules=say.listed(skills))


def _harder(history: History, say: Phrases) -> Iterator[str]:
    weak = standing_out(history)
    if hard := [say(f"harder.{name}") for name in weak if name != "lapses"]:
        yield say("witch.hard", parts=say.listed(hard))
    if "lapses" in weak:
        yield say("witch.lapses")
    if weak:
        yield say("witch.challenge")
    elif can_be_compared(history):
        yield say("witch.even_otherwise" if _missed_a_rule(history) else "witch.even")
    else:
        yield say("witch.too_few")
    if rules.gave_up_lately(history):
        yield say("witch.gave_up")


def _not_counted(series: Series, say: Phrases) -> Iterator[str]:
    counts = {key: series.change.roles.count(role) for role, key in _NOT_COUNTED.items()}
    if games := [say(key, n=number) for key, number in counts.items() if number]:
        yield say("witch.not_counted", games=say.listed(games))
