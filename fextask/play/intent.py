"""Tell the presses that a child means from a finger that bounces, and from drumming."""

import math
from collections import deque

from fextask.play.overlay import CONFIRM, HAND
from fextask.play.records import Press
from fextask.play.scene import Target, target_at

ARROWS = {"right": 1, "down": 1, "tab": 1, "left": -1, "up": -1}
ECHO_UNITS = 60  # how near to an answer a tap must be to count as a bounce...
ECHO_TAP_MS, ECHO_KEY_MS = 1000, 600  # ...and how soon after it
LONGEST_ECHO_MS = 2000  # so that a child who does mean that spot, and keeps tapping it, is heard
CALM_MS, STRAYS_ALLOWED = 5000, 1  # a calm child has made no more than so many stray presses in so long
INSISTENT = 3  # presses in a row on one button


class Echo:
    """A repeat of the last answer's press, which must not answer whatever has appeared under the finger."""

    def __init__(self, answer: Press) -> None:
        self._answer = answer
        self._last_ms = answer.at_ms

    def absorbs(self, press: Press) -> bool:
        answer = self._answer
        within_ms = ECHO_KEY_MS if answer.key else ECHO_TAP_MS
        soon = press.at_ms - self._last_ms < within_ms and press.at_ms - answer.at_ms < LONGEST_ECHO_MS
        if not (soon and _same_place(press, answer)):
            return False
        self._last_ms = press.at_ms
        return True


class Drumming:
    """The latest presses, from which to judge whether one on a guarded button was aimed at it."""

    def __init__(self) -> None:
        self._presses: deque[Press] = deque(maxlen=100)

    def hear(self, press: Press) -> None:
        self._presses.append(press)

    def forget(self) -> None:
        self._presses.clear()

    def meant(self, button: Target) -> bool:
        """Whether the latest press, which hit this button, was aimed at it.

        One press is enough if the child has hardly tapped anywhere else for five seconds. A child who is tapping all
        over the screen must hit the button three times in a row, so that they do not end the game by accident.
        """
        latest = list(self._presses)[-INSISTENT:]
        if len(latest) == INSISTENT and all(_on(button, press) for press in latest):
            return True
        recent = [press for press in self._presses if latest[-1].at_ms - press.at_ms < CALM_MS]
        return sum(not (_on(button, press) or _purposeful(press)) for press in recent) <= STRAYS_ALLOWED


def _on(target: Target, press: Press) -> bool:
    return target_at([target], press.key, press.x, press.y) is not None


def _purposeful(press: Press) -> bool:
    """Asking once more to stop, or stepping through the buttons."""
    return _on(HAND, press) or _on(CONFIRM, press) or press.key in (*ARROWS, "backspace")


def _same_place(one: Press, other: Press) -> bool:
    if one.x is None or one.y is None or other.x is None or other.y is None:
        return one.key == other.key
    return math.dist((one.x, one.y), (other.x, other.y)) <= ECHO_UNITS
