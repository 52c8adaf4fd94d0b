"""Play clips on the system's default speaker.

PsychoPy's own backend takes the first speaker listed, and with none raises an error that is not an Exception.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import soundfile


@dataclass
class _Track:
    samples: Any = field(default_factory=lambda: np.zeros(0, "float32"))
    played: int = 0


class Speaker:
    """One stream stays open for the whole session, so that starting a clip costs a timed phase nothing."""

    def __init__(self) -> None:
        self.problem: str | None = None
        self._clips: dict[Path, Any] = {}
        self._speech, self._sounds = _Track(), _Track()
        self._stream: Any = None
        try:
            import sounddevice  # raises OSError where PortAudio is missing

            self._stream = sounddevice.OutputStream(channels=1, dtype="float32", latency="high", callback=self._fill)
            self._stream.start()
        except Exception as error:  # PortAudio fails in many ways, and none of them may stop a session
            self.problem = str(error)
            self._stream = None

    @property
    def works(self) -> bool:
        return self._stream is not None and bool(self._stream.active)

    def load(self, path: Path) -> None:
        if self.works and path not in self._clips:
            with path.open("rb") as file:
                samples, rate = soundfile.read(file, dtype="float32", always_2d=True)
            self._clips[path] = _resampled(samples.mean(axis=1), self._stream.samplerate / rate)

    def play(self, path: Path) -> bool:
        self.load(path)
        if self.works:
            self._speech = _Track(self._clips[path])
        return self.works

    def play_alongside(self, sounds: Sequence[tuple[float, Path]]) -> None:
        for _, path in sounds:
            self.load(path)
        if self.works:
            placed = [(round(at_ms / 1000 * self._stream.samplerate), self._clips[path]) for at_ms, path in sounds]
            mixed = np.zeros(max(start + len(clip) for start, clip in placed), "float32")
            for start, clip in placed:
                mixed[start : start + len(clip)] += clip
            self._sounds = _Track(mixed)

    def hush(self) -> None:
        self._speech, self._sounds = _Track(), _Track()

    def close(self) -> None:
        if self._stream is not None:
            self._stream.close()

    def _fill(self, out: Any, frames: int, _time: Any, _status: Any) -> None:
        out[:] = 0
        for track in (self._speech, self._sounds):  # the main thread swaps in new tracks, and never edits these
            chunk = track.samples[track.played : track.played + frames]
            track.played += frames
            out[: len(chunk), 0] += chunk


def _resampled(samples: Any, ratio: float) -> Any:
    """By padding or cutting the spectrum, which spares start-up the import of scipy.signal."""
    length = round(len(samples) * ratio)
    if length in (0, len(samples)):
        return samples
    return (np.fft.irfft(np.fft.rfft(samples), length) * ratio).astype("float32")
