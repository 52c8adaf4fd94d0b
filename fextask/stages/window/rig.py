"""The long form of the rig check, which needs someone at the screen."""

from collections.abc import Callable
from itertools import pairwise

from fextask.play.language import Language
from fextask.play.ports import Stage
from fextask.play.records import Check, Lapse, Press, Verdict
from fextask.play.scene import MIDDLE, Item, Label, Scene, Sprite, Still, Target, target_at
from fextask.stages.window import checks
from fextask.tasks.games import GAMES

FRAMES = 180
BURST_PRESSES = 100
BURST_WAIT_MS = 500
BURST_MOST_LOST = 10
_CORNERS = (Target("go", 120, 640, 140), Target("go", 904, 140, 140))
_HEARD, _SILENT = Target("yes", 392, 520, 140, ("y",)), Target("no", 632, 520, 140, ("n",))


def long_checks(stage: Stage, language: Language, wait_ms: float, post_space: Callable[[], bool]) -> list[Check]:
    """The checks that every session makes, then the slow and the interactive ones. Each question waits `wait_ms`."""
    found = {check.name: check for check in stage.rig.checks}
    more = [_frames(stage), _pointer(stage, wait_ms), _keyboard(stage, wait_ms)]
    if stage.rig.sound:
        more.append(_audible(stage, language, wait_ms))
    more.append(_burst(stage, post_space))  # last, as a Mac may lose presses only after a while
    return list((found | {check.name: check for check in more}).values())


def _frames(stage: Stage) -> Check:
    """Redraws the busiest picture for every flip, which is more than any timed phase asks."""
    scenes = [Scene("rig", game.busiest_picture()) for game in GAMES.values() if game.busiest_picture]
    scene = max(scenes, key=lambda each: len(each.items(0)))
    stage.prepare([scene], [])
    onsets = []
    for _ in range(FRAMES + 1):
        stage.draw(scene)
        onsets.append(stage.flip())
    return checks.dropped_frames_check([b - a for a, b in pairwise(onsets)], stage.rig.frame_ms)


def _burst(stage: Stage, post_space: Callable[[], bool]) -> Check:
    """Presses through the system's own queue. Every other one is posted just before a flip, which reads events too."""
    delays_ms: list[float] = []
    sent = 0
    _show(stage, "rig_burst", "Testing. Please press nothing.")
    while sent < BURST_PRESSES and sent - len(delays_ms) < BURST_MOST_LOST:
        posted_ms = stage.now_ms()
        if not post_space():
            return Check(checks.BURST, Verdict.UNKNOWN, "It needs the system's own input.", "See the check of input.")
        sent += 1
        if sent % 2:
            _show(stage, "rig_burst", "Testing. Please press nothing.")
            posted_ms = stage.now_ms()
        while presses := stage.wait(posted_ms + BURST_WAIT_MS):
            if any(press.key == "space" for press in presses):
                delays_ms.append(stage.now_ms() - posted_ms)
                break
    return checks.burst_check(delays_ms, sent)


def _show(stage: Stage, name: str, text: str, *items: Item, targets: tuple[Target, ...] = ()) -> float:
    stage.draw(Scene(name, Still((Label(text, MIDDLE, 340, 700, 120, size=36), *items)), targets=targets))
    return stage.flip()


def _press(stage: Stage, onset_ms: float, wait_ms: float) -> Press | None:
    while presses := stage.wait(onset_ms + wait_ms):
        if fresh := [press for press in presses if press.at_ms >= onset_ms and press.key not in list(Lapse)]:
            return fresh[0]
    return None


def _unanswered(name: str) -> Check:
    return Check(
        name, Verdict.UNKNOWN, "Nothing was pressed.", "Run the check again and answer. If you did, check the device."
    )


def _pointer(stage: Stage, wait_ms: float) -> Check:
    """Opposite corners show up a touch screen that is scaled, turned or mapped to another screen."""
    for corner in _CORNERS:
        button = Sprite("button_go", corner.x, corner.y, corner.size)
        press = _press(
            stage, _show(stage, "rig_pointer", "Tap or click the green triangle.", button, targets=(corner,)), wait_ms
        )
        if press is None or press.key:
            return _unanswered("mouse or touch")
        if not target_at([corner], None, press.x, press.y):
            remedy = "Calibrate the touch screen, map it to this display, and set scaling to 100%."
            return Check("mouse or touch", Verdict.FAIL, "The press arrived away from the button.", remedy)
    return Check("mouse or touch", Verdict.OK, "Presses arrive where they are made.")


def _keyboard(stage: Stage, wait_ms: float) -> Check:
    press = _press(
        stage, _show(stage, "rig_keyboard", "Press the space bar. With no keyboard, tap the screen."), wait_ms
    )
    if press is None or press.key is None:
        return _unanswered("keyboard")
    return Check("keyboard", Verdict.OK, f'The key "{press.key}" arrived.')


def _audible(stage: Stage, language: Language, wait_ms: float) -> Check:
    items: list[Item] = []
    for target, art in ((_HEARD, "button_confirm"), (_SILENT, "button_stop")):
        items += [
            Sprite(art, target.x, target.y, target.size),
            Label(target.name.capitalize(), target.x, 620, 140, 40, 28),
        ]
    onset = _show(stage, "rig_sound", "Can you hear the voice clearly?", *items, targets=(_HEARD, _SILENT))
    stage.play(language.clips["welcome"])
    press = _press(stage, onset, wait_ms)
    answer = press and target_at((_HEARD, _SILENT), press.key, press.x, press.y)
    if answer is None:
        return _unanswered("sound")
    if answer is _HEARD:
        return Check("sound", Verdict.OK, "The voice was heard.")
    return Check(
        "sound", Verdict.FAIL, "The voice was not heard.", "Turn the volume up, and check the system's default speaker."
    )
