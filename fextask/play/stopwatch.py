"""Time spent in a session, without its pauses."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Stopwatch:
    def __init__(self, now_ms: Callable[[], float], earlier_ms: float) -> None:
        self._now_ms = now_ms
        self._zero_ms = now_ms() - earlier_ms

    def read(self) -> float:
        return self._now_ms() - self._zero_ms

    def leave_out(self, since_ms: float) -> None:
        self._zero_ms += self._now_ms() - since_ms

    @contextmanager
    def paused(self) -> Iterator[float]:
        """Gives the time at which it stands."""
        active_ms = self.read()
        try:
            yield active_ms
        finally:
            self._zero_ms = self._now_ms() - active_ms
