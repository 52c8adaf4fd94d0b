"""Input through pyglet alone. Each press is queued as it begins, so no tap is too short to count."""

import time
from collections.abc import Callable
from typing import Any

from fextask.play.ports import CLOSE_KEY
from fextask.play.records import Lapse, Press
from fextask.stages.window.clock import now_ms

POLL_S = 0.00005  # a sleeping process is woken ahead of a busy one, which a spinning one is not
HANDLED = True  # keeps an event from PsychoPy's handlers
_MODIFIERS = ("shift", "ctrl", "alt", "meta", "windows", "command", "option", "capslock", "numlock")
_ALIASES = {"return": "enter"}

ToCanvas = Callable[[float, float], tuple[float, float]]  # from shares of the window, counted from its top left


class PolledInputs:
    """Also what the systems' own classes build on. pyglet holds handlers weakly, so whoever makes this must keep it."""

    method = "polling"

    def __init__(self, handle: Any, to_canvas: ToCanvas, problem: str | None = None) -> None:
        self.problem = problem  # why the system's own input is not in use
        self.hidden = False  # whether none of the window can be seen
        self.needs_repaint = False
        self._handle = handle
        self._to_canvas = to_canvas
        self._presses: list[Press] = []
        self._active = True
        self._deactivated = False
        handle.push_handlers(self)

    @property
    def has_keyboard(self) -> bool:
        return self._active

    def claim_keyboard(self) -> None:
        self._handle.activate()

    def post_space(self) -> bool:
        """Put a press of the space bar in the system's own queue. False if that cannot be done."""
        return False

    def read(self) -> None:
        """Queue whatever the system has waiting."""
        self._handle.dispatch_events()
        if self._deactivated:
            self._deactivated = False
            if not self.has_keyboard:  # a window manager may take the focus for a moment, and give it back
                self.report(Lapse.UNFOCUSED)

    def take(self) -> list[Press]:
        presses, self._presses = self._presses, []
        return sorted(presses, key=lambda press: press.at_ms)

    def sleep(self, at_most_ms: float) -> None:
        """Wait a little, or until an event arrives."""
        time.sleep(min(at_most_ms / 1000, POLL_S))

    def report(self, what: str, at_ms: float | None = None) -> None:
        """Queue something that is not a press but must be dealt with in turn, such as a Lapse."""
        self._presses.append(Press(now_ms() if at_ms is None else at_ms, key=what))

    def _add_key(self, at_ms: float, name: str, ctrl: bool) -> None:
        if not name.endswith(_MODIFIERS):
            self._presses.append(Press(at_ms, key=("ctrl+" if ctrl else "") + _ALIASES.get(name, name)))

    def _add_point(self, at_ms: float, x: float, y: float, touch: bool | None = None) -> None:
        """In the window's own units, from its top left."""
        left, top = self._to_canvas(x / self._handle.width, y / self._handle.height)
        self._presses.append(Press(at_ms, x=round(left, 1), y=round(top, 1), touch=touch))

    def _stamp(self) -> float:
        """When the press that pyglet is handing over began."""
        return now_ms()

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> bool:
        # Any button counts: a long touch may arrive as a right click.
        self._add_point(self._stamp(), x, self._handle.height - y)
        return HANDLED

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        at_ms = self._stamp()
        from pyglet.window import key  # only once PsychoPy has set pyglet up

        self._add_key(at_ms, key_name(key.symbol_string(symbol)), bool(modifiers & (key.MOD_CTRL | key.MOD_COMMAND)))
        return HANDLED

    def on_text(self, text: str) -> bool:
        return HANDLED  # PsychoPy would otherwise keep every key in a list of its own

    def on_close(self) -> bool:
        self.report(CLOSE_KEY)
        return HANDLED

    def on_activate(self) -> None:
        self._active = True

    def on_deactivate(self) -> None:
        self._active = False
        self._deactivated = True

    def on_hide(self) -> None:
        self.hidden = True
        self.report(Lapse.COVERED)

    def on_show(self) -> None:
        self.hidden = False

    def on_expose(self) -> None:
        self.needs_repaint = True


def key_name(pyglet_name: str) -> str:
    """The same for a digit on the top row (_3) and on the keypad (NUM_3)."""
    return pyglet_name.lower().removeprefix("num_").lstrip("_")
