"""Clumsy Witch in the clinician's report."""

import math
from collections.abc import Iterator
from dataclasses import replace

from fextask.document import charts
from fextask.document.history import History, ScoredSession, Series, by_protocol, period, time_played
from fextask.document.numbers import shown, span
from fextask.document.parts import Bullets, Chapter, Paragraph, Part, TextTable
from fextask.document.verdicts import change_sentences, device_caveats
from fextask.stats.change import Role
from fextask.tasks.witch.data.reporting import rules, training
from fextask.tasks.witch.data.reporting.first_page import can_and_cannot
from fextask.tasks.witch.data.reporting.profile import profile_parts
from fextask.wording import counted, day_text, first_and_last, flag_names, listed


def chapters(history: History) -> list[Chapter]:
    played = history.sessions_of("witch")
    return [
        Chapter("Ability over time", list(_ability(history))),
        Chapter("Profile of processes", list(profile_parts(history)) if played else []),
        Chapter("Training", list(_training(history))),
    ]


def skills(history: History) -> list[Chapter]:
    if not history.sessions_of("witch"):
        return []
    said = [*can_and_cannot(history), *_rung_reached(history)]
    if untested := rules.names(history, "not_tested"):
        said.append(f"No usable trial has tested {listed(untested, 'or')}.")
    return [
        Chapter("What the child can do", [Paragraph(" ".join(said))]),
        Chapter("Profile of processes", list(profile_parts(history))),
    ]


def _rung_reached(history: History) -> list[str]:
    """In the latest ladder that the child finished and kept trying at."""
    ladders = [each for each in history.sessions if "level_reached" in each.scores]
    valid = [each for each in ladders if each.complete and "disengaged" not in each.flags]
    if not valid:
        return []
    latest = valid[-1]
    rung = round(latest.scores["level_reached"].value)
    if not rung:
        reached = "did not pass the practice for the first rung"
    elif "ended_early" in latest.flags:
        reached = f"reached rung {rung}"
    else:
        reached = f"reached rung {rung}, the top"
    return [f"On {day_text(latest.started)}, the child {reached} of the game's ladder of rules."]


def _ability(history: History) -> Iterator[Part]:
    assessed = history.series_of("witch")
    if not assessed:
        yield Paragraph("No assessment of Clumsy Witch has given an ability score yet.")
    yield from map(Paragraph, _rung_reached(history))
    for series in assessed:
        yield from _series(history, series)


def _series(history: History, series: Series) -> Iterator[Part]:
    sessions, latest = series.sessions, series.latest
    label = "Ability on the trained task" if latest.trained else "Ability"
    first_score, latest_score = sessions[0].scores["ability"], latest.scores["ability"]
    yield Paragraph(f"{latest.protocol_version}: {counted(len(sessions), 'session')}", "subheading")
    verdict, *caveats = change_sentences("Ability", series.change, latest.trained)
    caveats += device_caveats(series.deciding)
    raised = (flag for each in series.deciding for flag in each.flags if flag != "trained_task")
    if doubts := list(dict.fromkeys(raised)):
        caveats.append(f"Flags on sessions that count: {flag_names(doubts)}. See Flags before relying on them.")
    yield Paragraph(verdict, "finding")
    if len(sessions) > 1:
        yield charts.over_time(
            [(each.started, each.scores["ability"]) for each in sessions],
            history.phases,
            "Ability (logits)",
            f"{label} in {len(sessions)} sessions, from {shown(first_score.value)} to {shown(latest_score.value)}. "
            "The table below has every value.",
            f"{label}, with 95% intervals. Higher is better; zero is not an average for any age.",
        )
    if caveats:
        yield Bullets(caveats)
    header = ["Day", "Phase", "Counts as", "Ability", "95% interval", "Trials", "Flags, and taking part"]
    yield TextTable(header, list(map(_ability_row, sessions, series.change.roles)), numbers=(3, 4, 5))


def _ability_row(session: ScoredSession, role: Role) -> list[str]:
    score = session.scores["ability"]
    return [
        day_text(session.started),
        session.phase or "-",
        role.value if role in (Role.BEFORE, Role.AFTER) else "-",
        shown(score.value),
        span(score.low, score.high),
        str(score.n),
        "; ".join(filter(None, [flag_names(session.flags), session.took_part])) or "-",
    ]


def _training(history: History) -> Iterator[Part]:
    if not history.training:
        yield Paragraph("There has been no training.")
    for sessions in by_protocol(history.training):
        said = f"{sessions[0].protocol_version}: {counted(len(sessions), 'session')} {period(sessions)}"
        levels = [(each.started, each.scores["training_level"]) for each in sessions if "training_level" in each.scores]
        ends = [shown(score.value, "level") for _, score in first_and_last(levels)]
        levelled = first_and_last([each for each in sessions if "training_level" in each.scores])
        described = list(dict.fromkeys(training.level_described(history, each) for each in levelled))
        reached = f" At {'first ' if described[1:] else ''}{', and latterly '.join(described)}." if described else ""
        yield Paragraph(f"{said}, {time_played(sessions)} of play.{reached}")
        if len(levels) > 1:
            yield charts.over_time(
                [(when, replace(score, low=math.nan, high=math.nan)) for when, score in levels],
                history.phases,
                "Level",
                f"Training level in {len(levels)} sessions, from {ends[0]} to {ends[1]}.",
                "Each session's median level. It adapts to the child's answers, "
                "so an early climb need not be learning.",
                height=150,
                least_span=5,
            )
