"""What a child's report says of Witches' Soup."""

from collections.abc import Iterator, Sequence

from fextask.document.history import History, ScoredSession, by_protocol
from fextask.document.parts import Chapter, Paragraph, Part, TextTable
from fextask.document.phrases import Phrases
from fextask.document.wording import counted, day_text, first_and_last
from fextask.stats.measures import Measure
from fextask.tasks.soup.measures import MEASURES
from fextask.tasks.task import Reporting

_BY_NAME = {measure.name: measure for measure in MEASURES}
REPORTED = (
    *("bluff_rate", "forced_bluff_rate", "own_cauldron_bluff_rate", "bluff_success", "hit_rate", "false_alarm_rate"),
    *("dprime", "dprime_not_at_stake", "dprime_ideal", "checks_passed"),
)


def _for_clinician(history: History) -> list[Chapter]:
    return [Chapter("Witches' Soup", list(_figures(history.sessions_of("soup"))))]


def _figures(played: Sequence[ScoredSession]) -> Iterator[Part]:
    if not played:
        yield Paragraph("The child has not played Witches' Soup.")
        return
    yield Paragraph(
        "Bluffing is a rule of this game. None of these figures is a score of honesty or of theory of mind. "
        "Each is given with its 95% interval, and rests on few decisions (n)."
    )
    for sessions in by_protocol(played):
        scored = [each for each in sessions if any(name in each.scores for name in REPORTED)]
        which = ", the first and the latest shown" if len(scored) > 2 else ""
        yield Paragraph(f"{sessions[0].protocol_version}: {counted(len(sessions), 'session')}{which}", "subheading")
        yield _side_by_side(first_and_last(scored)) if scored else Paragraph("There were too few decisions to score.")


def _side_by_side(sessions: Sequence[ScoredSession]) -> TextTable:
    header = ["Measure"]
    for session in sessions:
        header += [day_text(session.started), "n"]
    rows = [_row(_BY_NAME[name], sessions) for name in REPORTED if any(name in each.scores for each in sessions)]
    return TextTable(header, rows, numbers=tuple(range(1, len(header))))


def _row(measure: Measure, sessions: Sequence[ScoredSession]) -> list[str]:
    row = [measure.label]
    for session in sessions:
        score = session.scores.get(measure.name)
        row += [score.text(measure.unit), str(score.n)] if score else ["too few", "-"]
    return row


def _for_parents(history: History, say: Phrases) -> list[Chapter]:
    played = len(history.sessions_of("soup"))
    said = say("soup.played", times=say("words.times", n=played))
    return [Chapter(say("soup.heading"), [Paragraph(said)])] if played else []


REPORTING = Reporting(clinician=_for_clinician, parents=_for_parents)
