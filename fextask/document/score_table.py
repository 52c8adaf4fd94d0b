"""The first and the latest of a child's sessions, side by side."""

from collections.abc import Iterator, Sequence

from fextask.document.history import ScoredSession
from fextask.document.parts import Paragraph, Part, TextTable
from fextask.stats.device_kinds import kind_names
from fextask.stats.measures import Measure
from fextask.wording import day_text, first_and_last


def first_and_latest(sessions: Sequence[ScoredSession], measures: Sequence[Measure]) -> Iterator[Part]:
    """If the sessions were played on several kinds of device, each kind gets a table of its own for the times."""
    kinds = dict.fromkeys(each.device_kind for each in sessions)
    timed = [measure for measure in measures if measure.rests_on_times]
    if len(kinds) < 2 or not timed:
        yield from _side_by_side(sessions, measures)
        return
    yield from _side_by_side(sessions, [measure for measure in measures if not measure.rests_on_times])
    for kind in kinds:
        yield Paragraph(f"Times on {kind_names(kind)}, which cannot be compared with those on another kind of device:")
        yield from _side_by_side([each for each in sessions if each.device_kind == kind], timed)


def _side_by_side(sessions: Sequence[ScoredSession], measures: Sequence[Measure]) -> Iterator[Part]:
    scored = [each for each in sessions if any(measure.name in each.scores for measure in measures)]
    if not scored:
        yield Paragraph("There were too few answers to score.")
        return
    shown = first_and_last(scored)
    header = ["Measure (95% interval)"]
    for session in shown:
        header += [day_text(session.started), "n"]
    rows = [_row(measure, shown) for measure in measures if any(measure.name in each.scores for each in shown)]
    yield TextTable(header, rows, numbers=tuple(range(1, len(header))))
    if len(scored) > len(shown):
        yield Paragraph("The first and the latest are shown.", "note")


def _row(measure: Measure, sessions: Sequence[ScoredSession]) -> list[str]:
    row = [measure.label]
    for session in sessions:
        score = session.scores.get(measure.name)
        row += [score.text(measure.unit), str(score.n)] if score else ["too few", "-"]
    return row
