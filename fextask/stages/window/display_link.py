"""macOS: keep a flip from waiting for ever.

After each flip, PsychoPy sets `frameLock` on a handler and waits until a display link clears it at the screen's next
refresh. macOS 13 has no such link, and later versions silence it while the window is hidden or on no display.
"""

from typing import Any

from fextask.stages.window.clock import now_ms

FIRST_WAIT_MS = 1000  # a new window takes a moment to reach its display
LATER_WAIT_MS = 100  # two frames of the slowest screen


class LimitedWait:
    """Stands between PsychoPy and its handler. Once a wait has run out, flips do not wait until the link is back."""

    def __init__(self, handler: Any) -> None:
        self._handler = handler
        self._wait_ms = FIRST_WAIT_MS
        self._until_ms = 0.0

    @property
    def frameLock(self) -> bool:
        return bool(self._handler.frameLock) and now_ms() < self._until_ms

    @frameLock.setter
    def frameLock(self, locked: bool) -> None:
        link_is_silent = self._handler.frameLock  # nothing has cleared it since the last flip
        self._until_ms = now_ms() + (0 if link_is_silent else self._wait_ms)
        self._wait_ms = LATER_WAIT_MS
        self._handler.frameLock = locked


def limit_the_wait(backend: Any) -> None:
    """Call it before the first flip. PsychoPy's backend has the handler only on a Mac."""
    if hasattr(backend, "refreshEventHandlerMacOS"):
        backend.refreshEventHandlerMacOS = LimitedWait(backend.refreshEventHandlerMacOS)
