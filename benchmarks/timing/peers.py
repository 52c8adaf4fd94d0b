"""The programs that `from_outside.py` compares fextask with, each on a scene of 125 pictures.

python -m benchmarks.timing.peers builder|expyriment|bare FOLDER

FOLDER holds the pictures and `scene.json`; the RTs go to `rts.json` there.
"""

import json
import sys
from pathlib import Path
from typing import Any

TRIALS = 60
DICE_S = 0.2
DEADLINE_S = 2.0
GAP_S = 0.3
SIZE = (1024, 768)
PATCH = 64
PATCH_AT = ((PATCH - SIZE[0]) / 2, (SIZE[1] - PATCH) / 2)


def psychopy_window() -> Any:
    from psychopy import visual

    # Measuring the frame rate would slow a peer's launch for no gain, so it is left out.
    return visual.Window(SIZE, fullscr=True, units="pix", checkTiming=False, autoLog=False)


def patch_of(window: Any) -> Any:
    from psychopy import visual

    return visual.Rect(window, PATCH, PATCH, pos=PATCH_AT, fillColor="white", lineWidth=0, autoLog=False)


def bare(scene: list[Any]) -> list[float | None]:
    window = psychopy_window()
    patch_of(window).draw()
    window.flip()
    sys.stdin.read()
    return []


def builder(scene: list[Any]) -> list[float | None]:
    """As a Builder script does: draw everything, flip and poll the mouse, every frame."""
    from psychopy import core, event, visual

    window = psychopy_window()
    pictures = [visual.ImageStim(window, path, pos=(x, y), autoLog=False) for path, x, y in scene]
    patch, mouse, clock = patch_of(window), event.Mouse(win=window), core.Clock()

    def routine(colour: str, seconds: float, listen: bool) -> float | None:
        patch.fillColor = colour
        window.callOnFlip(clock.reset)
        was_down = any(mouse.getPressed())
        while True:
            for stimulus in (*pictures, patch):
                stimulus.draw()
            window.flip()
            down = any(mouse.getPressed())
            if listen and down and not was_down:
                return float(1000 * clock.getTime())
            was_down = down
            if clock.getTime() >= seconds - 1 / 120:
                return None

    rts = []
    for _ in range(TRIALS):
        routine("black", GAP_S, listen=False)
        routine("white", DICE_S, listen=False)
        rts.append(routine("black", DEADLINE_S, listen=True))
    return rts


def expyriment(scene: list[Any]) -> list[float | None]:
    """With both screens prepared as single pictures, as its manual advises."""
    from expyriment import control, design, io, misc, stimuli

    control.defaults.initialise_delay = 0
    control.defaults.audiosystem_autostart = False
    control.defaults.event_logging = 0
    experiment = control.initialise(design.Experiment())
    screens = []
    for colour in ((255, 255, 255), (0, 0, 0)):
        canvas = stimuli.Canvas(SIZE)
        for path, x, y in scene:
            stimuli.Picture(path, position=(round(x), round(y))).plot(canvas)
        stimuli.Rectangle((PATCH, PATCH), colour=colour, position=tuple(map(round, PATCH_AT))).plot(canvas)
        canvas.preload()
        screens.append(canvas)
    mouse = io.Mouse(show_cursor=True)
    rts = []
    screens[1].present()
    for _ in range(TRIALS):
        experiment.clock.wait(1000 * GAP_S)
        took_ms = screens[0].present()
        experiment.clock.wait(1000 * DICE_S - took_ms)
        screens[1].present()
        # Its own RT is cut to whole milliseconds, which would add error that is not the library's timing.
        onset = misc.Clock.monotonic_time()
        button = mouse.wait_press(duration=1000 * DEADLINE_S, wait_for_buttonup=False)[0]
        rts.append(None if button is None else 1000 * (misc.Clock.monotonic_time() - onset))
    return rts


if __name__ == "__main__":
    folder = Path(sys.argv[2])
    peer = {"builder": builder, "expyriment": expyriment, "bare": bare}[sys.argv[1]]
    (folder / "rts.json").write_text(json.dumps(peer(json.loads((folder / "scene.json").read_text()))))
