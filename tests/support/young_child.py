"""A child at the player, in real time. They go by the pictures, and carry on if a busy machine pauses the game."""

import math
import time
from dataclasses import dataclass

from fextask.play.overlay import HAND
from fextask.play.scene import HEIGHT, WIDTH
from fextask.play.screens import GO, HOME
from fextask.stages.browser.ticket import Words
from tests.support.playing import protocol
from tests.support.tickets import ticket_for

PATIENCE_S = 120
BOARD_MIDDLE = (512, 414)
# The witch always walks one step clockwise, and there is no hurry. Each right answer is worth most of a level.
ONE_STEP = {"pips": [1], "cover": False, "figures_appear": "with", "facing": "home", "response": "cauldron"}
BLOCK = {"trials": 2, "feedback": "none", "ready_ms": 0, "gap_ms": 100, "move_deadline_ms": 600_000}
LEVELS = [ONE_STEP | {"dice_ms": 200}, *({"dice_ms": ms} for ms in range(210, 280, 10))]
TERSE = {"assent": "Play?", "stop_question": "Stop?", "goodbye": "Bye"}


def practice(trials=3):
    return protocol(BLOCK | {"trials": trials}, name="practice", purpose="training", coach={"levels": LEVELS})


def assessment():
    return protocol(BLOCK | ONE_STEP | {"trials": 1}, name="assessment", purpose="assessment")


def quick_ticket(*protocols, **changes):
    """Its lines are short captions, so that no test waits for the voice."""
    return ticket_for(*protocols or [practice()], words=Words(speech=TERSE, labels={}), **changes)


def until(condition, what):
    deadline = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return found


@dataclass(frozen=True)
class Sight:
    kind: str  # "pause", "choice" (the house or the green triangle), "question", or "over" once the game has gone
    items: list

    def places(self, art):
        return [(item["x"], item["y"]) for item in self.items if item.get("art") == art]

    @property
    def text(self):
        return " ".join(item.get("text", "") for item in self.items)


class Child:
    """`tablet` is a ChromiumTablet or a WebKitTablet."""

    def __init__(self, tablet, sign_in):
        self.tablet = tablet
        self.picture = f"{sign_in.colour} {sign_in.animal.removeprefix('friend_')}"
        self.code = sign_in.code
        self._wait = self._answered_wait = 0

    def sign_in(self):
        self.tablet.tap(self.picture)
        self.tap_code(self.code)

    def tap_code(self, code):
        for picture in code:
            self.tablet.tap(picture)

    def start(self):
        """Up to the first question."""
        self.sign_in()
        self.agree()

    def agree(self):
        self.wait_for_game()
        self.reach("choice")
        while self.reach("choice", "question", "over").kind == "choice":
            self.tap(GO.x, GO.y)

    def refuse(self):
        while self.reach("choice", "over").kind == "choice":
            self.tap(HOME.x, HOME.y)

    def wait_for_game(self):
        until(lambda: self.tablet.evaluate("!!document.querySelector('canvas.game')"), "the game")
        self._answered_wait = 0  # a page that was reloaded counts afresh

    def look(self):
        """The next thing that waits for the child."""
        return until(self._glance, "the game to ask something")

    def reach(self, *kinds):
        """On a busy machine, the game may stand still and then ask whether to go on."""
        while (sight := self.look()).kind not in kinds:
            assert sight.kind in ("pause", "choice"), f"expected {kinds}, and saw {sight.kind}"
            self.tap(*sight.places("button_go")[0])
        return sight

    def answer(self, question):
        """Rightly. If the tap is taken for a bounce, the same question is seen again."""
        self.tap(*_right_cauldron(question))

    def play_some(self):
        """One trial, and up to the next question. Returns how all trials on the tablet ended: a pause may spoil one."""
        before = self.tablet.outcomes()
        while True:
            question = self.reach("question")
            if (outcomes := self.tablet.outcomes()) != before:
                return outcomes
            self.answer(question)

    def finish(self):
        while (sight := self.reach("question", "over")).kind == "question":
            self.answer(sight)

    def play(self):
        self.start()
        self.finish()

    def stop(self):
        while self.reach("question", "choice").kind == "question":
            self.tap(HAND.x, HAND.y)
        self.refuse()

    def tap(self, x, y):
        """In the game's units."""
        width, height = self.tablet.evaluate("[innerWidth, innerHeight]")
        scale = min(width / WIDTH, height / HEIGHT)
        self._answered_wait = self._wait
        self.tablet.touch(width / 2 + (x - WIDTH / 2) * scale, height / 2 + (y - HEIGHT / 2) * scale)

    def _glance(self):
        seen = self.tablet.evaluate("document.querySelector('canvas.game') && overheard")
        if seen is None:
            return Sight("over", [])
        if seen["waiting"] in (0, self._answered_wait):
            return None
        self._wait = seen["waiting"]
        arts = {item.get("art") for item in seen["items"]}
        kind = "pause" if "button_pause" in arts else "choice" if "button_go" in arts else "question"
        return Sight(kind, seen["items"])


def _right_cauldron(question):
    def bearing(place):
        return math.atan2(place[1] - BOARD_MIDDLE[1], place[0] - BOARD_MIDDLE[0])

    [witch] = question.places("witch_token")
    clockwise = sorted(question.places("cauldron_closed"), key=lambda each: (bearing(each) - bearing(witch)) % math.tau)
    return clockwise[1]  # her step takes her past the first
