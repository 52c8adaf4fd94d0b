"""Windows: take each finger as it lands, and claim the keyboard from the program that started this one.

Left to itself, Windows turns a touch into a click when the finger lifts, and only for the first finger down.
"""

import ctypes
from ctypes import byref, c_int32, c_int64, c_short, c_uint32, c_uint64, c_void_p
from typing import Any

from fextask.stages.window.clock import now_ms, stamped_time
from fextask.stages.window.inputs.polling import PolledInputs, ToCanvas

WM_KEYDOWN, WM_KEYUP, VK_SPACE = 0x100, 0x101, 0x20
WM_POINTERUPDATE, WM_POINTERDOWN, WM_POINTERUP = 0x245, 0x246, 0x247
_KEY_WAS_DOWN = 3 << 30
_TAKEN = 0  # in answer to a message, so that Windows makes no click of it


class _PointerInfo(ctypes.Structure):
    _fields_ = (
        ("pointerType", c_uint32),
        ("pointerId", c_uint32),
        ("frameId", c_uint32),
        ("pointerFlags", c_uint32),
        ("sourceDevice", c_void_p),
        ("hwndTarget", c_void_p),
        ("locations", c_int32 * 8),
        ("dwTime", c_uint32),
        ("historyCount", c_uint32),
        ("InputData", c_uint32),
        ("dwKeyStates", c_uint32),
        ("PerformanceCount", c_uint64),
        ("ButtonChangeType", c_int32),
    )


class User32:
    """The calls to Windows. The libraries are loaded afresh, since pyglet sets argument types on the shared ones."""

    def __init__(self, handle: Any) -> None:
        load = getattr(ctypes, "WinDLL")  # noqa: B009 (type checkers know it only on Windows)
        self._user, self._kernel = load("user32"), load("kernel32")
        self._user.GetForegroundWindow.restype = c_void_p
        self._pointer_info = self._user.GetPointerInfo  # missing before Windows 8
        self._window, self._view = c_void_p(handle._hwnd), c_void_p(handle._view_hwnd)

    def in_window(self, x: int, y: int) -> tuple[int, int]:
        point = (c_int32 * 2)(x, y)
        self._user.ScreenToClient(self._view, point)
        return point[0], point[1]

    def contact_age_ms(self, pointer: int) -> float | None:
        """How long ago the finger landed, if its driver says."""
        info, now, per_second = _PointerInfo(), c_int64(), c_int64()
        if not self._pointer_info(pointer, byref(info)) or not info.PerformanceCount:
            return None
        self._kernel.QueryPerformanceFrequency(byref(per_second))
        self._kernel.QueryPerformanceCounter(byref(now))
        return float(1000 * (now.value - info.PerformanceCount) / per_second.value)

    def in_front(self) -> bool:
        return bool(self._user.GetForegroundWindow() == self._window.value)

    def bring_to_front(self) -> None:
        """Windows lets only the program in front give the keyboard away, so share its input for a moment."""
        theirs = self._user.GetWindowThreadProcessId(c_void_p(self._user.GetForegroundWindow()), None)
        ours = self._kernel.GetCurrentThreadId()
        shared = theirs not in (0, ours) and self._user.AttachThreadInput(ours, theirs, True)
        self._user.BringWindowToTop(self._window)
        self._user.SetForegroundWindow(self._window)
        if shared:
            self._user.AttachThreadInput(ours, theirs, False)

    def post_space(self) -> None:
        for message, flags in ((WM_KEYDOWN, 0), (WM_KEYUP, _KEY_WAS_DOWN)):
            self._user.PostMessageW(self._window, message, c_void_p(VK_SPACE), c_void_p(flags))


class WindowsInputs(PolledInputs):
    method = "windows"

    def __init__(self, handle: Any, to_canvas: ToCanvas, system: User32) -> None:
        self._system = system
        for handlers in (handle._event_handlers, handle._view_event_handlers):
            handlers[WM_POINTERDOWN] = self._on_contact
            handlers[WM_POINTERUPDATE] = handlers[WM_POINTERUP] = lambda *_: _TAKEN
        super().__init__(handle, to_canvas)

    @property
    def has_keyboard(self) -> bool:
        return self._system.in_front()

    def claim_keyboard(self) -> None:
        self._system.bring_to_front()

    def post_space(self) -> bool:
        self._system.post_space()
        return True

    def _on_contact(self, message: int, pointer_and_flags: int, place: int) -> int:
        """A finger or a pen. The place is on the whole desktop, so it is negative left of the main screen."""
        at_ms = stamped_time(now_ms(), self._system.contact_age_ms(pointer_and_flags & 0xFFFF))
        x, y = self._system.in_window(c_short(place).value, c_short(place >> 16).value)
        self._add_point(at_ms, x, y, touch=True)
        return _TAKEN
