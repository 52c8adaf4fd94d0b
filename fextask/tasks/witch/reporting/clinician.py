"""Clumsy Witch in the clinician's report."""

import math
from collections.abc import Iterator
from dataclasses import replace

from fextask.document import charts
from fextask.document.history import History, ScoredSession, Series, by_protocol, period, time_played
from fextask.document.numbers import shown, span
from fextask.document.parts import Bullets, Chapter, Paragraph, Part, TextTable
from fextask.document.wording import change_sentences, counted, day_text, first_and_last, flag_names
from fextask.tasks.witch.reporting.error_profile import RARE_SLIP, error_profile
from fextask.tasks.witch.scores.measures import MEASURES


def chapters(history: History) -> list[Chapter]:
    return [
        Chapter("Ability over time", list(_ability(history))),
        Chapter("Training", list(_training(history))),
        Chapter("Which rules trip the child up", list(_errors(history))),
    ]


def _ability(history: History) -> Iterator[Part]:
    assessed = history.series_of("witch")
    if not assessed:
        yield Paragraph("No assessment of Clumsy Witch has given an ability score yet.")
    for series in assessed:
        yield from _series(history, series)


def _series(history: History, series: Series) -> Iterator[Part]:
    sessions, latest = series.sessions, series.latest
    label = "Ability on the trained task" if latest.trained else "Ability"
    first_score, latest_score = sessions[0].scores["ability"], latest.scores["ability"]
    yield Paragraph(f"{latest.protocol_version}: {counted(len(sessions), 'session')}", "subheading")
    if series.change:
        verdict, *caveats = change_sentences("Ability", series.change, latest.trained)
    else:
        verdict = f"{label} was {latest_score.text()} on {day_text(latest.started)}."
        caveats = ["Change can be judged once there are two sessions of this protocol, apart from familiarisation."]
    if doubts := [flag for flag in latest.flags if flag != "trained_task"]:
        caveats.append(f"The latest session is flagged: {flag_names(doubts)}. See Flags before relying on it.")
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
    yield Bullets(caveats)
    header = ["Day", "Phase", "Ability", "95% interval", "Trials", "Flags"]
    yield TextTable(header, [_ability_row(each) for each in sessions], numbers=(2, 3, 4))


def _ability_row(session: ScoredSession) -> list[str]:
    score = session.scores["ability"]
    return [
        day_text(session.started),
        session.phase or "-",
        shown(score.value),
        span(score.low, score.high),
        str(score.n),
        flag_names(session.flags) or "-",
    ]


def _training(history: History) -> Iterator[Part]:
    if not history.training:
        yield Paragraph("There has been no training.")
    for sessions in by_protocol(history.training):
        said = f"{sessions[0].protocol_version}: {counted(len(sessions), 'session')} {period(sessions)}"
        levels = [(each.started, each.scores["training_level"]) for each in sessions if "training_level" in each.scores]
        ends = [shown(score.value, "level") for _, score in first_and_last(levels)]
        reached = f" Level {' at first, and latterly '.join(ends)}." if ends else ""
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


def _errors(history: History) -> Iterator[Part]:
    profile = error_profile(history)
    if profile is None:
        yield Paragraph("No session has had enough trials for an error profile.")
        return
    said = [
        f"{MEASURES[name].label.lower()}, {charts.share_text(profile.slips[name])}" for name in profile.standing_out
    ]
    yield Paragraph(f"Standing out: {'; '.join(said)}." if said else "No kind of slip stands out.", "finding")
    labelled = {MEASURES[name].label: score for name, score in profile.slips.items()}
    yield charts.rates(
        labelled,
        [MEASURES[name].label for name in profile.standing_out],
        "Rate of each slip. " + " ".join(f"{label}: {charts.share_text(score)}." for label, score in labelled.items()),
        f"Each slip's rate per opportunity, with its 95% interval, in {profile.session.protocol} on "
        f"{day_text(profile.session.started)}. A slip stands out if its whole interval is above both {RARE_SLIP:.0%} "
        "and the median of the others. Slips with too few opportunities are not shown.",
    )
