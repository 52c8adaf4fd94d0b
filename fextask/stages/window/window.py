"""Open the PsychoPy window and find out how its screen behaves."""

import ctypes
import statistics
import sys
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from fextask.errors import DisplayError
from fextask.play.scene import HEIGHT, WIDTH
from fextask.stages.window.clock import now_ms
from fextask.stages.window.deferred import UNUSED_BY_THE_WINDOW, deferring
from fextask.stages.window.display_link import limit_the_wait
from fextask.stages.window.screen import Screen

PROBE_FLIPS = 24
REFRESH_HZ = (23, 500)
BLOCKED_BY_POLICY = 4551  # Windows' error for a file that Smart App Control, or an administrator's policy, refuses


def open_window(screen: Screen) -> Any:
    if sys.platform == "win32":  # must come before PsychoPy's import, or Windows scales and blurs the window
        ctypes.windll.user32.SetProcessDPIAware()
    try:
        window = _psychopy_window(screen)
    except DisplayError:
        raise
    except (Exception, SystemExit) as error:  # PsychoPy ends the process on some errors
        raise why_no_window(error, sys.platform) from error
    limit_the_wait(window.backend)
    window.mouseVisible = True
    return window


def _psychopy_window(screen: Screen) -> Any:
    import pyglet

    pyglet.options["debug_gl"] = False
    with deferring(UNUSED_BY_THE_WINDOW):
        from psychopy import logging, monitors, visual

    logging.console.setLevel(logging.CRITICAL)
    screens = pyglet.canvas.get_display().get_screens()
    place = place_of_screen(screen.number, screens, sys.platform)
    return visual.Window(
        size=(WIDTH, HEIGHT) if screen.windowed else (screens[place].width, screens[place].height),
        screen=place,
        fullscr=not screen.windowed,
        monitor=monitors.Monitor("fextask", autoLog=False),
        units="pix",
        color="black",
        winType="pyglet",
        title="fextask",
        allowGUI=True,
        waitBlanking=True,
        checkTiming=False,
        autoLog=False,
    )


def place_of_screen(number: int, screens: Sequence[Any], system: str) -> int:
    """Its place in pyglet's list. Users count from the main screen, which only Windows may list after another."""
    if number >= len(screens):
        only = "only screen 0" if len(screens) == 1 else f"screens 0 to {len(screens) - 1}"
        raise DisplayError(
            f"There is no screen {number}: this computer has {only}. "
            "Connect the other screen and extend the desktop to it, or choose screen 0 "
            "(in the console, under Check this computer)."
        )
    if system != "win32":
        return number
    # Windows measures the desktop from the main screen's corner.
    main_first = sorted(screens, key=lambda each: (each.x, each.y) != (0, 0))
    return screens.index(main_first[number])


def why_no_window(error: BaseException, system: str) -> DisplayError:
    if _was_blocked(error):
        return DisplayError(
            f"The window could not open, as Windows blocked a part of fextask (error {BLOCKED_BY_POLICY}). "
            "Smart App Control does this, and so can an administrator's policy. Installing again will not help. "
            'Ask whoever looks after this computer, and show them "If Windows blocks fextask" in docs/guide/install.md.'
        )
    # pyglet reports a missing GL library as an ImportError too, but one that names no module.
    if isinstance(error, ImportError) and error.name:
        return DisplayError(
            f"The window could not open, as part of fextask's installation does not load: {error}. Install it again."
        )
    on_debian = "Or on Debian run: sudo apt-get install libgl1 libglu1-mesa libgl1-mesa-dri"
    return DisplayError(
        f"The window could not open: {error}. fextask needs OpenGL 2.1. Update the graphics driver.",
        command=on_debian if system == "linux" else "",
    )


def _was_blocked(error: BaseException) -> bool:
    """A failed import gives no number, only Windows' words for it, in the user's language."""
    if sys.platform == "win32":
        return ctypes.FormatError(BLOCKED_BY_POLICY).rstrip(". ") in str(error)
    return False


def probe_flips(window: Any, count: int = PROBE_FLIPS) -> list[float]:
    """The intervals between flips of an empty screen. Every other one is asked for late."""
    stamps = []
    for n in range(count + 3):
        # A screen that waits for its refresh absorbs this delay; one that is merely slow and steady does not.
        ready = now_ms() + (1.5 if n % 2 else 0)
        while now_ms() < ready:
            pass
        window.flip()
        stamps.append(now_ms())
    return [b - a for a, b in pairwise(stamps[2:])]


def frame_ms_from(intervals: list[float]) -> float | None:
    """The refresh interval, or None where flips do not wait for one."""
    typical = statistics.median(intervals)
    steady = [interval for interval in intervals if abs(interval - typical) < 0.25 * typical]
    delay_shows = abs(statistics.median(intervals[::2]) - statistics.median(intervals[1::2])) > 0.75
    if delay_shows or len(steady) < 0.75 * len(intervals) or not REFRESH_HZ[0] <= 1000 / typical <= REFRESH_HZ[1]:
        return None
    return statistics.fmean(steady)
