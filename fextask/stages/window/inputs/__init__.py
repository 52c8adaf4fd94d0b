"""Read presses in each system's own way, or by polling where that cannot be set up."""

import os
import sys
from typing import Any

from fextask.stages.window.inputs.polling import PolledInputs, ToCanvas


def open_inputs(handle: Any, to_canvas: ToCanvas) -> PolledInputs:
    """`handle` is pyglet's window."""
    if os.environ.get("FEXTASK_INPUT") == PolledInputs.method:
        return PolledInputs(handle, to_canvas)
    try:
        return _native(handle, to_canvas)
    except Exception as error:  # systems differ in many ways, and none of them may keep a child from playing
        return PolledInputs(handle, to_canvas, problem=f"{type(error).__name__}: {error}")


def _native(handle: Any, to_canvas: ToCanvas) -> PolledInputs:
    """Each class makes every call that can fail before it changes the window."""
    if sys.platform == "win32":
        from fextask.stages.window.inputs.windows import User32, WindowsInputs

        return WindowsInputs(handle, to_canvas, User32(handle))
    if sys.platform == "darwin":
        from fextask.stages.window.inputs.macos import Cocoa, MacInputs

        return MacInputs(handle, to_canvas, Cocoa(handle))
    from fextask.stages.window.inputs.x11 import X11Inputs, Xlib

    return X11Inputs(handle, to_canvas, Xlib(handle))
