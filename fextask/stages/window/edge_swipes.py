"""Windows: keep a swipe from the screen's edge from opening the system's panels over a full-screen game."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, POINTER, byref, c_int16, c_int32, c_ubyte, c_uint16, c_uint32, c_void_p
from typing import Any
from uuid import UUID

_Guid = c_ubyte * 16
_VT_EMPTY, _VT_BOOL, _VARIANT_TRUE = 0, 11, -1
_RELEASE, _SET_VALUE = 2, 6  # places in IPropertyStore's table of methods


class _PropertyKey(ctypes.Structure):
    _fields_ = (("fmtid", _Guid), ("pid", c_uint32))


class _PropVariant(ctypes.Structure):
    _fields_ = (("vt", c_uint16), ("reserved", c_uint16 * 3), ("boolVal", c_int16), ("unused", c_ubyte * 14))


def _guid(text: str) -> Any:
    return _Guid(*UUID(text).bytes_le)


_IID_PROPERTY_STORE = _guid("886D8EEB-8CF2-4446-8D02-CDBA1DBDCF99")
# System.EdgeGesture.DisableTouchWhenFullscreen
_DISABLE_TOUCH_WHEN_FULLSCREEN = _PropertyKey(_guid("32CE38B2-2C9A-41B1-9BC5-B3784394AA44"), 2)


@contextmanager
def edge_swipes_off(hwnd: int) -> Iterator[bool]:
    """Gives whether Windows agreed. It asks that a window's properties be removed before the window closes."""
    try:
        yield _set_property(hwnd, _PropVariant(vt=_VT_BOOL, boolVal=_VARIANT_TRUE))
    finally:
        _set_property(hwnd, _PropVariant(vt=_VT_EMPTY))


def _set_property(hwnd: int, value: _PropVariant) -> bool:
    """Each call gives a negative number if it fails."""
    shell = getattr(ctypes, "WinDLL")("shell32")  # noqa: B009 (type checkers know it only on Windows)
    store = c_void_p()
    if shell.SHGetPropertyStoreForWindow(c_void_p(hwnd), byref(_IID_PROPERTY_STORE), byref(store)) < 0:
        return False
    methods = ctypes.cast(store, POINTER(POINTER(c_void_p))).contents
    set_value = CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)(methods[_SET_VALUE])
    release = CFUNCTYPE(c_uint32, c_void_p)(methods[_RELEASE])
    result: int = set_value(store, byref(_DISABLE_TOUCH_WHEN_FULLSCREEN), byref(value))
    release(store)
    return result >= 0
