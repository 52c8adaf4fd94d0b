"""A private desktop for Windows programs, to look at and to press on as slowly as a careful child."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from environment import ROOT
from PIL import Image
from Xlib import X
from Xlib.error import XError

sys.path.append(str(ROOT / "tests" / "support"))
from xserver import Xvfb

LOOK_S = 1.2  # before each press, so that none is taken for a bounce or for a leftover from the last screen
PATIENCE_S = 180  # a window is slow to open under Wine


class Desktop:
    def __init__(self, xvfb: Any, shots: Path) -> None:
        self._xvfb, self._shots = xvfb, shots
        self._canvas: Any = None
        self.display: str = xvfb.name

    def colour(self, x: int, y: int) -> tuple[int, int, int] | None:
        """None while no game is open."""
        if (pixel := self._grab(x, y, 1, 1)) is None:
            return None
        red, green, blue = pixel.tobytes()
        return red, green, blue

    def wait_until(self, seen: Callable[[], bool], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_S
        while not seen():
            if time.monotonic() > deadline:
                raise TimeoutError(f"Waited {PATIENCE_S} s for {what}.")
            time.sleep(0.02)

    def photograph(self, name: str) -> None:
        if picture := self._grab(0, 0, *self._xvfb.size):
            picture.save(self._shots / f"{name}.png", compress_level=1)

    def click(self, x: float, y: float, shot: str) -> None:
        self._look(shot)
        self._xvfb.hands.click(x, y)

    def key(self, name: str, shot: str) -> None:
        self._look(shot)
        self._xvfb.hands.key(name)

    def _look(self, shot: str) -> None:
        time.sleep(LOOK_S)
        self.photograph(shot)

    def _grab(self, x: int, y: int, width: int, height: int) -> Image.Image | None:
        try:
            self._canvas = self._canvas or self._find_canvas()
            if self._canvas is None:
                return None
            pixels = self._canvas.get_image(x, y, width, height, X.ZPixmap, 0xFFFFFFFF).data
        except XError:  # a window has closed
            self._canvas = None
            return None
        return Image.frombytes("RGB", (width, height), pixels, "raw", "BGRX")

    def _find_canvas(self) -> Any:
        """Under Xvfb the screen stays black. Wine has OpenGL draw in a window whose parent is a single pixel."""
        for parent in self._xvfb.hands.display.screen().root.query_tree().children:
            for window in parent.query_tree().children:
                if (_size(parent), _size(window)) == ((1, 1), self._xvfb.size):
                    return window
        return None


def _size(window: Any) -> tuple[int, int]:
    geometry = window.get_geometry()
    return geometry.width, geometry.height


@contextmanager
def desktop(folder: Path, shots: Path) -> Iterator[Desktop]:
    """With a window manager, so that a window has the keyboard only if it was given it."""
    folder.mkdir()
    with ExitStack() as stack:
        xvfb = Xvfb(folder)
        stack.callback(xvfb.close)
        manager = subprocess.Popen(["openbox"], env=xvfb.env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        stack.callback(manager.wait)
        stack.callback(manager.terminate)
        yield Desktop(xvfb, shots)
