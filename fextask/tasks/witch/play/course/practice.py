"""Guided trials, and practice with a pass rule."""

from collections import deque
from collections.abc import Collection
from itertools import count

from fextask.play.protocol.chance import stream
from fextask.tasks.witch.play.course import plan
from fextask.tasks.witch.play.course.design import variants_played
from fextask.tasks.witch.play.course.steps import Announcement, Lesson, Steps, Trial
from fextask.tasks.witch.play.protocol.block import Block, Practice
from fextask.tasks.witch.play.protocol.rule_set import Dice
from fextask.tasks.witch.play.records import WitchResponse
from fextask.tasks.witch.play.rules.moves import RING, Figure
from fextask.tasks.witch.play.rules.puzzle import Puzzle
from fextask.tasks.witch.play.rules.slips import Slip, leads_to

REMIND_AFTER_MISSES = 2
LAST_SUCCESS_TRIES = 3
# Practice takes these from each condition in turn, and its dice from the block.
_PACE = ("cover", "figures_appear", "response", "distractor", "ready_ms", "cue_ms", "dice_ms", "delay_ms")
_SLIP_OF_TOPIC = {"fex": Slip.OTHER_RULES, "orange": Slip.WRONG_FIGURE, "green": Slip.DIRECTION, "blue": Slip.SIDE}


def practise(seed: int, number: int, block: Block, rule: Practice, new_topics: tuple[str, ...]) -> Steps[bool]:
    """A balanced set of trials must each be got right once; one that is missed comes back on other squares.

    The set holds both faces of every die, so no habit that ignores a die can pass, as it could a count of right
    answers. A child who guesses at the new rule is told from one who knows it and miscounts by the kind of error:
    those that are just what missing the new rule gives have a tighter limit of their own.
    """
    pips = tuple(pip for pip in block.pips if pip <= 4) or block.pips  # with five, both directions lead to one square
    easy = block.model_copy(update={"feedback": "explain", "pips": pips, "board": "new"})
    yield from _guided(seed, number, easy, rule.guided, until_right=False)
    waiting = deque(plan.draw_kinds(easy, rule.to_pass, stream(seed, "practice", number)) if rule.to_pass else ())
    paces = [easy.model_copy(update={key: getattr(each, key) for key in _PACE}) for each in variants_played(block)]
    errors = misses = 0
    for index in count():
        if not waiting or errors == rule.max_errors or misses == rule.max_rule_misses:
            break
        rng = stream(seed, "practice", number, index)
        target = rng.randrange(RING)
        puzzle = plan.place(easy, *waiting[0], target, rng) if easy.task == "move" else plan.baseline(easy, target, rng)
        response = (yield Trial(number, paces[index % len(paces)], puzzle, practice=True))[1]
        if response.correct:
            waiting.popleft()
            continue
        waiting.rotate(-1)
        if response.correct is None:  # it was spoiled
            continue
        errors += 1
        if _misses_new_rule(puzzle, response, new_topics):
            misses += 1
            may_still_pass = misses < rule.max_rule_misses and errors < rule.max_errors
            if misses == REMIND_AFTER_MISSES and may_still_pass and block.teach != "none":
                yield Lesson(new_topics, block, reminder=True)
    return not waiting


def _misses_new_rule(puzzle: Puzzle, response: WitchResponse, new_topics: Collection[str]) -> bool:
    names = {topic.rpartition("_")[2] for topic in new_topics}
    slip = next((slip for name, slip in _SLIP_OF_TOPIC.items() if name in names), None)
    return slip is not None and leads_to(puzzle, slip, response.chosen_cauldron, response.chosen_ingredient)


def last_success(seed: int, number: int, block: Block) -> Steps[None]:
    """A child who cannot go on leaves on something that they can do."""
    easiest = {"figures": (Figure.WITCH,), "dice": Dice(), "pips": (1, 2), "facing": "home", "adaptive": None}
    played = {"task": "move", "response": "cauldron", "feedback": "move", "board": "new", "rung": None}
    yield Announcement("last_one")
    yield from _guided(seed, number, block.model_copy(update=easiest | played), LAST_SUCCESS_TRIES, until_right=True)


def _guided(seed: int, number: int, block: Block, trials: int, until_right: bool) -> Steps[None]:
    """Trials in which the dice stay visible and a hand points to the answer."""
    shown = block.shown
    for puzzle in plan.plan_block(shown, trials, stream(seed, "guided", number, until_right)) if trials else ():
        response = (yield Trial(number, shown, puzzle, practice=True, guided=True))[1]
        if response.correct and until_right:
            return
