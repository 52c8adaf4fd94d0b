"""The one clock for onsets and presses."""

import time

_CLOCKS_AGREE_MS = 5000  # a stamp that seems older is on some other clock


def now_ms() -> float:
    """PsychoPy's own clock is the wall clock on Linux, which can step, and `monotonic` is coarse on Windows."""
    return time.perf_counter() * 1000


def press_time(seen_ms: float, x_time_ms: int) -> float:
    """When a press began, given when it was read and the X server's stamp: whole milliseconds, modulo 2**32.

    A press that is read at once is timed more finely by our own clock. One that had to wait, behind a drawing or
    another process, is put in the middle of the server's millisecond. A remote server's clock is not ours.
    """
    age_ms = (seen_ms - x_time_ms) % 2**32
    return seen_ms - age_ms + 0.5 if 1.25 < age_ms < _CLOCKS_AGREE_MS else seen_ms


def stamped_time(seen_ms: float, age_ms: float | None) -> float:
    """When a press began, given when it was read and how old the system said that it was."""
    return seen_ms - age_ms if age_ms is not None and 0 <= age_ms < _CLOCKS_AGREE_MS else seen_ms
