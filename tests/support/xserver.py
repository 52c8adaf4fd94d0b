"""A private Xvfb, with its frame buffer to look at and XTEST to press with."""

import mmap
import os
import shutil
import struct
import subprocess
import time
from contextlib import contextmanager

from Xlib import XK, X
from Xlib.display import Display
from Xlib.ext import xtest


class Hands:
    """Real X input events."""

    def __init__(self, display_name=None):
        self.display = Display(display_name)

    def move(self, x, y):
        xtest.fake_input(self.display, X.MotionNotify, x=round(x), y=round(y))
        self.display.sync()

    def button(self, down, button=1):
        xtest.fake_input(self.display, X.ButtonPress if down else X.ButtonRelease, button)
        self.display.sync()

    def click(self, x, y, button=1):
        self.move(x, y)
        self.button(True, button)
        self.button(False, button)

    def hold(self, name):
        """The server then repeats it, as a keyboard would."""
        xtest.fake_input(self.display, X.KeyPress, self.display.keysym_to_keycode(XK.string_to_keysym(name)))
        self.display.sync()

    def key(self, *names):
        """Press the keys together, as in key("Control_L", "q")."""
        codes = [self.display.keysym_to_keycode(XK.string_to_keysym(name)) for name in names]
        for kind, order in ((X.KeyPress, codes), (X.KeyRelease, codes[::-1])):
            for code in order:
                xtest.fake_input(self.display, kind, code)
        self.display.sync()


class Xvfb:
    def __init__(self, folder, size=(1024, 768)):
        assert shutil.which("Xvfb"), "Xvfb is missing. On Debian: sudo apt-get install xvfb"
        self.size = size
        read, write = os.pipe()
        screen = ["-screen", "0", f"{size[0]}x{size[1]}x24"]
        command = ["Xvfb", "-displayfd", str(write), *screen, "-fbdir", str(folder), "-nolisten", "tcp", "-noreset"]
        self.process = subprocess.Popen(command, pass_fds=[write], stderr=subprocess.DEVNULL)
        os.close(write)
        with os.fdopen(read) as pipe:
            self.name = f":{int(pipe.readline())}"
        with (folder / "Xvfb_screen0").open("rb") as file:
            self.frame = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        header = struct.unpack(">25I", self.frame[:100])  # the XWD format
        self.start, self.stride = header[0] + 12 * header[19], header[12]
        home = folder / "hôme of Zoë"
        home.mkdir()
        (home / ".Xauthority").touch()
        own = {"DISPLAY": self.name, "HOME": str(home), "FEXTASK_DB": str(home / "données" / "fextask.db")}
        self.env = {name: value for name, value in os.environ.items() if not name.startswith("XDG_")} | own
        self.hands = Hands(self.name)

    def pixel(self, x, y):
        at = self.start + y * self.stride + 4 * x
        return tuple(self.frame[at : at + 3][::-1])

    def wait_for_patch(self, white, timeout_s=60, every_s=0.0002):
        """The time at which the corner patch was first seen in that colour."""
        deadline = time.perf_counter() + timeout_s
        while self.pixel(30, 30) != (255 * white,) * 3:
            assert time.perf_counter() < deadline, f"the patch never went {'white' if white else 'black'}"
            time.sleep(every_s)
        return time.perf_counter()

    def split(self, left_width):
        """Make it one desktop across two monitors."""
        for name, x, width in (("left", 0, left_width), ("right", left_width, self.size[0] - left_width)):
            place = f"{width}/300x{self.size[1]}/200+{x}+0"
            output = "screen" if name == "left" else "none"
            subprocess.run(["xrandr", "--setmonitor", name, place, output], env=self.env, check=True)

    @contextmanager
    def covered(self, width, height):
        """By another program's black window, from the top left."""
        display = self.hands.display
        cover = display.screen().root.create_window(0, 0, width, height, 0, X.CopyFromParent, background_pixel=0)
        cover.map()
        display.sync()
        yield
        cover.destroy()
        display.sync()

    def close(self):
        self.hands.display.close()
        self.frame.close()
        self.process.terminate()
        self.process.wait()
