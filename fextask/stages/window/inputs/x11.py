"""X11: sleep on the connection, take each press's time from the server, and count a held key once."""

import select
from collections.abc import Callable
from ctypes import byref, c_int
from typing import Any

from fextask.play.records import Lapse
from fextask.stages.window.clock import now_ms, press_time
from fextask.stages.window.inputs.polling import HANDLED, PolledInputs, ToCanvas

KEY_PRESS, KEY_RELEASE, BUTTON_PRESS, VISIBILITY = 2, 3, 4, 15
FULLY_OBSCURED = 2  # 0 is unobscured, and 1 partly
LONGEST_SLEEP_MS = 5


class Xlib:
    """The calls to the server, on the window's own connection."""

    def __init__(self, handle: Any) -> None:
        from pyglet.libs.x11 import xlib
        from pyglet.window.xlib import XkbSetDetectableAutoRepeat

        self._x = xlib
        self._display = handle._x_display
        self._windows = (handle._window, handle._view)
        self.socket: int = xlib.XConnectionNumber(self._display)
        # pyglet asks for this on its first connection only, and PsychoPy opens another. Without it, each repeat of a
        # held key comes with a release of its own.
        supported = c_int()
        XkbSetDetectableAutoRepeat(self._display, 1, byref(supported))
        if not supported.value:
            raise OSError("the X server cannot tell a held key from a pressed one")

    def has_window_manager(self) -> bool:
        root = self._x.XWindowAttributes()
        self._x.XGetWindowAttributes(self._display, self._x.XDefaultRootWindow(self._display), byref(root))
        return bool(root.all_event_masks & self._x.SubstructureRedirectMask)

    def has_focus(self) -> bool:
        focused = self._x.Window()
        self._x.XGetInputFocus(self._display, byref(focused), byref(c_int()))
        return focused.value in self._windows

    def shifted_symbol(self, keycode: int) -> int:
        return int(self._x.XKeycodeToKeysym(self._display, keycode, 1))

    def post_space(self) -> None:
        for kind, mask in ((KEY_PRESS, self._x.KeyPressMask), (KEY_RELEASE, self._x.KeyReleaseMask)):
            event = self._x.XEvent()
            event.xkey.type, event.xkey.window = kind, self._windows[0]
            event.xkey.keycode = self._x.XKeysymToKeycode(self._display, ord(" "))
            self._x.XSendEvent(self._display, self._windows[0], False, mask, byref(event))
        self._x.XFlush(self._display)


class X11Inputs(PolledInputs):
    method = "x11"

    def __init__(self, handle: Any, to_canvas: ToCanvas, server: Xlib) -> None:
        self._server = server
        self._managed = server.has_window_manager()
        self._event: Any = None  # the one that pyglet is handling
        self._seen_ms = 0.0
        self._held: set[int] = set()
        self._obscured = 0
        super().__init__(handle, to_canvas)
        for handlers in (handle._event_handlers, handle._view_event_handlers):
            for kind in {KEY_PRESS, KEY_RELEASE, BUTTON_PRESS} & set(handlers):
                handlers[kind] = self._first_seen_here(handlers[kind])
        handle._event_handlers[VISIBILITY] = self._on_visibility

    @property
    def has_keyboard(self) -> bool:
        """With no window manager, nothing hands the focus out, and keys go to the window under the pointer."""
        return not self._managed or self._server.has_focus()

    def post_space(self) -> bool:
        self._server.post_space()
        return True

    def sleep(self, at_most_ms: float) -> None:
        select.select([self._server.socket], [], [], min(at_most_ms, LONGEST_SLEEP_MS) / 1000)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        shifted = self._server.shifted_symbol(self._event.xkey.keycode)
        digit_row = ord("0") <= shifted <= ord("9")  # as on AZERTY, where digits need Shift
        super().on_key_press(shifted if digit_row else symbol, modifiers)
        return HANDLED

    def on_deactivate(self) -> None:
        self._held.clear()  # their releases will go to another window
        super().on_deactivate()

    def _first_seen_here(self, pyglets: Callable[[Any], None]) -> Callable[[Any], None]:
        def handle(event: Any) -> None:
            self._event, self._seen_ms = event, now_ms()
            if event.type == KEY_PRESS:
                if event.xkey.keycode in self._held:
                    return
                self._held.add(event.xkey.keycode)
                self._handle.pressed_keys.clear()  # pyglet's own list goes by symbol, which Shift can change midway
            elif event.type == KEY_RELEASE:
                self._held.discard(event.xkey.keycode)
            pyglets(event)

        return handle

    def _stamp(self) -> float:
        return press_time(self._seen_ms, self._event.xkey.time)  # key and button events keep it in the same place

    def _on_visibility(self, event: Any) -> None:
        if event.xvisibility.state > self._obscured:
            self.report(Lapse.COVERED)
        self._obscured = event.xvisibility.state
        self.hidden = self._obscured == FULLY_OBSCURED
