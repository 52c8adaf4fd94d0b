"""macOS: take events from the application's queue through PyObjC, with their own times.

pyglet's pump goes through ctypes, which on Apple silicon misses or delays presses after a while.
"""

from collections.abc import Callable, Iterator
from typing import Any

from fextask.play.ports import CLOSE_KEY
from fextask.play.records import Lapse
from fextask.stages.window.clock import now_ms, stamped_time
from fextask.stages.window.inputs.polling import HANDLED, PolledInputs, ToCanvas, key_name

KEY_DOWN, KEY_UP = 10, 11
BUTTONS_DOWN = (1, 3, 25)  # left, right and other
CONTROL_OR_COMMAND = 1 << 18 | 1 << 20
SPACE_KEY_CODE = 49


class Cocoa:
    """The calls to AppKit."""

    def __init__(self, handle: Any) -> None:
        import AppKit
        import objc
        from pyglet.libs.darwin.quartzkey import keymap
        from pyglet.window import key

        self._kit, self._pool = AppKit, objc.autorelease_pool
        self._app = AppKit.NSApplication.sharedApplication()
        self.window_number = int(handle._nswindow.windowNumber())
        self._window = self._app.windowWithWindowNumber_(self.window_number)
        self.key_names = {code: key_name(key.symbol_string(symbol)) for code, symbol in keymap.items()}
        self.uptime_s: Callable[[], float] = AppKit.NSProcessInfo.processInfo().systemUptime
        self._delegate: Any = None

    def events(self) -> Iterator[Any]:
        with self._pool():
            while event := self._app.nextEventMatchingMask_untilDate_inMode_dequeue_(
                self._kit.NSEventMaskAny, None, self._kit.NSDefaultRunLoopMode, True
            ):
                yield event

    def pass_on(self, event: Any) -> None:
        self._app.sendEvent_(event)
        self._app.updateWindows()

    def instead_of_quitting(self, act: Callable[[], None]) -> None:
        """Quit, from the Dock or the menu, would otherwise end the process before the stop is recorded."""
        kit = self._kit

        class FextaskDelegate(kit.NSObject):  # type: ignore[name-defined,misc]
            def applicationShouldTerminate_(self, sender: Any) -> Any:
                act()
                return kit.NSTerminateCancel

        self._delegate = FextaskDelegate.alloc().init()  # the application does not keep it alive
        self._app.setDelegate_(self._delegate)

    def in_front(self) -> bool:
        return bool(self._app.isActive())

    def can_be_seen(self) -> bool:
        return bool(self._window.occlusionState() & self._kit.NSWindowOcclusionStateVisible)

    def post_space(self) -> None:
        make = self._kit.NSEvent.keyEventWithType_location_modifierFlags_timestamp_windowNumber_context_characters_charactersIgnoringModifiers_isARepeat_keyCode_  # noqa: E501
        event = make(KEY_DOWN, (0, 0), 0, self.uptime_s(), self.window_number, None, " ", " ", False, SPACE_KEY_CODE)
        self._app.postEvent_atStart_(event, False)


class MacInputs(PolledInputs):
    method = "macos"

    def __init__(self, handle: Any, to_canvas: ToCanvas, system: Cocoa) -> None:
        self._system = system
        self._was_seen = system.can_be_seen()  # a new window is not, at first
        system.instead_of_quitting(lambda: self.report(CLOSE_KEY))
        super().__init__(handle, to_canvas)
        handle.dispatch_events = self._pump  # which PsychoPy's flip calls too

    @property
    def has_keyboard(self) -> bool:
        return self._system.in_front()

    def post_space(self) -> bool:
        self._system.post_space()
        return True

    def on_mouse_press(self, x: int, y: int, button: int, modifiers: int) -> bool:
        return HANDLED  # `_pump` has queued it

    def _pump(self) -> None:
        for event in self._system.events():
            if event.type() == KEY_DOWN and not event.isARepeat():
                self._add_key(
                    self._time_of(event), self._name_of(event), bool(event.modifierFlags() & CONTROL_OR_COMMAND)
                )
            elif event.type() in BUTTONS_DOWN and event.windowNumber() == self._system.window_number:
                x, up = event.locationInWindow()
                if up <= self._handle.height:  # and not in the title bar
                    self._add_point(self._time_of(event), x, self._handle.height - up)
            if event.type() not in (KEY_DOWN, KEY_UP):  # the menu would take Cmd+Q, and Cmd+H would hide the window
                self._system.pass_on(event)
        self._hand_over_window_events()

    def _hand_over_window_events(self) -> None:
        self._handle._allow_dispatch_event = True
        self._handle.dispatch_pending_events()
        self._handle._allow_dispatch_event = False
        seen = self._system.can_be_seen()
        if seen != self._was_seen:
            self._was_seen, self.hidden = seen, not seen
            if self.hidden:
                self.report(Lapse.COVERED)

    def _time_of(self, event: Any) -> float:
        return stamped_time(now_ms(), 1000 * (self._system.uptime_s() - event.timestamp()))

    def _name_of(self, event: Any) -> str:
        """A letter goes by the layout. Any other key goes by its place, so that AZERTY's digit row needs no Shift."""
        typed = str(event.charactersIgnoringModifiers()).lower()
        return typed if typed.isascii() and typed.isalpha() else self._system.key_names.get(event.keyCode(), "other")
