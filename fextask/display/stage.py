"""The Stage that a child really sees."""

import gc
import math
import platform
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from fextask.assets.language import Clip, Language
from fextask.display import checks
from fextask.display import window as windows
from fextask.display.availability import require_display
from fextask.display.clock import now_ms
from fextask.display.markers import NO_PORTS, MarkerPorts, Markers
from fextask.display.sound import Speaker
from fextask.records import Press, Rig
from fextask.session.scene import Scene

ANIMATION_FRAME_MS = 1000 / 60
SPIN_MS = 0.6  # sleeping can overshoot, so the last stretch before a deadline is spent awake


class WindowStage:
    def __init__(self, window: Any, language: Language, speaker: Speaker, markers: Markers) -> None:
        # These import pyglet's GL and window modules, which must wait until PsychoPy has set them up.
        from fextask.display.inputs import Inputs
        from fextask.display.painter import Painter

        self._window = window
        self._speaker = speaker
        self._markers = markers
        self._faults: list[str] = []
        intervals = windows.probe_flips(window)
        frame_ms = windows.frame_ms_from(intervals)
        width, height = (int(side) for side in window.frameBufferSize)
        self._painter = Painter(width, height, language.font)
        self._inputs = Inputs(window.winHandle, self._painter.to_canvas)
        self._drawn: Scene | None = None
        self._moving: Scene | None = None
        self._onset_ms = self._last_frame_ms = 0.0
        details: dict[str, Any] = {
            "system": platform.platform(),
            "full_screen": bool(window.fullscr),
            "renderer": self._painter.renderer,
        }
        details["markers"] = markers.devices
        found = checks.screen_checks(frame_ms, (width, height), (window.winHandle.width, window.winHandle.height))
        found += [checks.dropped_frames_check(intervals, frame_ms), checks.sound_device_check(speaker.problem)]
        self.rig = Rig(platform.node(), width, height, frame_ms, speaker.works, details, tuple(found))

    def now_ms(self) -> float:
        return now_ms()

    def prepare(self, scenes: Iterable[Scene], clips: Iterable[Clip]) -> None:
        for scene in scenes:
            self._painter.load(scene)
        for clip in clips:
            self._speaker.load(clip.path)
        gc.collect()

    def draw(self, scene: Scene) -> None:
        self._moving = None
        self._drawn = scene
        self._painter.paint(scene, 0)

    def flip(self) -> float:
        self._window.flip(clearBuffer=False)
        self._onset_ms = self._last_frame_ms = now_ms()
        self._moving = self._drawn if self._drawn and self._drawn.picture.motion_ms else None
        return self._onset_ms

    def mark(self, phase: str, trial: int) -> None:
        self._faults += [f"{device}_lost" for device in self._markers.send(phase, trial)]

    def faults(self) -> list[str]:
        faults, self._faults = self._faults, []
        return faults

    def wait(self, until_ms: float) -> list[Press]:
        while not (presses := self._inputs.take()) and (now := now_ms()) < until_ms:
            frame_due_ms = (
                self._last_frame_ms + (0 if self.rig.frame_ms else ANIMATION_FRAME_MS) if self._moving else math.inf
            )
            if now >= frame_due_ms:
                self._animate(now)
            elif (spare_ms := min(until_ms - SPIN_MS, frame_due_ms) - now) > 0:
                self._inputs.sleep(spare_ms)
        return presses

    def _animate(self, now: float) -> None:
        assert self._moving is not None
        self._last_frame_ms = now
        self._painter.paint(self._moving, now - self._onset_ms)
        self._window.flip(clearBuffer=False)
        if now - self._onset_ms >= self._moving.picture.motion_ms:
            self._moving = None

    def play(self, clip: Clip) -> bool:
        playing = self._speaker.play(clip.path)
        self._faults += [] if playing else ["sound_lost"]
        return playing

    def play_alongside(self, sounds: Sequence[tuple[float, Clip]]) -> None:
        self._speaker.play_alongside([(at_ms, clip.path) for at_ms, clip in sounds])

    def hush(self) -> None:
        self._speaker.hush()


@contextmanager
def open_stage(language: Language, windowed: bool, ports: MarkerPorts = NO_PORTS) -> Iterator[WindowStage]:
    with ExitStack() as stack:
        require_display()
        markers = stack.enter_context(closing(Markers(ports)))
        # Garbage is collected only in `prepare`, between trials, and there only among what the session has made.
        gc.disable()
        stack.callback(gc.enable)
        window = stack.enter_context(closing(windows.open_window(windowed)))
        speaker = stack.enter_context(closing(Speaker()))
        stage = WindowStage(window, language, speaker, markers)
        gc.freeze()
        stack.callback(gc.unfreeze)
        yield stage
