"""Time spent in a session, without its pauses."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self, now_ms: Callable[[], float], earlier_ms: float) -> None:
        self._now_ms = now_ms
        self._zero_ms = now_ms() - earlier_ms
        self._running_since_ms = -math.inf

    def read(self) -> float:
        return self._now_ms() - self._zero_ms

    def leave_out(self, since_ms: float) -> None:
        """What a pause has left out already is not left out again."""
        now_ms = self._now_ms()
        self._zero_ms += now_ms - max(since_ms, self._running_since_ms)
        self._running_since_ms = now_ms

    @contextmanager
    def paused(self) -> Iterator[float]:
        """Gives the time at which it stands."""
        active_ms = self.read()
        try:
            yield active_ms
        finally:
            self._running_since_ms = self._now_ms()
            self._zero_ms = self._running_since_ms - active_ms
