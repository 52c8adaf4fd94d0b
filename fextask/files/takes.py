"""Turn a take from a microphone into a clip: cut to the speech, and as loud as the shipped voice."""

import io

import numpy as np
import soundfile
from numpy.typing import NDArray

from fextask.errors import FextaskError
from fextask.files.mp3 import RATE

Samples = NDArray[np.float32]

LONGEST_TAKE_S = 20  # with the silence around the speech
LONGEST_LINE_S = 15
LONGEST_S = {"chant": 1.9}  # it must end before the dice are covered
TOO_LONG = f"That was over {LONGEST_TAKE_S} seconds. Record it again, and stop after the last word."

_FRAME = RATE // 50  # loudness is measured in frames of 20 ms, and the next three are counted in them
_LONGEST_GAP_IN_A_WORD = 15
_SHORTEST_WORD = 7  # anything shorter, before or after the speech, is the click of a key
_MARGIN = 5
_QUIETEST_SPEECH_DB, _SPEECH_DB, _PEAK_DB = -50, -20, -1.5
_ABOVE_THE_ROOM = 3  # speech is at least so many times as strong as the quiet between the words
_MOST_CLIPPED = 0.01


def clip_from(take: bytes, line: str) -> bytes:
    """`take` is one channel of 32-bit floats at `RATE`. The clip is FLAC."""
    if len(take) > LONGEST_TAKE_S * RATE * 4:
        raise FextaskError(TOO_LONG)
    samples = np.frombuffer(take, "<f4", len(take) // 4)
    if not np.isfinite(samples).all():
        raise FextaskError("The recording arrived damaged. Record it again.")
    speech = _speech_in(samples)
    if np.mean(np.abs(speech) > 0.99) > _MOST_CLIPPED:
        raise FextaskError("That was so loud that it crackles. Move back from the microphone, and record it again.")
    seconds, longest = len(speech) / RATE, LONGEST_S.get(line, LONGEST_LINE_S)
    if seconds > longest:
        raise FextaskError(
            f"That took {seconds:.2f} seconds, and this line may take {longest}. Say it faster, or shorten its words."
        )
    clip = io.BytesIO()
    soundfile.write(clip, _faded(_levelled(speech)), RATE, format="FLAC")
    return clip.getvalue()


def _amplitude(decibels: float) -> float:
    return float(10 ** (decibels / 20))


def _loudness(samples: Samples) -> Samples:
    """The root mean square of each frame, about its mean, since a cheap microphone's silence is not at zero."""
    frames = samples[: len(samples) // _FRAME * _FRAME].reshape(-1, _FRAME)
    return np.asarray(frames.std(axis=1), np.float32)


def _speech_in(samples: Samples) -> Samples:
    words = _words(_loudness(samples))
    if not words:
        raise FextaskError(
            "No speech was heard. Check that the microphone is not muted, move closer to it or to a quieter room, "
            "and record it again."
        )
    first, last = max(words[0][0] - _MARGIN, 0), words[-1][-1] + 1 + _MARGIN
    return samples[first * _FRAME : last * _FRAME]


def _words(loudness: Samples) -> list[NDArray[np.intp]]:
    """The frames of each stretch of speech."""
    if len(loudness) < _SHORTEST_WORD:
        return []
    room = float(np.percentile(loudness, 10))
    voice = float(np.sort(loudness)[-_SHORTEST_WORD])  # not the very loudest, which may be a click
    if voice < max(_amplitude(_QUIETEST_SPEECH_DB), room * _ABOVE_THE_ROOM):
        return []
    threshold = np.clip(room * 1.5, voice / 50, voice / 3)
    heard = np.flatnonzero(loudness > threshold)
    stretches = np.split(heard, np.flatnonzero(np.diff(heard) > _LONGEST_GAP_IN_A_WORD) + 1)
    return [frames for frames in stretches if len(frames) >= _SHORTEST_WORD]


def _levelled(speech: Samples) -> Samples:
    """Bring the speech, without its pauses, to one level, as far as the peaks allow."""
    centred = speech - np.float32(speech.mean())
    loudness = _loudness(centred)
    level = np.sqrt(np.mean(loudness[loudness > loudness.max() / 10] ** 2))
    gain = min(_amplitude(_SPEECH_DB) / level, _amplitude(_PEAK_DB) / np.abs(centred).max())
    return np.asarray(centred * gain, np.float32)


def _faded(speech: Samples) -> Samples:
    """So that its ends do not click."""
    fade = np.linspace(0, 1, _FRAME, dtype=np.float32)
    faded = speech.copy()
    faded[:_FRAME] *= fade
    faded[-_FRAME:] *= fade[::-1]
    return faded
