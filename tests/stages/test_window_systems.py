"""What the window does on macOS and Windows, with stand-ins for them. Numbers are from the makers' references."""

import ctypes
import itertools
import struct
import subprocess
import sys
from contextlib import nullcontext
from types import SimpleNamespace
from unittest.mock import MagicMock

import pytest

from fextask.stages.window import display_link, stage, window
from fextask.stages.window.screen import Screen
from tests.support import ROOT


@pytest.mark.parametrize(
    ("version", "shown", "waited"),
    [(13, "111", "000"), (14, "111", "111"), (14, "0011001", "0011001")],
    ids=["no display link", "always on a display", "at times on none"],
)
def test_on_a_mac_every_flip_returns_and_waits_for_the_refresh_where_one_comes(xvfb, version, shown, waited):
    command = [sys.executable, "-m", "tests.support.stand_in_mac", str(version), *shown]
    result = subprocess.run(command, cwd=ROOT, env=xvfb.env, capture_output=True, text=True, timeout=120)
    assert [line for line in result.stdout.splitlines() if line.startswith("flip")] == [
        f"flip {each}" for each in waited
    ], result.stderr


def test_a_silent_display_link_holds_up_one_flip_and_not_every_one(monkeypatch):
    monkeypatch.setattr(display_link, "now_ms", itertools.count().__next__)
    wait = display_link.LimitedWait(SimpleNamespace(frameLock=None))
    held = []
    for _ in range(3):
        wait.frameLock = True
        held.append(wait.frameLock)
    assert held == [True, False, False]


LEFT, MAIN, RIGHT = (
    SimpleNamespace(x=x, y=0, width=width, height=800) for x, width in ((-1280, 1280), (0, 1366), (1366, 1920))
)


@pytest.mark.parametrize(
    ("system", "number", "place", "width"),
    [("win32", 0, 1, 1366), ("win32", 1, 0, 1280), ("win32", 2, 2, 1920), ("linux", 0, 0, 1280)],
)
def test_screen_0_is_the_main_one_wherever_windows_lists_it(monkeypatch, system, number, place, width):
    pyglet, psychopy = MagicMock(), MagicMock()
    pyglet.canvas.get_display().get_screens.return_value = [LEFT, MAIN, RIGHT]
    monkeypatch.setitem(sys.modules, "pyglet", pyglet)
    monkeypatch.setitem(sys.modules, "psychopy", psychopy)
    monkeypatch.setattr(ctypes, "windll", MagicMock(), raising=False)
    monkeypatch.setattr(window, "sys", SimpleNamespace(platform=system))
    window.open_window(Screen(number=number))
    asked = psychopy.visual.Window.call_args.kwargs
    assert (asked["screen"], asked["size"]) == (place, (width, 800))


class Shell:
    """shell32, with an IPropertyStore that is called through its table of methods and reads the bytes it is given."""

    def __init__(self, events, result):
        self.events, self.result = events, result
        self.release = ctypes.CFUNCTYPE(ctypes.c_uint32, ctypes.c_void_p)(self.released)
        self.set_value = ctypes.CFUNCTYPE(ctypes.c_int32, *[ctypes.c_void_p] * 3)(self.value_set)
        # QueryInterface, AddRef, Release, GetCount, GetAt, GetValue, SetValue, Commit
        methods = [None, None, self.release, None, None, None, self.set_value, None]
        self.table = (ctypes.c_void_p * 8)(*(ctypes.cast(each, ctypes.c_void_p) for each in methods))
        self.store = ctypes.pointer(self.table)

    def SHGetPropertyStoreForWindow(self, hwnd, interface, store):
        assert (hwnd.value, ctypes.string_at(interface, 16).hex()) == (77, "eb8e6d88f28c46448d02cdba1dbdcf99")
        store._obj.value = ctypes.addressof(self.store)
        return 0

    def value_set(self, store, key, value):
        self.events.append((ctypes.string_at(key, 20).hex(), *struct.unpack("<H6xh", ctypes.string_at(value, 10))))
        return self.result

    def released(self, store):
        self.events.append("released")
        return 0


@pytest.mark.parametrize(("result", "warned"), [(0, []), (-2147467259, ["edge swipes"])], ids=["S_OK", "E_FAIL"])
def test_edge_swipes_are_off_for_as_long_as_the_window_is_open(monkeypatch, result, warned):
    events = []
    shell = Shell(events, result)
    opened = SimpleNamespace(winHandle=SimpleNamespace(_hwnd=77), close=lambda: events.append("closed"))
    monkeypatch.setattr(ctypes, "WinDLL", {"shell32": shell}.get, raising=False)
    monkeypatch.setattr(stage, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(stage, "open_window", lambda screen: opened)
    monkeypatch.setattr(stage, "require_display", nullcontext)
    monkeypatch.setattr(stage, "Speaker", MagicMock())
    monkeypatch.setattr(stage, "WindowStage", lambda *given: given[-1])
    with stage.open_stage(None, Screen()) as warnings:
        events.append("played")
    key = "b238ce329a2cb1419bc5b3784394aa44" + "02000000"  # {32CE38B2-2C9A-41B1-9BC5-B3784394AA44}, 2
    assert events == [(key, 11, -1), "released", "played", (key, 0, 0), "released", "closed"]
    assert [check.name for check in warnings] == warned


GERMAN = "Eine Anwendungssteuerungsrichtlinie hat diese Datei blockiert"


@pytest.mark.parametrize(
    ("error", "blocked"),
    [
        (ImportError(f"DLL load failed while importing _imaging: {GERMAN}.", name="_imaging"), True),
        (OSError(f"[WinError 4551] {GERMAN}"), True),
        (ModuleNotFoundError("No module named 'six'", name="six"), False),
    ],
)
def test_a_library_that_windows_blocks_is_not_blamed_on_the_installation_or_the_driver(monkeypatch, error, blocked):
    monkeypatch.setattr(window, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(ctypes, "FormatError", {4551: f"{GERMAN}."}.get, raising=False)
    assert ("Smart App Control" in str(window.why_no_window(error, "win32"))) == blocked
