"""The Stage that a child really sees."""

import gc
import math
import platform
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from typing import Any

from fextask.play.language import Clip, Language
from fextask.play.records import LONGEST_STALL_MS, Check, Lapse, Press, Rig
from fextask.play.scene import Scene
from fextask.stages.window import checks
from fextask.stages.window.availability import require_display
from fextask.stages.window.clock import now_ms
from fextask.stages.window.edge_swipes import edge_swipes_off
from fextask.stages.window.inputs import open_inputs
from fextask.stages.window.markers import Markers
from fextask.stages.window.screen import Screen
from fextask.stages.window.sound import Speaker
from fextask.stages.window.watchdog import Watchdog
from fextask.stages.window.window import frame_ms_from, open_window, probe_flips

ANIMATION_FRAME_MS = 1000 / 60
SPIN_MS = 0.6  # sleeping can overshoot, so the last stretch before a deadline is spent awake
SLOW_WORK_MS = 8000  # allowed for loading pictures and saving, where nothing is being timed
KEYBOARD_WAIT_MS = 500  # a window manager gives the keyboard in its own time


class WindowStage:
    def __init__(
        self, window: Any, language: Language, speaker: Speaker, markers: Markers, warnings: Sequence[Check]
    ) -> None:
        from fextask.stages.window.painter import Painter  # it imports pyglet's GL, which PsychoPy must set up first

        self._window = window
        self._speaker = speaker
        self._markers = markers
        self._faults: list[str] = []
        intervals = probe_flips(window)
        frame_ms = frame_ms_from(intervals)
        width, height = (int(side) for side in window.frameBufferSize)
        self._painter = Painter(width, height, language.font)
        self._inputs = open_inputs(window.winHandle, self._painter.to_canvas)
        self._claim_keyboard()
        self._drawn: Scene | None = None
        self._shown: Scene | None = None
        self._moving: Scene | None = None
        self._onset_ms = self._last_frame_ms = 0.0
        details: dict[str, Any] = {
            "system": platform.platform(),
            "full_screen": bool(window.fullscr),
            "renderer": self._painter.renderer,
            "markers": markers.devices,
            "input": self._inputs.method,
        }
        found = checks.screen_checks(frame_ms, (width, height), (window.winHandle.width, window.winHandle.height))
        found += [checks.dropped_frames_check(intervals, frame_ms), checks.sound_device_check(speaker.problem)]
        found.append(checks.input_check(self._inputs.method, self._inputs.problem))
        found += warnings
        self.rig = Rig(platform.node(), width, height, frame_ms, speaker.works, details, tuple(found))
        self._watchdog = Watchdog(lambda since_ms: self._inputs.report(Lapse.FROZEN, since_ms))

    def _claim_keyboard(self) -> None:
        """What was pressed or went wrong while the window opened is dropped."""
        self._inputs.claim_keyboard()
        until_ms = now_ms() + KEYBOARD_WAIT_MS
        while not self.has_keyboard and now_ms() < until_ms:
            self._inputs.sleep(10)
            self._inputs.read()
        self._inputs.read()
        self._inputs.take()

    @property
    def has_keyboard(self) -> bool:
        return self._inputs.has_keyboard

    def post_space(self) -> bool:
        return self._inputs.post_space()

    def now_ms(self) -> float:
        return now_ms()

    def prepare(self, scenes: Iterable[Scene], clips: Iterable[Clip]) -> None:
        for scene in scenes:
            self._painter.load(scene)
            self._watchdog.check(SLOW_WORK_MS)
        for clip in clips:
            self._speaker.load(clip.path)
        gc.collect()
        self._watchdog.check(SLOW_WORK_MS)

    def draw(self, scene: Scene) -> None:
        self._moving = None
        self._drawn = scene
        self._painter.load(scene)
        self._watchdog.check(SLOW_WORK_MS)
        self._painter.paint(scene, 0)
        self._watchdog.check(LONGEST_STALL_MS)

    def flip(self) -> float:
        self._window.flip(clearBuffer=False)
        self._onset_ms = self._last_frame_ms = now_ms()
        self._shown = self._drawn
        self._inputs.needs_repaint = False
        self._watchdog.check(LONGEST_STALL_MS)
        if self._inputs.hidden:
            self._inputs.report(Lapse.COVERED)
        self._moving = self._drawn if self._drawn and self._drawn.picture.motion_ms else None
        return self._onset_ms

    def mark(self, phase: str, trial: int) -> None:
        self._faults += [f"{device}_lost" for device in self._markers.send(phase, trial)]

    def mark_condition(self, number: int, name: str, trial: int) -> None:
        self._faults += [f"{device}_lost" for device in self._markers.send_condition(number, name, trial)]

    def faults(self) -> list[str]:
        faults, self._faults = self._faults, []
        return faults

    def wait(self, until_ms: float) -> list[Press]:
        self._watchdog.check(SLOW_WORK_MS)
        while not (presses := self._take()) and (now := now_ms()) < until_ms:
            frame_due_ms = (
                self._last_frame_ms + (0 if self.rig.frame_ms else ANIMATION_FRAME_MS) if self._moving else math.inf
            )
            if now >= frame_due_ms:
                self._animate(now)
            elif self._inputs.needs_repaint and not self._moving:
                self._repaint()
            elif (spare_ms := min(until_ms - SPIN_MS, frame_due_ms) - now) > 0:
                self._inputs.sleep(spare_ms)
        return presses

    def _take(self) -> list[Press]:
        """The watchdog looks after the events are read, so that a freeze is reported before the presses it delayed."""
        self._inputs.read()
        self._watchdog.check(LONGEST_STALL_MS)
        return self._inputs.take()

    def _repaint(self) -> None:
        """Show again what another window had covered, and put back whatever was drawn ahead."""
        self._inputs.needs_repaint = False
        if self._shown and self._drawn:
            self._painter.paint(self._shown, self._shown.picture.motion_ms)
            self._window.flip(clearBuffer=False)
            self._painter.paint(self._drawn, 0)

    def _animate(self, now: float) -> None:
        assert self._moving is not None
        self._last_frame_ms = now
        self._painter.paint(self._moving, now - self._onset_ms)
        self._window.flip(clearBuffer=False)
        if now - self._onset_ms >= self._moving.picture.motion_ms:
            self._moving = None

    def play(self, clip: Clip) -> bool:
        playing = self._speaker.play(clip.path)
        if not playing:
            self._faults.append("sound_lost")
        return playing

    def play_alongside(self, sounds: Sequence[tuple[float, Clip]]) -> None:
        self._speaker.play_alongside([(at_ms, clip.path) for at_ms, clip in sounds])

    def hush(self) -> None:
        self._speaker.hush()


@contextmanager
def open_stage(language: Language, screen: Screen) -> Iterator[WindowStage]:
    with ExitStack() as stack:
        require_display()
        markers = stack.enter_context(closing(Markers(screen.ports)))
        # Garbage is collected only in `prepare`, between trials, and there only among what the session has made.
        gc.disable()
        stack.callback(gc.enable)
        window = stack.enter_context(closing(open_window(screen)))
        speaker = stack.enter_context(closing(Speaker()))
        warnings: list[Check] = []
        if sys.platform == "darwin":
            warnings.append(checks.MAC_ONSETS)
        if sys.platform == "win32" and not stack.enter_context(edge_swipes_off(window.winHandle._hwnd)):
            warnings.append(checks.EDGE_SWIPES_ON)
        stage = WindowStage(window, language, speaker, markers, warnings)
        gc.freeze()
        stack.callback(gc.unfreeze)
        yield stage
