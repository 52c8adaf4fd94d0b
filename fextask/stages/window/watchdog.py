"""Notice that the program was frozen, as by a closed lid."""

import time
from collections.abc import Callable

from fextask.stages.window.clock import now_ms


class Watchdog:
    def __init__(self, on_frozen: Callable[[float], None]) -> None:
        """`on_frozen` is told when the freeze began."""
        self._on_frozen = on_frozen
        self._last_ms, self._last_wall_s = now_ms(), time.time()

    def check(self, allowed_ms: float) -> None:
        """Say that the program is running, and how long it could rightly have taken since it last said so."""
        now, wall_s = now_ms(), time.time()
        # Only the wall clock runs while Linux or macOS sleeps.
        if max(now - self._last_ms, 1000 * (wall_s - self._last_wall_s)) > allowed_ms:
            self._on_frozen(self._last_ms)
        self._last_ms, self._last_wall_s = now, wall_s
