"""A recording as MP3, which every browser can decode. Older Safaris cannot decode Ogg."""

import io
from pathlib import Path

import soundfile

from fextask.errors import FextaskError
from fextask.files.languages import unplayable

RATE = 22050  # of the shipped voice, and one of the few that MP3 allows


def as_mp3(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            channels, rate = soundfile.read(file, always_2d=True)
    except (OSError, RuntimeError) as error:
        raise FextaskError(unplayable(path)) from error
    samples = channels.mean(axis=1)
    if rate != RATE:
        from scipy.signal import resample_poly  # slow to load, and only a recording from another program needs it

        samples = resample_poly(samples, RATE, rate)
    encoded = io.BytesIO()
    soundfile.write(encoded, samples, RATE, format="MP3", compression_level=0.7, bitrate_mode="VARIABLE")
    return encoded.getvalue()
