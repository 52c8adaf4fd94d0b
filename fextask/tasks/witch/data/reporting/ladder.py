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
    art: str
    label: str
    status: str  # in words
    reached: bool | None  # None if it is not known


def ladder_chart(rungs: Sequence[Rung], caption: str) -> Chart:
    """Steps that rise to the right, each with its picture standing on it."""
    width, rise, lowest, size = svg.WIDTH / len(rungs), 9, 42, 42
    height = size + 3 + lowest + rise * (len(rungs) - 1)
    parts = []
    for n, rung in enumerate(rungs):
        left, top = n * width, height - lowest - n * rise
        middle, (fill, sign) = left + width / 2, _RUNG_LOOKS[rung.reached]
        step = f'x="{left + 1:.1f}" y="{top}" width="{width - 2:.1f}" height="{height - top}"'
        parts += [
            f'<rect {step} rx="4" fill="{fill}"/>',
            _picture(rung.art, middle - size / 2, top - size - 2, size),
            svg.text(middle, top + 17, rung.label),
            svg.text(middle, top + 33, sign + rung.status, bold=rung.reached is not None),
        ]
    return svg.chart(parts, height, " ".join(f"{rung.label}: {rung.status}." for rung in rungs), caption)


def _picture(name: str, x: float, y: float, size: float) -> str:
    """The game's own art. Its IDs take its name, since several pictures use the same ones."""
    art = re.sub(r'(\bid="|href="#|url\(#)', rf"\1{name}-", art_path(name).read_text(encoding="utf-8"))
    return art.replace("<svg ", f'<svg aria-hidden="true" x="{x:.1f}" y="{y:.1f}" width="{size}" height="{size}" ', 1)
