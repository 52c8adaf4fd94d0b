"""Open fextask's window through the Mac half of PsychoPy's own backend, on an X server, with a stand-in for AppKit.

    python -m tests.support.stand_in_mac VERSION SHOWN...

It flips once for each SHOWN, which is 1 while the window is on a display and else 0. For each flip it prints 1 if the
flip waited for a refresh. As in Apple's reference, NSWindow has a display link from macOS 14, and the link does not
call back while the window is on no display.
"""

import importlib
import sys
from types import SimpleNamespace
from unittest.mock import MagicMock, patch

from fextask.stages.window.screen import Screen
from fextask.stages.window.window import open_window

READS_PER_REFRESH = 5


class NSObject:
    @classmethod
    def alloc(cls):
        return cls()

    def init(self):
        return self


class Mac:
    def __init__(self, version):
        self.shown, self.target, self.reads, self.refreshes = True, None, 0, 0
        window = MagicMock(spec=["screen"])
        if version >= 14:
            window.displayLinkWithTarget_selector_ = self.make_link
        self.appkit = MagicMock(NSObject=NSObject, NSWindow=lambda c_void_p: window)

    def make_link(self, target, selector):
        self.target = target
        return MagicMock()

    def run_loop(self):
        self.reads += 1
        if self.target and self.shown and self.reads == READS_PER_REFRESH:
            self.refreshes += 1
            self.target.displayRefreshed_(None)


def main(version, *shown):
    import pyglet
    from psychopy.visual.backends import pygletbackend

    mac = Mac(int(version))
    sys.modules |= {"AppKit": mac.appkit, "pyglet.libs.darwin": MagicMock()}
    with patch("sys.platform", "darwin"):
        importlib.reload(pygletbackend)
    pygletbackend.sys = SimpleNamespace(platform="darwin")
    pyglet.window.Window._nswindow = MagicMock()
    pyglet.gl.Context._nscontext = context = MagicMock()
    context.view().convertRectToBacking_().size = SimpleNamespace(width=1024, height=768)

    window = open_window(Screen(windowed=True))
    assert hasattr(window.backend, "refreshEventHandlerMacOS"), "PsychoPy no longer waits in this way"
    window.winHandle.dispatch_events = mac.run_loop
    for now_shown in shown:
        if now_shown == "1" and not mac.shown:  # a refresh comes between two flips
            mac.target.displayRefreshed_(None)
        mac.shown, mac.reads, mac.refreshes = now_shown == "1", 0, 0
        window.flip()
        print("flip", mac.refreshes)
    window.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
