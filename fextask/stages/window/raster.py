"""Turn art, text and panels into pixels at the screen's own size."""

import importlib.util
import io
import math
import unicodedata
from pathlib import Path

import resvg_py
from PIL import Image, ImageDraw, ImageFont

from fextask.assets import art_path
from fextask.play.scene import INK, Label, Panel

_SMOOTHING = 3  # Pillow draws shapes without antialiasing, so panels are drawn larger and scaled down


def default_font() -> Path:
    """DejaVu Sans, which matplotlib ships, so that text looks the same on every machine."""
    spec = importlib.util.find_spec("matplotlib")
    assert spec and spec.origin
    return Path(spec.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"


def art(name: str, width_px: int) -> Image.Image:
    png = resvg_py.svg_to_bytes(art_path(name).read_text(encoding="utf-8"), width=width_px, skip_system_fonts=True)
    return Image.open(io.BytesIO(png)).convert("RGBA")


def backdrop(name: str, width_px: int, height_px: int) -> Image.Image:
    """The background, cropped to cover the screen."""
    whole = art(name, max(width_px, math.ceil(height_px * 16 / 9)))
    left, top = (whole.width - width_px) // 2, (whole.height - height_px) // 2
    return whole.crop((left, top, left + width_px, top + height_px))


def panel(item: Panel, scale: float) -> Image.Image:
    size = (round(item.width * scale), round(item.height * scale))
    fine = scale * _SMOOTHING
    image = Image.new("RGBA", (size[0] * _SMOOTHING, size[1] * _SMOOTHING))
    radius = min(18, item.height / 3, item.width / 3) * fine
    box = (0, 0, image.width - 1, image.height - 1)
    ImageDraw.Draw(image).rounded_rectangle(box, radius, item.colour, INK, round(2 * fine))
    return image.reduce(_SMOOTHING)


def label(item: Label, scale: float, font_path: Path) -> Image.Image:
    image = Image.new("RGBA", (round(item.width * scale), round(item.height * scale)))
    font, lines = fit_text(item.text, image.size, round(item.size * scale), font_path)
    draw = ImageDraw.Draw(image)
    for n, line in enumerate(lines):
        y = image.height / 2 + (n - (len(lines) - 1) / 2) * font.size * 1.2
        draw.text((image.width / 2, y), as_drawn(line, font), item.colour, font, anchor="mm")
    return image


def fit_text(text: str, box: tuple[int, int], size: int, font_path: Path) -> tuple[ImageFont.FreeTypeFont, list[str]]:
    """The largest font up to `size` in which the text fits the box, and its lines."""
    while True:
        font = ImageFont.truetype(font_path, size)
        lines = _wrap(text, font, box[0])
        fits = len(lines) * size * 1.2 <= box[1] + 1 and all(_length(line, font) <= box[0] for line in lines)
        if fits or size <= 6:
            return font, lines
        size -= 1


def as_drawn(line: str, font: ImageFont.FreeTypeFont) -> str:
    """Without FriBiDi, as on Windows, Pillow draws letters singly from the left, so join and order them here."""
    right_to_left = any(unicodedata.bidirectional(letter) in ("R", "AL") for letter in line)
    if font.layout_engine == ImageFont.Layout.RAQM or not right_to_left:
        return line
    from arabic_reshaper import reshape
    from bidi import get_display

    return str(get_display(reshape(line)))


def _length(line: str, font: ImageFont.FreeTypeFont) -> float:
    return font.getlength(as_drawn(line, font))


def _wrap(text: str, font: ImageFont.FreeTypeFont, width: int) -> list[str]:
    # Scripts that are written without spaces may break between any two characters.
    unspaced = " " not in text and len(text) > 24
    words = list(text) if unspaced else text.split()
    space = "" if unspaced else " "
    lines: list[str] = []
    for word in words:
        if lines and _length(lines[-1] + space + word, font) <= width:
            lines[-1] += space + word
        else:
            lines.append(word)
    return lines
