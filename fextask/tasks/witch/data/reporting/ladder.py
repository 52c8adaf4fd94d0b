"""The picture of the game's rules as steps, with those that a child has learned ticked."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from fextask.assets import art_path
from fextask.document import svg
from fextask.document.parts import Chart

# By whether the rung is reached: its colour, and the sign before its status.
_RUNG_LOOKS = {True: ("#d9efd6", "✓ "), False: ("#fde3c4", ""), None: ("#efedf3", "")}


class Rung(NamedTuple):
    art: str | None
    label: str  # may have several lines
    status: str  # in words
    reached: bool | None  # None if it is not known


def ladder_chart(rungs: Sequence[Rung], caption: str) -> Chart:
    """Steps that rise to the right, each with its picture, if it has one, standing on it."""
    width, size, line_height = svg.WIDTH / len(rungs), 42, 13
    rise, headroom = (9, size + 3) if any(rung.art for rung in rungs) else (4, 0)
    lowest = 29 + line_height * max(len(rung.label.splitlines()) for rung in rungs)
    height = headroom + lowest + rise * (len(rungs) - 1)
    parts, described = [], []
    for n, rung in enumerate(rungs):
        left, top = n * width, height - lowest - n * rise
        middle, (fill, sign) = left + width / 2, _RUNG_LOOKS[rung.reached]
        step = f'x="{left + 1:.1f}" y="{top}" width="{width - 2:.1f}" height="{height - top}"'
        parts.append(f'<rect {step} rx="4" fill="{fill}"/>')
        if rung.art:
            parts.append(_picture(rung.art, middle - size / 2, top - size - 2, size))
        lines = rung.label.splitlines()
        parts += [svg.text(middle, top + 17 + row * line_height, line) for row, line in enumerate(lines)]
        parts.append(svg.text(middle, top + lowest - 9, sign + rung.status, bold=rung.reached is not None))
        described.append(f"{' '.join(lines)}: {rung.status}.")
    return svg.chart(parts, height, " ".join(described), caption)


def _picture(name: str, x: float, y: float, size: float) -> str:
    """The game's own art. Its IDs take its name, since several pictures use the same ones."""
    art = re.sub(r'(\bid="|href="#|url\(#)', rf"\1{name}-", art_path(name).read_text(encoding="utf-8"))
    return art.replace("<svg ", f'<svg aria-hidden="true" x="{x:.1f}" y="{y:.1f}" width="{size}" height="{size}" ', 1)
