"""Watch the real window, and press its buttons."""

import time

from fextask.play.records import Outcome
from fextask.play.screens import GO
from fextask.tasks.protocols import load_protocol
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.records import WitchResponse

SHORT = """
name = "short"
greet = false
patch = true
[[block]]
figures = ["witch", "fex"]
dice = { green = "rolled", blue = "rolled", orange = "rolled" }
teach = "none"
ready_ms = 0
dice_ms = 400
delay_ms = 0
gap_ms = 300
"""


def short_protocol(tmp_path, settings):
    path = tmp_path / "short.toml"
    path.write_text(SHORT + settings)
    course = WitchCourse(load_protocol(str(path)), 7, {})
    puzzles = []
    while course.step:
        puzzles.append(course.step.puzzle)
        course.advance({1: WitchResponse(1, Outcome.ANSWERED, correct=True)})
    return path, puzzles


def finished(process):
    output = process.communicate(timeout=120)[0]
    assert process.returncode == 0, output
    return output


def until(seen):
    deadline = time.monotonic() + 60
    while not seen():
        assert time.monotonic() < deadline, "it never came on screen"
        time.sleep(0.01)


def offered_green(xvfb):
    """Whether the green button has turned from pale to bright."""
    red, green, _ = xvfb.pixel(GO.x - 45, GO.y)
    return red < 100 < green


def is_paused(xvfb):
    return xvfb.pixel(120, 560) == (255, 248, 230)  # the pause menu's panel


def give_assent(xvfb):
    until(lambda: offered_green(xvfb))
    time.sleep(0.1)
    xvfb.hands.click(GO.x, GO.y)


def response_begins(xvfb):
    xvfb.wait_for_patch(white=True)
    return xvfb.wait_for_patch(white=False)
