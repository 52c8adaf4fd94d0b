"""Which trials put a rule to the test, and which exercise a process of the profile."""

from statistics import median

from fextask.tasks.witch.play.course.teaching import looks_in, turns_in
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.moves import Figure, Look, Rule
from fextask.tasks.witch.play.rules.puzzle import Puzzle

HALFWAY_ROUND = 5  # pips, with which both directions reach the same square


def tests(rule: Rule, puzzle: Puzzle) -> bool:
    """Whether a child who missed the rule would answer otherwise. For the orange die it must also be a switch."""
    assert puzzle.roll and puzzle.move
    if rule is Rule.GREEN:
        return puzzle.roll.arrow is puzzle.move.start.facing.opposite
    if rule is Rule.BLUE:
        return puzzle.roll.look is Look.HAT
    return rule is Rule.ORANGE or (puzzle.figure is Figure.FEX and puzzle.roll.pips != HALFWAY_ROUND)


def can_test(rule: Rule, block: Block) -> bool:
    """A level with a fixed die, or only five pips, may never put a rule to the test."""
    if rule is Rule.FEX and block.pip_choices == (HALFWAY_ROUND,):
        return False
    if rule is Rule.GREEN:
        return any(True in turns_in(block, figure) for figure in block.called)
    return Look.HAT in looks_in(block) if rule is Rule.BLUE else rule is Rule.FEX or block.switch_share > 0


def _reversals(block: Block) -> list[Rule]:
    """Fex is left out where he makes every move, since no trial would then be more of an exercise than another."""
    varying = (Rule.GREEN, Rule.BLUE, Rule.FEX) if block.mixed else (Rule.GREEN, Rule.BLUE)
    return [rule for rule in block.rules if rule in varying and can_test(rule, block)]


def can_exercise(process: str | None, block: Block) -> bool:
    possible = {
        "memory": block.cover,
        "inhibition": bool(_reversals(block)),
        "flexibility": block.mixed and block.switch_share > 0,
        "counting": len(block.pip_choices) > 1,
    }
    return possible.get(process or "", False)


def exercises(process: str | None, block: Block, puzzle: Puzzle, previous: Puzzle | None) -> bool:
    assert puzzle.roll
    if process == "inhibition":
        return any(tests(rule, puzzle) for rule in _reversals(block))
    if process == "flexibility":
        return previous is None or puzzle.figure is not previous.figure
    return process != "counting" or puzzle.roll.pips > median(block.pip_choices)
