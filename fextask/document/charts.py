"""Small SVG charts. They use no styles, scripts or IDs, so any page can hold several."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from fextask.document import svg
from fextask.document.history import Score
from fextask.document.parts import Chart
from fextask.document.svg import INK, WIDTH
from fextask.wording import day_text

LEFT, RIGHT, TOP, BOTTOM = 58, 10, 22, 24  # margins
LETTER_WIDTH = 6.2
GRID = "#d9d6e0"
LINE = "#553c8b"
PALE_LINE = "#9d8cc4"
ACCENT = "#a8420a"
PHASE_FILLS = {"familiarisation": "#f3f3f3", "baseline": "#e8f0f8", "treatment": "#eaf5e8", "follow-up": "#fbf3e2"}
MOST_DATES = 6
CROWDED = 40

Scale = Callable[[float], float]


def over_time(
    points: Sequence[tuple[datetime, Score]],
    phases: Sequence[tuple[datetime, str | None]],
    axis: str,
    alternative: str,
    caption: str,
    *,
    height: int = 190,
    least_span: float = 2,
) -> Chart:
    """`least_span` keeps a flat series from filling the chart and passing for a steep one."""
    first, last = min(when for when, _ in points), max(when for when, _ in points)
    margin = max((last - first) * 0.06, timedelta(minutes=10))
    across = _scale(0, (last - first + 2 * margin).total_seconds(), LEFT, WIDTH - RIGHT)

    def x(when: datetime) -> float:
        return min(max(across((when - first + margin).total_seconds()), LEFT), WIDTH - RIGHT)

    ticks = _ticks([end for _, s in points for end in (s.value, s.low, s.high) if math.isfinite(end)], least_span)
    floor = height - BOTTOM
    y = _scale(ticks[0], ticks[-1], floor, TOP)
    times = [when for when, _ in points]
    starts = [
        (LEFT if when <= first else x(_band_start(when, times, margin / 3)), phase)
        for when, phase in phases
        if when <= last
    ]
    parts = list(_bands(starts, floor))
    for tick in ticks:
        parts.append(svg.line(LEFT, y(tick), WIDTH - RIGHT, y(tick), GRID))
        parts.append(svg.text(LEFT - 7, y(tick) + 4, str(tick), "end"))
    parts.append(f'<g transform="rotate(-90)">{svg.text(-(TOP + floor) / 2, 16, axis)}</g>')
    with_years = (last - first).days > 300
    for when in _dates(first, last):
        parts.append(svg.line(x(when), floor, x(when), floor + 4, INK))
        parts.append(svg.text(x(when), floor + 17, day_text(when, with_years)))
    path = " ".join(f"{x(when):.1f},{y(score.value):.1f}" for when, score in points)
    parts.append(f'<polyline points="{path}" fill="none" stroke="{LINE}" stroke-width="1.5"/>')
    for when, score in points:
        if math.isfinite(score.low):
            parts.append(svg.line(x(when), y(score.low), x(when), y(score.high), PALE_LINE, 2.5))
        parts.append(svg.dot(x(when), y(score.value), LINE, 2 if len(points) > CROWDED else 4))
    return svg.chart(parts, height, alternative, caption)


def intervals(
    scores: Mapping[str, Score],
    marked: Sequence[str],
    alternative: str,
    caption: str,
    ends: tuple[str, str] | None = None,
) -> Chart:
    """A row for each score, with its interval. `ends` are words for the two ends, in place of a scale."""
    row = 18
    left = max(90, 20 + 1.1 * LETTER_WIDTH * max(map(len, scores)))
    right = WIDTH - RIGHT
    floor = row * len(scores) + 4
    ticks = _ticks([end for score in scores.values() for end in (score.low, score.high)], least_span=4)
    x = _scale(ticks[0], ticks[-1], left, right)
    parts = []
    if ends:
        parts.append(svg.line(left, floor, right, floor, GRID))
        parts += [svg.text(left, floor + 14, ends[0], "start"), svg.text(right, floor + 14, ends[1], "end")]
    else:
        for tick in ticks:
            parts += [svg.line(x(tick), 0, x(tick), floor, GRID), svg.text(x(tick), floor + 14, str(tick))]
    for n, (label, score) in enumerate(scores.items()):
        y = row * n + 11
        colour = ACCENT if label in marked else LINE
        parts += [
            svg.text(left - 12, y + 4, label, "end", bold=label in marked),
            svg.line(x(score.low), y, x(score.high), y, ACCENT if label in marked else PALE_LINE, 2.5),
            svg.dot(x(score.value), y, colour, 4),
        ]
    return svg.chart(parts, floor + 20, alternative, caption)


def centiles(months: Sequence[float], curves: Mapping[int, Sequence[float]], axis: str, caption: str) -> Chart:
    """A line over age for each percentile."""
    height = 260
    right = WIDTH - RIGHT - 30
    ticks = _ticks([value for curve in curves.values() for value in curve], least_span=2)
    floor = height - BOTTOM
    x = _scale(months[0], max(months[-1], months[0] + 1), LEFT, right)
    y = _scale(ticks[0], ticks[-1], floor, TOP)
    parts = [f'<g transform="rotate(-90)">{svg.text(-(TOP + floor) / 2, 16, axis)}</g>']
    for tick in ticks:
        parts += [svg.line(LEFT, y(tick), right, y(tick), GRID), svg.text(LEFT - 7, y(tick) + 4, str(tick), "end")]
    every = 12 * math.ceil((months[-1] - months[0] + 1) / 144)
    for age in range(math.ceil(months[0] / 12) * 12, int(months[-1]) + 1, every):
        parts += [svg.line(x(age), floor, x(age), floor + 4, INK), svg.text(x(age), floor + 17, f"{age // 12} years")]
    for percentile, curve in curves.items():
        path = " ".join(f"{x(age):.1f},{y(value):.1f}" for age, value in zip(months, curve, strict=True))
        colour, width = (LINE, 2.5) if percentile == 50 else (PALE_LINE, 1.5)
        parts.append(f'<polyline points="{path}" fill="none" stroke="{colour}" stroke-width="{width}"/>')
        parts.append(svg.text(right + 5, y(curve[-1]) + 4, str(percentile), "start"))
    return svg.chart(parts, height, f"Centile curves of {axis.lower()} over age.", caption)


class Predicted(NamedTuple):
    """All are shares."""

    group: str
    label: str
    observed: Score
    before: float  # as predicted before fitting...
    after: float  # ...and after


def observed_and_predicted(rows: Sequence[Predicted], axis: str, alternative: str, caption: str) -> Chart:
    """A row for each, under its group's name: the observed share on its interval, and the two predictions."""
    row_height = 22
    top = 30
    left = 250
    right = WIDTH - RIGHT - 14
    floor = top + row_height * len(rows)
    shares = [share for row in rows for share in (row.observed.low, row.observed.high, row.before, row.after)]
    percents = _ticks([100 * share for share in shares], least_span=10)
    x = _scale(percents[0] / 100, percents[-1] / 100, left, right)

    def observed(low: float, value: float, high: float, y: float) -> str:
        return svg.line(low, y, high, y, GRID, 12) + svg.line(value, y - 8, value, y + 8, INK, 2)

    def before(at: float, y: float) -> str:
        return svg.line(at - 4, y - 4, at + 4, y + 4, ACCENT, 2) + svg.line(at - 4, y + 4, at + 4, y - 4, ACCENT, 2)

    def after(at: float, y: float) -> str:
        return svg.dot(at, y, LINE, 4)

    parts = [observed(10, 25, 40, 12), svg.text(48, 16, "observed, with its 95% interval", "start")]
    parts += [before(left + 10, 12), svg.text(left + 22, 16, "predicted before fitting", "start")]
    parts += [after(left + 200, 12), svg.text(left + 212, 16, "predicted after fitting", "start")]
    for percent in percents:
        at = x(percent / 100)
        parts += [svg.line(at, top, at, floor, GRID, 0.5), svg.text(at, floor + 14, f"{percent}%")]
    parts.append(svg.text((left + right) / 2, floor + 32, axis))
    for n, row in enumerate(rows):
        above = top + n * row_height
        y = above + row_height / 2
        seen = row.observed
        if n == 0 or row.group != rows[n - 1].group:
            parts += [svg.line(10, above, right, above, GRID), svg.text(10, y + 4, row.group, "start", bold=True)]
        parts += [
            svg.text(left - 12, y + 4, row.label, "end"),
            observed(x(seen.low), x(seen.value), x(seen.high), y),
            after(x(row.after), y),
            before(x(row.before), y),
        ]
    return svg.chart(parts, floor + 40, alternative, caption)


def _scale(low: float, high: float, start: float, end: float) -> Scale:
    return lambda value: start + (value - low) / (high - low) * (end - start)


def _ticks(values: Sequence[float], least_span: float) -> range:
    low = min(values)
    high = max(*values, low + least_span)
    step = next((step for step in (1, 2, 5, 10, 20) if (high - low) / step <= 6), 50)
    return range(math.floor(low / step) * step, math.ceil(high / step) * step + 1, step)


def _dates(first: datetime, last: datetime) -> list[datetime]:
    days = (last - first).days
    gaps = min(days, MOST_DATES - 1)
    return [first + timedelta(days=round(days * n / max(gaps, 1))) for n in range(gaps + 1)]


def _band_start(began: datetime, points: Sequence[datetime], clearance: timedelta) -> datetime:
    """A little before the phase's first session, unless that would take in a point of the phase before."""
    before, after = max(when for when in points if when < began), min(when for when in points if when >= began)
    return max(began - clearance, before + min(clearance, (after - before) / 2))


def _bands(starts: Sequence[tuple[float, str | None]], floor: float) -> Iterator[str]:
    """Each phase is named above the chart. A name that is wider than its band spills over, where there is room."""
    ends = [*(start for start, _ in starts[1:]), WIDTH - RIGHT]
    taken = 0.0
    for (start, phase), end in zip(starts, ends, strict=False):
        if phase and end > start:
            size = f'width="{end - start:.1f}" height="{floor - TOP}"'
            yield f'<rect x="{start:.1f}" y="{TOP}" {size} fill="{PHASE_FILLS[phase]}"/>'
            yield svg.line(start, TOP, start, floor, GRID)
            width = len(phase) * LETTER_WIDTH
            left = min((start + end - width) / 2, end - width)  # centred on its band, or ending with it
            left = max(left, taken)  # clear of the name before it
            left = min(left, WIDTH - width)  # inside the picture
            if taken <= left < end:
                yield svg.text(left + width / 2, TOP - 7, phase)
                taken = left + width + LETTER_WIDTH
