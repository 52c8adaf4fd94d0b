"""The clinician's report."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace

from fextask.reports.progress import charts
from fextask.reports.progress.document import (
    Block,
    Bullets,
    Paragraph,
    Section,
    Table,
    day_text,
    duration,
    listed,
    outside_value,
)
from fextask.reports.progress.findings import RARE_SLIP, Progress, Score, Series, Visit
from fextask.reports.terminal import shown, span
from fextask.reports.wording import NO_NORMS, change_sentences, counted
from fextask.scoring.measures import FLAGS, MEASURES

SOUP_MEASURES = (
    *("bluff_rate", "forced_bluff_rate", "own_cauldron_bluff_rate", "bluff_success", "hit_rate", "false_alarm_rate"),
    *("dprime", "dprime_not_at_stake", "dprime_ideal", "checks_passed"),
)
Blocks = Iterator[Block]


def sections(progress: Progress) -> list[Section]:
    played = [
        ("Ability over time", _ability),
        ("Training", _training),
        ("Which rules trip the child up", _errors),
        ("Witches' Soup", _soup),
        ("Flags", _flags),
    ]
    parts = [
        ("Overview", _overview),
        *(played if progress.visits else []),
        ("Outside outcomes", _outcomes),
        ("Limits of this report", _limits),
    ]
    return [Section(heading, list(blocks(progress))) for heading, blocks in parts]


def _overview(progress: Progress) -> Blocks:
    said = ["There are no sessions to report yet."]
    if visits := progress.visits:
        said = [f"{counted(len(visits), 'session')} {_period(visits[0], visits[-1])}: {_time(visits)} of play."]
    if progress.excluded:
        said.append(f"Left out of every figure: {counted(progress.excluded, 'excluded session')}.")
    yield Paragraph(" ".join([*said, NO_NORMS]))


def _ability(progress: Progress) -> Blocks:
    if not progress.series:
        yield Paragraph("No assessment of Clumsy Witch has given an ability score yet.")
    for series in progress.series:
        yield from _series(progress, series)


def _series(progress: Progress, series: Series) -> Blocks:
    visits, latest = series.visits, series.visits[-1]
    label = "Ability on the trained task" if series.trained else "Ability"
    points = [(visit.started, visit.scores["ability"]) for visit in visits]
    yield Paragraph(f"{_protocol(latest)}: {counted(len(visits), 'session')}", "subheading")
    if series.change:
        verdict, *caveats = change_sentences(series.change, series.trained)
    else:
        verdict = f"{label} was {_estimate(points[-1][1])} on {day_text(latest.started)}."
        caveats = ["Change can be judged once there are two sessions of this protocol, apart from familiarisation."]
    if doubts := [flag for flag in latest.flags if flag != "trained_task"]:
        caveats.append(f"The latest session is flagged: {_flag_names(doubts)}. See Flags before relying on it.")
    yield Paragraph(verdict, "finding")
    if len(visits) > 1:
        yield charts.over_time(
            points,
            progress.phases,
            "Ability (logits)",
            f"{label} in {len(visits)} sessions, from {shown(points[0][1].value)} to {shown(points[-1][1].value)}. "
            "The table below has every value.",
            f"{label}, with 95% intervals. Higher is better; zero is not an average for any age.",
        )
    yield Bullets(caveats)
    rows = [
        [
            *(day_text(visit.started), visit.phase or "-", shown(score.value), span(score.low, score.high)),
            *(str(score.n), _flag_names(visit.flags) or "-"),
        ]
        for visit, (_, score) in zip(visits, points, strict=True)
    ]
    yield Table(["Day", "Phase", "Ability", "95% interval", "Trials", "Flags"], rows, numbers=(2, 3, 4))


def _training(progress: Progress) -> Blocks:
    if not (training := progress.training):
        yield Paragraph("There has been no training.")
        return
    for visits in _by_protocol(training):
        said = f"{_protocol(visits[0])}: {counted(len(visits), 'session')} {_period(visits[0], visits[-1])}"
        levels = [(each.started, each.scores["training_level"]) for each in visits if "training_level" in each.scores]
        ends = [shown(score.value, "level") for _, score in levels[:1] + levels[1:][-1:]]
        reached = f" Level {' at first, and latterly '.join(ends)}." if ends else ""
        yield Paragraph(f"{said}, {_time(visits)} of play.{reached}")
        if len(levels) > 1:
            yield charts.over_time(
                [(when, replace(score, low=math.nan, high=math.nan)) for when, score in levels],
                progress.phases,
                "Level",
                f"Training level in {len(levels)} sessions, from {ends[0]} to {ends[1]}.",
                "Each session's median level. It adapts to the child's answers, "
                "so an early climb need not be learning.",
                height=150,
                least_span=5,
            )


def _errors(progress: Progress) -> Blocks:
    if not (profile := progress.errors):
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
        f"Each slip's rate per opportunity, with its 95% interval, in {profile.visit.protocol} on "
        f"{day_text(profile.visit.started)}. A slip stands out if its whole interval is above both {RARE_SLIP:.0%} "
        "and the median of the others. Slips with too few opportunities are not shown.",
    )


def _soup(progress: Progress) -> Blocks:
    if not progress.soup:
        yield Paragraph("The child has not played Witches' Soup.")
        return
    yield Paragraph(
        "Bluffing is a rule of this game. None of these figures is a score of honesty or of theory of mind. "
        "Each is given with its 95% interval, and rests on few decisions (n)."
    )
    for visits in _by_protocol(progress.soup):
        scored = [visit for visit in visits if any(name in visit.scores for name in SOUP_MEASURES)]
        ends = scored[:1] + scored[1:][-1:]
        which = ", the first and the latest shown" if len(scored) > 2 else ""
        yield Paragraph(f"{_protocol(visits[0])}: {counted(len(visits), 'session')}{which}", "subheading")
        rows = [
            [MEASURES[name].label, *(cell for visit in ends for cell in _soup_cells(visit, name))]
            for name in SOUP_MEASURES
            if any(name in visit.scores for visit in ends)
        ]
        header = ["Measure", *(cell for visit in ends for cell in (day_text(visit.started), "n"))]
        numbers = tuple(range(1, len(header)))
        yield Table(header, rows, numbers) if rows else Paragraph("There were too few decisions to score.")


def _soup_cells(visit: Visit, name: str) -> tuple[str, str]:
    score = visit.scores.get(name)
    return (_estimate(score, MEASURES[name].unit), str(score.n)) if score else ("too few", "-")


def _flags(progress: Progress) -> Blocks:
    rows = [
        [_flag_names([flag]), meaning, str(len(flagged)), day_text(flagged[-1].started)]
        for flag, meaning in FLAGS.items()
        if (flagged := [visit for visit in progress.visits if flag in visit.flags])
    ]
    yield (
        Table(["Flag", "Meaning", "Sessions", "Latest"], rows, (2, 3)) if rows else Paragraph("No session is flagged.")
    )
    aids = [visit.accommodations for visit in progress.visits if visit.accommodations]
    if aids:
        used = listed(f"{aid} ({counted(aids.count(aid), 'session')})" for aid in dict.fromkeys(aids))
        yield Paragraph(f"Accommodations: {used}.")


def _outcomes(progress: Progress) -> Blocks:
    if not progress.outcomes:
        yield Paragraph("None has been entered. Only outside outcomes can show whether anything has changed in life.")
        return
    ordered = sorted(progress.outcomes, key=lambda each: each.name)
    rows = [[each.name, day_text(each.day), outside_value(each.value)] for each in ordered]
    yield Table(["Outcome", "Day", "Value"], rows, numbers=(1, 2))
    yield Paragraph("These are shown as entered. fextask does not know their scales or their errors.", "note")


def _limits(progress: Progress) -> Blocks:
    limits = [
        f"{NO_NORMS} They do not compare the child with other children.",
        "Training rehearses the assessment. After any training, ability is performance on the trained task, and no "
        "benefit beyond the game is claimed.",
        "An interval covers the luck of one session's trials. Tiredness, mood, sight, language and motor skill can "
        "also move a score.",
        "A change larger than noise does not show what caused it.",
    ]
    if progress.series:
        limits.append(
            f"Ability is scored on the calibration {listed(progress.calibrations)}. Scores are compared only within "
            "one calibration and one version of a protocol."
        )
    yield Bullets(limits)


def _by_protocol(visits: Iterable[Visit]) -> list[list[Visit]]:
    groups: dict[str, list[Visit]] = {}
    for visit in visits:
        groups.setdefault(visit.protocol_hash, []).append(visit)
    return list(groups.values())


def _protocol(visit: Visit) -> str:
    return f"{visit.protocol} ({visit.protocol_hash[:8]})"


def _period(first: Visit, last: Visit) -> str:
    start, end = day_text(first.started), day_text(last.started)
    return f"on {start}" if start == end else f"from {start} to {end}"


def _time(visits: Iterable[Visit]) -> str:
    return duration(sum(visit.minutes for visit in visits))


def _estimate(score: Score, unit: str = "number") -> str:
    return f"{shown(score.value, unit)} ({span(score.low, score.high, unit)})"


def _flag_names(flags: Iterable[str]) -> str:
    return ", ".join(flag.replace("_", " ") for flag in flags)
