"""The clinician's report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fextask.children.goals import LEVELS, signed
from fextask.document.history import ScoredSession, period, time_played
from fextask.document.names import accommodation_names, protocol_name
from fextask.document.numbers import outside_value
from fextask.document.parts import Bullets, Chapter, Paragraph, Part, TextTable
from fextask.document.phrases import phrases
from fextask.reports.norms import percentile_chapters
from fextask.reports.progress import daily_life, untrained
from fextask.reports.progress.findings import Progress
from fextask.results.calibration.finding import calibrating_tasks
from fextask.results.measures import FLAGS, MEASURES, flag_meaning
from fextask.stats.device_kinds import LAPTOP
from fextask.tasks.catalogue import TASKS
from fextask.wording import NO_NORMS, counted, day_text, flag_names, listed


def first_page(progress: Progress) -> list[Chapter]:
    """Every part has a bounded length, so that it stays one page."""
    found = [Chapter("Overview", list(_overview(progress)))]
    for task in TASKS.values():
        if task.reporting.first_page:
            found += task.reporting.first_page(progress.history)
    return [*found, *untrained.first_page(progress.history), Chapter("In daily life", list(_daily_life(progress)))]


def later_pages(progress: Progress) -> list[Chapter]:
    sessions = progress.history.sessions
    found = percentile_chapters(progress.standings)
    if sessions:
        for task in TASKS.values():
            if task.reporting.clinician:
                found += task.reporting.clinician(progress.history)
        found += untrained.for_clinician(progress.history)
        found.append(Chapter("Flags", list(_flags(sessions))))
    found.append(Chapter("How the child took part", list(_taking_part(sessions))))
    found.append(Chapter("Goals", list(_goals(progress))))
    found.append(Chapter("Outside outcomes", list(_outcomes(progress))))
    found.append(Chapter("Decisions at the end of term", list(_decisions(progress))))
    found.append(Chapter("Limits of this report", list(_limits(progress))))
    return found


def _daily_life(progress: Progress) -> Iterator[Part]:
    points, more = daily_life.points(progress, phrases())
    if points:
        yield Bullets(points)
    else:
        yield Paragraph("No goal or outside outcome has been entered. Only those can show a change outside the games.")
    if more:
        yield Paragraph("The others are with the details.", "note")


def _taking_part(sessions: Sequence[ScoredSession]) -> Iterator[Part]:
    rows = [
        [day_text(each.started), protocol_name(each.protocol), each.took_part] for each in sessions if each.took_part
    ]
    if rows:
        yield TextTable(["Day", "Session", "Noted by the adult"], rows)


def _goals(progress: Progress) -> Iterator[Part]:
    for goal in progress.goals:
        yield Paragraph(goal.title, "subheading")
        rated = {level: [day_text(each.day) for each in goal.ratings if each.level == level] for level in LEVELS}
        rows = [[f"{signed(level)}, {LEVELS[level]}", goal.levels[level], ", ".join(rated[level])] for level in LEVELS]
        yield TextTable(["Level", "What the child does", "Rated on"], rows[::-1])


def _decisions(progress: Progress) -> Iterator[Part]:
    for each in progress.decisions:
        yield Paragraph(f"{day_text(each.day)}: {each}. {each.reason}".strip())


def _overview(progress: Progress) -> Iterator[Part]:
    said = ["There are no sessions to report yet."]
    if sessions := progress.history.sessions:
        said = [f"{counted(len(sessions), 'session')} {period(sessions)}: {time_played(sessions)} of play."]
    if on_tablets := sum(each.device_kind != LAPTOP for each in sessions):
        alone = len(progress.history.unsupervised)
        said.append(f"On a tablet: {on_tablets}, of which {alone or 'none'} without an adult's PIN.")
    if progress.excluded:
        said.append(f"Left out of every figure: {counted(progress.excluded, 'excluded session')}.")
    if progress.declined:
        said.append(f"Not counted as played: {counted(progress.declined, 'session')} that the child said no to.")
    if progress.unanswered:
        said.append(f"Not counted as played: {counted(progress.unanswered, 'session')} with no answer at all.")
    said += [f"Decided on {day_text(each.day)}: {each}." for each in progress.decisions[-1:]]
    if _has_percentiles(progress):
        said.append("Percentiles for the child's age come first among the details.")
    yield Paragraph(" ".join([*said, NO_NORMS]))


def _has_percentiles(progress: Progress) -> bool:
    return any(each.percentiles for each in progress.standings)


def _flags(sessions: Sequence[ScoredSession]) -> Iterator[Part]:
    raised: dict[tuple[str, str], list[ScoredSession]] = {}
    for flag in FLAGS:
        for session in (each for each in sessions if flag in each.flags):
            raised.setdefault((flag, flag_meaning(flag, session.game)), []).append(session)
    rows = [
        [flag_names([flag]), meaning, str(len(flagged)), day_text(flagged[-1].started)]
        for (flag, meaning), flagged in raised.items()
    ]
    if rows:
        yield TextTable(["Flag", "Meaning", "Sessions", "Latest"], rows, numbers=(2, 3))
    else:
        yield Paragraph("No session is flagged.")
    aids = Counter(each.accommodations for each in sessions if each.accommodations)
    if aids:
        used = listed(f"{accommodation_names(aid)} ({counted(count, 'session')})" for aid, count in aids.items())
        yield Paragraph(f"Accommodations: {used}.")


def _outcomes(progress: Progress) -> Iterator[Part]:
    if not progress.outcomes:
        return
    ordered = sorted(progress.outcomes, key=lambda each: each.name)
    rows = [[each.name, each.better or "not known", day_text(each.day), outside_value(each.value)] for each in ordered]
    yield TextTable(["Outcome", "Better is", "Day", "Value"], rows, numbers=(2, 3))
    yield Paragraph("These are shown as entered. fextask does not know their scales or their errors.", "note")


def _limits(progress: Progress) -> Iterator[Part]:
    among = "Percentiles hold only for children like the sample's."
    trained = [task.scoring.headline for task in TASKS.values() if task.scoring.judges_change and not task.untrained]
    limits = [
        f"{NO_NORMS} {among if _has_percentiles(progress) else 'They do not compare the child with other children.'}",
        f"Training rehearses the assessment. After any training, {listed(trained)} is performance on the trained task, "
        "and no benefit beyond the game is claimed.",
        "A score's interval covers the luck of its trials, and a change's also allows for good and bad days. Sight, "
        "language and motor skill can move a score too.",
        "A change larger than noise does not show what caused it.",
    ]
    if progress.history.series and progress.calibrations:
        calibrated = listed(MEASURES[TASKS[game].scoring.headline].label for game in calibrating_tasks())
        limits.append(
            f"{calibrated} is scored on the calibration {listed(progress.calibrations)}. Scores are compared only "
            "within one calibration and one version of a protocol."
        )
    yield Bullets(limits)
