"""Clumsy Witch on the first page of the clinician's report: plain words, and no statistics."""

from collections.abc import Iterator

from fextask.document.history import History, Series
from fextask.document.names import protocol_name
from fextask.document.parts import Bullets, Chapter, Paragraph, Part
from fextask.document.verdicts import IN_SHORT
from fextask.stats.change import Comparison, Role, Verdict
from fextask.tasks.witch.data.reporting import profile, rules, training
from fextask.tasks.witch.data.reporting.next_steps import next_steps
from fextask.tasks.witch.data.reporting.parents import went_unusually
from fextask.wording import counted, listed

_VERDICTS = {
    Verdict.RISE: "Yes: the child now does better at the game.",
    Verdict.FALL: "Yes: the child now does less well at the game.",
    Verdict.UNCLEAR: "Cannot tell yet.",
}
_HOW_SURE = {
    Verdict.RISE: "The rise is larger than the usual ups and downs. Its cause is not known: practice at the game and "
    "growing up can raise it too.",
    Verdict.FALL: "The fall is larger than the usual ups and downs. Its cause is not known.",
    Verdict.UNCLEAR: "The usual ups and downs could explain the difference so far. That does not show that nothing "
    "has changed.",
}
_NOT_COUNTED = {
    Role.FAMILIARISATION: "for getting used to the game",
    Role.STOPPED: "not finished",
    Role.DISENGAGED: "in which the child seems to have given up",
}


def chapters(history: History) -> list[Chapter]:
    if not history.sessions_of("witch"):
        return []
    untested = "These steps follow from the child's play. Whether they help has not been tested."
    steps = next_steps(history) or [
        "Nothing: the course is stopped." if history.course_stopped else "Go on with the course."
    ]
    return [
        Chapter("What the child can do, and what not yet", list(_can_do(history))),
        Chapter("What is hardest", list(profile.in_plain_words(history))),
        Chapter("Is it changing, and how sure is that?", list(_changing(history))),
        Chapter("What to try next", [Bullets(steps), Paragraph(untested, "note")]),
    ]


def can_and_cannot(history: History) -> list[str]:
    said = {
        "learned": "The child has learned {}.",
        "not_learned": "The child has not yet learned {}.",
        "practice_failed": "The child did not pass the practice for {} when it was last given.",
        "unclear": "The answers do not yet show whether the child knows {}.",
    }
    found = {status: rules.names(history, status) for status in said}
    return [said[status].format(listed(names)) for status, names in found.items() if names]


def _can_do(history: History) -> Iterator[Part]:
    said = can_and_cannot(history)
    if rules.gave_up_lately(history):
        said.append("In a recent session the child seems to have given up, so its errors are not held against a rule.")
    if course := training.latest_course(history):
        began = f"began at level {training.level(course[0])} and " if len(course) > 1 else ""
        said.append(
            f"Training {began}was, in the latest session, mostly at {training.level_described(history, course[-1])}."
        )
    yield Paragraph(" ".join(said))
    yield rules.ladder(history)


def _changing(history: History) -> Iterator[Part]:
    series = next(iter(history.series_of("witch")), None)
    if series is None or series.change.comparison is Comparison.NONE:
        yield Paragraph("Too early to tell.", "finding")
        needs = "It takes finished sessions of one assessment or probe, both before and after."
        yield Paragraph(" ".join([needs, *(_not_counted(series) if series else ())]))
        return
    change = series.change
    rests_on = (
        f"This compares {counted(change.sessions_before, 'earlier session')} with {change.sessions_after} later "
        f"({protocol_name(series.latest.protocol)})."
    )
    said = [_HOW_SURE[change.verdict], rests_on, *_not_counted(series)]
    if hindered := sum(each.hindered for each in series.deciding):
        said.append(f"Take care: in {hindered} of those compared, the child was noted as tired, upset or distracted.")
    elif went_unusually(series):
        said.append("Take care: not all of those compared went as usual. See Flags.")
    said += [_in_short(other) for other in history.series_of("witch")[1:2] if _by_phase(other)]
    yield Paragraph(_VERDICTS[change.verdict], "finding")
    yield Paragraph(" ".join(said))


def _by_phase(series: Series) -> bool:
    return series.change.comparison not in (Comparison.NONE, Comparison.HALVES)


def _in_short(series: Series) -> str:
    change = series.change
    sessions = f"{counted(change.sessions_before, 'session')} before, {change.sessions_after} after"
    return f"{protocol_name(series.latest.protocol)} ({sessions}): {IN_SHORT[change.verdict]}."


def _not_counted(series: Series) -> Iterator[str]:
    counts = {reason: series.change.roles.count(role) for role, reason in _NOT_COUNTED.items()}
    if sessions := [f"{counted(number, 'session')} {reason}" for reason, number in counts.items() if number]:
        yield f"Not counted: {listed(sessions)}."
