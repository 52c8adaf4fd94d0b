"""Synthesise the game's sounds from sine waves. They are short, and much quieter than the voice."""

from pathlib import Path

import numpy as np
import soundfile
from numpy.typing import NDArray

Samples = NDArray[np.float64]
FOLDER = Path(__file__).resolve().parents[1] / "fextask" / "assets" / "sounds"
RATE = 22050
PEAK = 0.12  # so that a sound added to the voice cannot clip
ATTACK_S = 0.006


def note(hertz: float, seconds: float, glide: float = 1.0, overtone: float = 0.0) -> Samples:
    """It swells quickly and dies away to nothing, while its pitch moves by the factor `glide`."""
    time = np.arange(round(seconds * RATE)) / RATE
    angle = 2 * np.pi * np.cumsum(hertz * glide ** (time / seconds)) / RATE
    loudness = np.minimum(time / ATTACK_S, 1) * (1 - time / seconds) ** 3
    return np.asarray(loudness * (np.sin(angle) + overtone * np.sin(2.76 * angle)))


def mixed(*notes: tuple[float, Samples]) -> Samples:
    """Each note with the second at which it starts."""
    delayed = [np.pad(samples, (round(start * RATE), 0)) for start, samples in notes]
    length = max(map(len, delayed))
    whole = sum((np.pad(samples, (0, length - len(samples))) for samples in delayed), np.zeros(length))
    return np.asarray(PEAK * whole / np.abs(whole).max())


def chirp(hertz: float) -> Samples:
    """A friend's answer to a tap."""
    return mixed((0, note(hertz, 0.14, glide=1.4)), (0.15, note(hertz * 1.25, 0.22, glide=1.3)))


def sounds() -> dict[str, Samples]:
    bubbles = [(0.07 * n, 0.6 * note(hertz, 0.09, glide=1.8)) for n, hertz in enumerate((300, 380))]
    chimes = [(0.15 + 0.1 * n, note(hertz, 0.35, overtone=0.06)) for n, hertz in enumerate((523.3, 659.3, 784.0))]
    knocks = ((0.0, 620, 1.0), (0.08, 540, 0.8), (0.15, 680, 0.6), (0.2, 580, 0.45), (0.24, 640, 0.3))
    return {
        "potion": mixed(*bubbles, *chimes),
        "hop": mixed((0, note(294, 0.12, glide=1.5))),
        **{f"chirp_{pitch}": chirp(hertz) for pitch, hertz in (("low", 330), ("middle", 494), ("high", 740))},
        "roll": mixed(*((start, force * note(hertz, 0.04, overtone=0.4)) for start, hertz, force in knocks)),
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for name, samples in sounds().items():
        soundfile.write(FOLDER / f"{name}.flac", samples, RATE)
