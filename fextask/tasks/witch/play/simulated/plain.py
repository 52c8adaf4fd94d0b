"""The plain simulated child, who learns every rule at once and slips on each at a steady rate."""

import math
from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from random import Random
from typing import Self

from fextask.play.records import Press
from fextask.play.scene import MIDDLE, Scene
from fextask.play.simulated import BUTTON_MS, SPEED_SD, happens, tap, time_taken
from fextask.tasks.witch.play.rules.moves import (
    PIPS,
    RING,
    Direction,
    Figure,
    Look,
    Move,
    Placement,
    Roll,
    Rule,
    Search,
    Sign,
    mover,
    reversals,
)
from fextask.tasks.witch.play.rules.slips import Slip, slipped
from fextask.tasks.witch.play.screens.activity_pictures import CheckPicture, PlacingPicture
from fextask.tasks.witch.play.screens.pictures import BoardPicture, SearchPicture
from fextask.tasks.witch.play.simulated import choosing

PROCESSES = ("forget", "reversal", "perseverate", "miscount")
MEAN_LOGIT, SHARED_SD, OWN_SD = -2.4, 1.0, 0.5
MOVE_MS, SEARCH_MS = 4000, 5000

# Further assumptions, as changes in log RT. They are centred, so that a middling trial takes the median above.
PER_PIP, PER_REVERSAL, PER_SWITCH, PER_MIXING = 0.06, 0.06, 0.10, 0.06
COST_SD = 0.05
LONG_CUE_MS = 600
TAP_MS, BREAK_MS = 900, 15_000
WALKS_TRIED = 2  # on average, of the three stones on which the figure may be placed


@dataclass(frozen=True)
class WitchTraits:
    logits: Mapping[str, float]
    speed: float = 0.0
    switch_cost: float = PER_SWITCH
    reversal_cost: float = PER_REVERSAL
    preparation: float = 0.0  # how much less a switch adds to log RT after a long cue
    planted: Mapping[Slip, float] = field(default_factory=dict)  # further slips, each with its rate in a trial

    @classmethod
    def draw(cls, rng: Random) -> "WitchTraits":
        shared = rng.gauss(MEAN_LOGIT, SHARED_SD)
        logits = {process: rng.gauss(shared, OWN_SD) for process in PROCESSES}
        return cls(
            logits,
            speed=rng.gauss(0, SPEED_SD),
            switch_cost=rng.gauss(PER_SWITCH, COST_SD),
            reversal_cost=rng.gauss(PER_REVERSAL, COST_SD / 2),
        )

    def shifted(self, logit: float) -> Self:
        return replace(self, logits={process: value + logit for process, value in self.logits.items()})


class WitchChild:
    def __init__(self, traits: WitchTraits, rng: Random, seat: int | None = None) -> None:
        self._traits = traits
        self._rng = rng
        self._seat = seat
        self._roll: Roll | None = None
        self._last_roll: Roll | None = None
        self._movers: deque[Figure] = deque(maxlen=6)
        self._search = Search.MISSING
        self._resting = False
        self._prepared = False  # by this trial's cue

    def __call__(self, scene: Scene) -> list[Press]:
        posed = scene.picture if isinstance(scene.picture, CheckPicture | PlacingPicture) else None
        picture = posed.board if posed else scene.picture
        if isinstance(picture, BoardPicture) and picture.roll:
            self._roll = picture.roll
        if scene.name == "cue":
            self._prepared = (scene.duration_ms or 0) >= LONG_CUE_MS
        if scene.any_press:
            return [Press(self._time(TAP_MS), x=MIDDLE, y=MIDDLE)]
        if scene.pastime:
            return [Press(self._time(TAP_MS), x=scene.pastime.x, y=scene.pastime.y)]
        if not scene.targets:
            self._resting = scene.line in ("break", "pick_next")
            return []
        if scene.name in choosing.SCENES:
            name, median_ms = choosing.choice(scene, self._resting, self._rng)
            return [tap(scene, name, self._time(median_ms))]
        if posed:
            return [self._check(scene, posed) if isinstance(posed, CheckPicture) else self._place(scene, posed)]
        if scene.name in ("go_on", "assent", "turn"):
            name = "roll" if scene.name == "turn" else "go"
            return [tap(scene, name, self._time(BREAK_MS if self._resting else BUTTON_MS))]
        if isinstance(picture, SearchPicture):
            found = picture.cauldron.find(picture.seeker.search if picture.seeker else self._search)
            return [tap(scene, f"ingredient:{found}", self._time(SEARCH_MS))]
        if not isinstance(picture, BoardPicture) or not self._may_answer(scene, picture):
            return []
        if picture.glowing is not None:
            return [tap(scene, f"cauldron:{picture.glowing}", self._time(TAP_MS))]
        return [self._answer(scene, picture)]

    def _may_answer(self, scene: Scene, picture: BoardPicture) -> bool:
        if self._seat is None or picture.players is None:
            return True
        return self._seat in {picture.players.on_turn, *(target.seat for target in scene.targets)}

    def _answer(self, scene: Scene, picture: BoardPicture) -> Press:
        made, rt_ms = self._walk(picture, guided=picture.hinted is not None)
        if picture.board is None:
            return tap(scene, f"cauldron:{made.cauldron}", rt_ms)
        found = picture.board[made.cauldron].find(made.search)
        return tap(scene, f"ingredient:{found}", rt_ms + self._time(SEARCH_MS), self._seat)

    def _check(self, scene: Scene, picture: CheckPicture) -> Press:
        made, rt_ms = self._walk(picture.board, guided=picture.hinted is not None)
        return tap(scene, "right" if made.cauldron == picture.board.flag else "wrong", rt_ms)

    def _place(self, scene: Scene, picture: PlacingPicture) -> Press:
        """The child slips in the same way from each stone, and takes the one that then comes nearest to the flag."""
        if picture.placed is not None:
            return tap(scene, "go", self._time(BUTTON_MS))
        first, flag = picture.starts[0], picture.board.flag
        assert flag is not None
        made, rt_ms = self._walk(replace(picture.board, figures=(first,)), guided=picture.hinted is not None)
        misses = {each.square: (made.cauldron + each.square - first.square - flag) % RING for each in picture.starts}
        best = min(misses, key=lambda square: min(misses[square], RING - misses[square]))
        return tap(scene, f"square:{best}", rt_ms * WALKS_TRIED)

    def _walk(self, picture: BoardPicture, guided: bool) -> tuple[Move, float]:
        """The move as the child makes it in their head, and how long that takes."""
        assert self._roll is not None
        start = mover(picture.figures, self._roll)
        switch = len(picture.figures) == 2 and bool(self._movers) and self._movers[-1] is not start.figure
        made = slipped(picture.figures, self._roll, ()) if guided else self._think(picture.figures, self._roll, switch)
        self._search, self._last_roll = made.search, self._roll
        self._movers.append(start.figure)
        effort = (
            PER_PIP * (self._roll.pips - 3)
            + self._traits.reversal_cost * (reversals(start, self._roll) - 1)
            + self._traits.switch_cost * (switch - 0.5)
            + PER_MIXING * (len(set(self._movers)) == 2)
            - self._traits.preparation * (switch and self._prepared)
        )
        self._prepared = False
        return made, self._time(MOVE_MS * math.exp(effort))

    def _think(self, figures: tuple[Placement, ...], roll: Roll, switch: bool) -> Move:
        rng = self._rng
        slips = self._further_slips()
        if Slip.LAST_DICE in slips and (last := self._last_roll) and last.dice == roll.dice:
            roll = replace(last, sign=roll.sign if len(figures) == 1 else last.sign)
        # A forgotten die is guessed.
        roll = Roll(
            rng.choice(PIPS) if self._forgets(roll) else roll.pips,
            rng.choice(list(Direction)) if roll.arrow and self._forgets(roll) else roll.arrow,
            rng.choice(list(Look)) if roll.look and self._forgets(roll) else roll.look,
            rng.choice(list(Sign)) if len(figures) == 2 and self._forgets(roll) else roll.sign,
        )
        if switch and self._perseverates():
            roll = replace(roll, sign=self._movers[-1].sign)
        start = mover(figures, roll)
        if start.figure is Figure.FEX and self._misses(Rule.FEX, start):
            slips.add(Slip.OTHER_RULES)
        if roll.arrow is start.facing.opposite and self._misses(Rule.GREEN, start):
            slips.add(Slip.DIRECTION)
        if roll.look is Look.HAT and self._misses(Rule.BLUE, start):
            slips.add(Slip.SIDE)
        miscount = rng.choice((-1, 1)) if Slip.COUNT in slips or self._miscounts(roll) else 0
        made = slipped(figures, roll, slips, miscount)
        return replace(made, cauldron=rng.randrange(RING)) if Slip.GUESS in slips else made

    def _further_slips(self) -> set[Slip]:
        return {slip for slip, rate in self._traits.planted.items() if self._rng.random() < rate}

    def _forgets(self, roll: Roll) -> bool:
        return self._slips("forget")

    def _perseverates(self) -> bool:
        return self._slips("perseverate")

    def _misses(self, rule: Rule, start: Placement) -> bool:
        return self._slips("reversal")

    def _miscounts(self, roll: Roll) -> bool:
        return self._slips("miscount")

    def _slips(self, process: str, harder_by: float = 0.0) -> bool:
        return happens(self._traits.logits[process] + harder_by, self._rng)

    def _time(self, median_ms: float) -> float:
        return time_taken(median_ms, self._traits.speed, self._rng)
