"""Takes as a microphone might give them, made from the shipped English voice, and languages that are recorded."""

import io

import numpy as np
import soundfile

from fextask.files.languages import SHIPPED, load_script
from fextask.files.own_languages import keep_recording

RATE = 22050


def speech(line="hand"):
    return soundfile.read(SHIPPED / "en" / "voice" / f"{line}.ogg", dtype="float32")[0]


def take(samples, gain=1.0, noise=0.001, silence_s=1):
    """With the room's noise throughout, and a key's click near each end."""
    padded = np.pad(samples * gain, round(silence_s * RATE))
    padded += np.random.default_rng(1).normal(0, noise, len(padded))
    for start in (2000, len(padded) - 1500):
        padded[start : start + 600] += np.random.default_rng(2).normal(0, 0.2, 600)
    return np.clip(padded, -1, 1).astype("<f4").tobytes()


def tone(seconds, kind="FLAC", rate=RATE):
    file = io.BytesIO()
    soundfile.write(file, 0.2 * np.sin(np.arange(round(seconds * rate)) * 2 * np.pi * 440 / rate), rate, format=kind)
    return file.getvalue()


def record(code, lines=None, seconds=0.2):
    """Without `lines`, all of them."""
    for line in lines or load_script(code).spoken:
        keep_recording(code, line, tone(seconds))
