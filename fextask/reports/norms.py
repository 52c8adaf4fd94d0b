"""Norms in words: the curves with how well they fit, and a child's percentiles."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from fextask.document import charts
from fextask.document.names import accommodation_names, protocol_name
from fextask.document.numbers import shown
from fextask.document.parts import Chapter, Paragraph, Part, TextTable
from fextask.results.measures import MEASURES
from fextask.results.norms.comparing import Standing
from fextask.results.norms.files import CHECKED, Curves, NormsFile
from fextask.stats.device_kinds import LAPTOP, kind_names
from fextask.wording import age_text, counted, protocol_version

HEADING = "Against children of the same age"
DRAWN = (3, 10, 25, 50, 75, 90, 97)
_MEANING = (
    "A percentile is the per cent of that sample's children of the same age who score lower, and half of those who "
    "score the same. Its interval allows for this session's luck and for the size of the sample, but not for a bad "
    "day, nor for how the sample was chosen. They took the test for the first time, so practice or training raises a "
    "child's percentile."
)


def percentile_chapters(standings: Sequence[Standing]) -> list[Chapter]:
    parts: list[Part] = []
    for norms in {each.norms.name: each.norms for each in standings}.values():
        own = [each for each in standings if each.norms is norms]
        parts.append(Paragraph(f"Sample: {norms.title}, fitted on {norms.fitted}", "subheading"))
        if rows := [row for each in own for row in _rows(each)]:
            header = ["Session", "Measure", "Percentile", "95% interval", "Children"]
            parts.append(TextTable(header, rows, numbers=(2, 3, 4)))
        parts += [Paragraph(f"{_named(each)} has no percentile, as {each.why_not}.") for each in own if each.why_not]
    if any(each.percentiles for each in standings):
        parts.append(Paragraph(_MEANING, "note"))
    return [Chapter(HEADING, parts)] if parts else []


def _named(standing: Standing) -> str:
    return f"{protocol_name(standing.session['protocol'])}, {standing.session['played'][:10]}"


def _rows(standing: Standing) -> Iterator[list[str]]:
    for curves, found in standing.percentiles:
        interval = f"{_percentile(found.low)} to {_percentile(found.high)}"
        yield [_named(standing), MEASURES[curves.measure].label, _percentile(found.value), interval, str(found.n)]


def _percentile(value: float) -> str:
    if value < 1:
        return "under 1"
    if value > 99:
        return "over 99"
    return f"{value:.0f}"


def curve_chapters(norms: NormsFile) -> list[Chapter]:
    return [Chapter(_heading(each), list(_curves(each))) for each in norms.curves]


def _heading(curves: Curves) -> str:
    where = "" if curves.device_kind == LAPTOP else f", on {kind_names(curves.device_kind)}"
    return f"{MEASURES[curves.measure].label}: {protocol_name(curves.protocol)}{where}"


def _curves(curves: Curves) -> Iterator[Part]:
    norms = curves.norms
    label = MEASURES[curves.measure].label
    said = [
        f"{norms.n} children aged {age_text(norms.youngest)} to {age_text(norms.oldest)} took",
        f"{protocol_version(curves.protocol, curves.form, curves.protocol_hash)} by {curves.input},",
        f"on {kind_names(curves.device_kind)}.",
    ]
    if curves.accommodations:
        said.append(f"Accommodations: {accommodation_names(curves.accommodations)}.")
    if curves.calibration:
        said.append(f"Calibration: {curves.calibration}.")
    if curves.unscored:
        said.append(f"{curves.unscored} more got no score. If they were the weakest, percentiles come out too low.")
    yield Paragraph(" ".join(said))
    months = np.linspace(norms.youngest, norms.oldest, 60)
    lines = {each: norms.score_at(months, each).tolist() for each in DRAWN}
    yield charts.centiles(months.tolist(), lines, label, "The score at each percentile, by age.")
    if not (np.all(np.diff(lines[50]) >= 0) or np.all(np.diff(lines[50]) <= 0)):
        yield Paragraph(
            "The middle curve turns round. Near the ends, that is often just the luck of the sample.", "note"
        )
    birthdays = range(math.ceil(norms.youngest / 12) * 12, int(norms.oldest) + 1, 12)
    rows = [
        [age_text(age), *map(shown, norms.score_at(age, DRAWN))]
        for age in sorted({norms.youngest, *birthdays, norms.oldest})
    ]
    yield TextTable(["Score at percentile", *map(str, DRAWN)], rows, numbers=tuple(range(1, len(DRAWN) + 1)))
    yield from _fit(curves)


def _fit(curves: Curves) -> Iterator[Part]:
    bands = curves.held_out
    rows = [
        [f"{age_text(band.youngest)} to {age_text(band.oldest)}", str(band.n), *(f"{each:.0f}%" for each in band.below)]
        for band in bands
    ]
    yield TextTable(["Held out of the fit", "Children", *(f"Below {each}" for each in CHECKED)], rows, (1, 2, 3, 4))
    errors = np.array([np.subtract(band.below, CHECKED) for band in bands])
    chance = np.array([[math.sqrt(each * (100 - each) / band.n) for each in CHECKED] for band in bands])
    usual = math.sqrt(2 / math.pi) * chance.mean()  # the mean size of a normal error
    poor = int((np.abs(errors) > 3 * chance).sum())
    said = f"These are off by {np.abs(errors).mean():.1f} points on average. Chance alone would give about {usual:.1f}."
    if poor:
        said += f" The curves fit poorly: the error passes 3 standard errors in {counted(poor, 'place')}."
    yield Paragraph(said, "finding")
