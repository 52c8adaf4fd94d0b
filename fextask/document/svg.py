"""The lines, dots and text that charts are drawn with, as SVG that needs no styles or scripts."""

from collections.abc import Sequence
from html import escape

from fextask.document.parts import Chart

WIDTH = 680
FONT_SIZE = 11
INK = "#33303b"


def line(x1: float, y1: float, x2: float, y2: float, colour: str, width: float = 1) -> str:
    return f'<path d="M{x1:.1f} {y1:.1f}L{x2:.1f} {y2:.1f}" stroke="{colour}" stroke-width="{width}"/>'


def dot(x: float, y: float, colour: str, radius: float) -> str:
    return f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{radius}" fill="{colour}"/>'


def text(x: float, y: float, words: str, anchor: str = "middle", bold: bool = False) -> str:
    weight = ' font-weight="bold"' if bold else ""
    return f'<text x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"{weight}>{escape(words)}</text>'


def chart(parts: Sequence[str], height: int, alternative: str, caption: str) -> Chart:
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" role="img" '
        f'aria-label="{escape(alternative)}" font-family="DejaVu Sans, sans-serif" font-size="{FONT_SIZE}" '
        f'fill="{INK}"><rect width="{WIDTH}" height="{height}" fill="#fff"/>{"".join(parts)}</svg>'
    )
    return Chart(svg, alternative, caption)
