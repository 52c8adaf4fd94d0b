"""Find out whether a window can open, before PsychoPy's import fails obscurely."""

import ctypes
import os
import sys

from fextask.errors import DisplayError

_WITHOUT = "Run this on a desktop, or try `fextask simulate`, which needs no display."


def require_display() -> None:
    if sys.platform != "linux":
        return
    name = os.environ.get("DISPLAY")
    if not name:
        raise DisplayError("There is no display: DISPLAY is not set.", command=_WITHOUT)
    try:
        x11 = ctypes.CDLL("libX11.so.6")
    except OSError as error:
        raise DisplayError(
            "The X11 library is missing.", command="On Debian, run: sudo apt-get install libx11-6"
        ) from error
    x11.XOpenDisplay.restype = ctypes.c_void_p
    connection = x11.XOpenDisplay(None)
    if not connection:
        raise DisplayError(f"There is no display: nothing answers at DISPLAY={name}.", command=_WITHOUT)
    x11.XCloseDisplay(ctypes.c_void_p(connection))
