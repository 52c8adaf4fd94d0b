"""The varied simulated child, who has an age, is taxed by harder trials, may not learn a rule, and drifts off.

The figures are assumptions, not findings. They are fixed, so that no target can be met by changing them.
"""

import math
from dataclasses import dataclass, field
from random import Random

from fextask.play.overlay import HAND
from fextask.play.records import Press
from fextask.play.scene import Scene
from fextask.play.screens import HOME
from fextask.play.simulated import BUTTON_MS, Background, happens, tap
from fextask.tasks.witch.play.rules.moves import Figure, Move, Placement, Roll, Rule
from fextask.tasks.witch.play.rules.slips import Slip
from fextask.tasks.witch.play.screens.pictures import BoardPicture
from fextask.tasks.witch.play.simulated.plain import PROCESSES, WitchChild, WitchTraits

# All in log-odds of slipping.
AT_SEVEN, PER_YEAR, OWN_SD = -2.6, -0.35, 0.7
PER_DIE, PER_LOG_DICE_TIME, PER_SECOND_OF_DELAY, VISIBLE = 0.35, -0.8, 0.3, -2.0
DISTRACTED, AIDED, PREPARED = 0.7, -1.5, -0.5
IN_LOWER_HALF, ON_A_SWITCH, PER_PIP, NOT_LEARNING = 0.5, 1.0, 0.25, -0.5
DRIFTING, DRIFTING_SD = -4.0, 0.7

USUAL_DICE_MS, USUAL_DELAY_MS = 2000, 500
LOWER_HALF = range(3, 8)  # of the ring's squares
COMES_BACK = 0.3  # the chance, on each trial, that a drift ends
SLOWER_PER_YEAR = 1.08  # under seven


@dataclass(frozen=True)
class VariedTraits(WitchTraits):
    drifting: float = DRIFTING
    learned: set[Rule] = field(default_factory=set)  # grows from session to session, and is shared by shifted copies
    # What a test or a benchmark can plant. Moves are counted within a session, without the guided ones.
    never_learns: frozenset[Rule] = frozenset()
    guesses_after: float = math.inf
    silent_after: float = math.inf
    quits_after: float = math.inf

    @classmethod
    def of(cls, background: Background, rng: Random) -> "VariedTraits":
        plain = WitchTraits.draw(rng)
        level = common_logit(background)
        return cls(
            {process: rng.gauss(level, OWN_SD) for process in PROCESSES},
            speed=plain.speed + math.log(SLOWER_PER_YEAR) * max(7 - background.age, 0),
            switch_cost=plain.switch_cost,
            reversal_cost=plain.reversal_cost,
            drifting=rng.gauss(DRIFTING, DRIFTING_SD),
        )


def common_logit(background: Background) -> float:
    """Each of the four log-odds, without its own part."""
    return AT_SEVEN + PER_YEAR * (background.age - 7) + background.shared


class VariedChild(WitchChild):
    _traits: VariedTraits

    def __init__(self, traits: VariedTraits, rng: Random, seat: int | None = None) -> None:
        super().__init__(traits, rng, seat)
        self._taught: set[Rule] = set()  # in this session
        self._moves = 0
        self._drifted = False
        self._covered = self._distracted = self._aided = False
        self._durations: dict[str, float] = {}  # of this trial's scenes

    def __call__(self, scene: Scene) -> list[Press]:
        traits = self._traits
        if scene.name in ("dice", "delay") and scene.duration_ms:
            self._durations[scene.name] = scene.duration_ms
            self._distracted = scene.pastime is not None
        if scene.name == "stop_choice":
            return [tap(scene, HOME.name, self._time(BUTTON_MS))]
        if scene.name == "move" and self._moves >= traits.quits_after:
            return [Press(self._time(BUTTON_MS), x=HAND.x, y=HAND.y)]
        if scene.name in ("move", "search") and self._moves >= traits.silent_after and scene.duration_ms:
            return []
        return super().__call__(scene)

    def _walk(self, picture: BoardPicture, guided: bool) -> tuple[Move, float]:
        self._covered, self._aided = picture.cover, bool(picture.lit)
        walked = super()._walk(picture, guided)
        self._durations.clear()
        return walked

    def _think(self, figures: tuple[Placement, ...], roll: Roll, switch: bool) -> Move:
        self._learn(figures, roll)
        if self._drifted:
            self._drifted = self._rng.random() >= COMES_BACK
        else:
            self._drifted = happens(self._traits.drifting, self._rng)
        made = super()._think(figures, roll, switch)
        self._moves += 1
        return made

    def _learn(self, figures: tuple[Placement, ...], roll: Roll) -> None:
        """Each session that uses a rule teaches it, and gives one chance to learn it."""
        used = {
            Rule.GREEN: roll.arrow is not None,
            Rule.BLUE: roll.look is not None,
            Rule.FEX: any(placed.figure is Figure.FEX for placed in figures),
            Rule.ORANGE: len(figures) == 2,
        }
        for rule in Rule:
            if used[rule] and rule not in self._taught:
                self._taught.add(rule)
                if not self._slips("reversal", NOT_LEARNING):
                    self._traits.learned.add(rule)

    def _knows(self, rule: Rule) -> bool:
        return rule in self._traits.learned and rule not in self._traits.never_learns

    def _further_slips(self) -> set[Slip]:
        guesses = self._drifted or self._moves >= self._traits.guesses_after
        return super()._further_slips() | ({Slip.GUESS} if guesses else set())

    def _forgets(self, roll: Roll) -> bool:
        if not self._covered:
            return self._slips("forget", VISIBLE)
        dice_ms, delay_ms = self._durations.get("dice", USUAL_DICE_MS), self._durations.get("delay", 0)
        load = (
            PER_DIE * (roll.dice - 2)
            + PER_LOG_DICE_TIME * math.log(dice_ms / USUAL_DICE_MS)
            + PER_SECOND_OF_DELAY * max(delay_ms - USUAL_DELAY_MS, 0) / 1000
            + DISTRACTED * self._distracted
        )
        return self._slips("forget", load)

    def _perseverates(self) -> bool:
        return not self._knows(Rule.ORANGE) or self._slips("perseverate", ON_A_SWITCH + PREPARED * self._prepared)

    def _misses(self, rule: Rule, start: Placement) -> bool:
        upside_down = rule is Rule.GREEN and start.square in LOWER_HALF
        return not self._knows(rule) or self._slips("reversal", IN_LOWER_HALF * upside_down)

    def _miscounts(self, roll: Roll) -> bool:
        return self._slips("miscount", PER_PIP * (roll.pips - 3) + AIDED * self._aided)
