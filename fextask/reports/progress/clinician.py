"""The clinician's report."""

from collections import Counter
from collections.abc import Iterator, Sequence

from fextask.casework.measures import FLAGS
from fextask.document.history import ScoredSession, period, time_played
from fextask.document.numbers import outside_value
from fextask.document.parts import Bullets, Chapter, Paragraph, Part, TextTable
from fextask.document.wording import NO_NORMS, counted, day_text, flag_names, listed
from fextask.reports.progress.findings import Progress
from fextask.tasks import TASKS


def chapters(progress: Progress) -> list[Chapter]:
    found = [Chapter("Overview", list(_overview(progress)))]
    if progress.history.sessions:
        found += [chapter for task in TASKS.values() for chapter in task.reporting.clinician(progress.history)]
        found.append(Chapter("Flags", list(_flags(progress.history.sessions))))
    found.append(Chapter("Outside outcomes", list(_outcomes(progress))))
    found.append(Chapter("Limits of this report", list(_limits(progress))))
    return found


def _overview(progress: Progress) -> Iterator[Part]:
    said = ["There are no sessions to report yet."]
    if sessions := progress.history.sessions:
        said = [f"{counted(len(sessions), 'session')} {period(sessions)}: {time_played(sessions)} of play."]
    if progress.excluded:
        said.append(f"Left out of every figure: {counted(progress.excluded, 'excluded session')}.")
    if progress.declined:
        said.append(f"Not counted as played: {counted(progress.declined, 'session')} that the child said no to.")
    if progress.unanswered:
        said.append(f"Not counted as played: {counted(progress.unanswered, 'session')} with no answer at all.")
    yield Paragraph(" ".join([*said, NO_NORMS]))


def _flags(sessions: Sequence[ScoredSession]) -> Iterator[Part]:
    rows = [
        [flag_names([flag]), meaning, str(len(flagged)), day_text(flagged[-1].started)]
        for flag, meaning in FLAGS.items()
        if (flagged := [each for each in sessions if flag in each.flags])
    ]
    if rows:
        yield TextTable(["Flag", "Meaning", "Sessions", "Latest"], rows, numbers=(2, 3))
    else:
        yield Paragraph("No session is flagged.")
    aids = Counter(each.accommodations for each in sessions if each.accommodations)
    if aids:
        used = listed(f"{aid} ({counted(count, 'session')})" for aid, count in aids.items())
        yield Paragraph(f"Accommodations: {used}.")


def _outcomes(progress: Progress) -> Iterator[Part]:
    if not progress.outcomes:
        yield Paragraph("None has been entered. Only outside outcomes can show whether anything has changed in life.")
        return
    ordered = sorted(progress.outcomes, key=lambda each: each.name)
    rows = [[each.name, day_text(each.day), outside_value(each.value)] for each in ordered]
    yield TextTable(["Outcome", "Day", "Value"], rows, numbers=(1, 2))
    yield Paragraph("These are shown as entered. fextask does not know their scales or their errors.", "note")


def _limits(progress: Progress) -> Iterator[Part]:
    limits = [
        f"{NO_NORMS} They do not compare the child with other children.",
        "Training rehearses the assessment. After any training, ability is performance on the trained task, and no "
        "benefit beyond the game is claimed.",
        "A score's interval covers the luck of its trials, and a change's also allows for good and bad days. Sight, "
        "language and motor skill can move a score too.",
        "A change larger than noise does not show what caused it.",
    ]
    if progress.history.series and progress.calibrations:
        limits.append(
            f"Ability is scored on the calibration {listed(progress.calibrations)}. Scores are compared only within "
            "one calibration and one version of a protocol."
        )
    yield Bullets(limits)
