"""How the adult breaks in, in ways that a child will not hit by chance."""

from enum import StrEnum

from fextask.play.ports import CLOSE_KEY
from fextask.play.records import Lapse, Press
from fextask.play.scene import WIDTH

CORNER_WIDTH, CORNER_HEIGHT = 90, 58
CORNER_GESTURE_MS = 2000
HELP = "Esc pauses. By touch, tap the top left corner and then the top right."


class Request(StrEnum):
    PAUSE = "pause"
    REPEAT = "repeat"
    SPOIL = "spoil"
    STOP = "stop"
    CHILD_STOP = "child_stop"
    REST = "rest"  # stop between two sittings


KEYS: dict[str, Request | Lapse] = {
    "escape": Request.PAUSE,
    "ctrl+r": Request.REPEAT,
    "ctrl+x": Request.SPOIL,
    "ctrl+q": Request.STOP,
    CLOSE_KEY: Request.STOP,
    "backspace": Request.CHILD_STOP,
    **{lapse.value: lapse for lapse in Lapse},
}


class Interruption(Exception):
    def __init__(self, request: Request | Lapse, at_ms: float | None = None) -> None:
        self.request = request
        self.at_ms = at_ms


def adult_request(press: Press, previous: Press | None) -> Request | Lapse | None:
    """What a press asks for. The corners must be tapped in order with nothing between, which drumming seldom does."""
    if press.key is not None:
        return KEYS.get(press.key)
    in_time = previous is not None and press.at_ms - previous.at_ms <= CORNER_GESTURE_MS
    return Request.PAUSE if in_time and (_corner(previous), _corner(press)) == ("left", "right") else None


def _corner(press: Press | None) -> str | None:
    if press is None or press.x is None or press.y is None or press.y > CORNER_HEIGHT:
        return None
    if press.x < CORNER_WIDTH:
        return "left"
    return "right" if press.x > WIDTH - CORNER_WIDTH else None
