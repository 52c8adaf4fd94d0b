"""A protocol's blocks in words."""

from fextask.protocol.base import Outline
from fextask.tasks.witch.protocol.model import Block, RuleSet, WitchProtocol

HEADERS = ("Block", "Rules", "Dice", "Response", "Trials")


def outline(protocol: WitchProtocol) -> Outline:
    rows = [
        (f"{number} {block.name}", _rules(block), _dice(block), block.asked, _trials(block))
        for number, block in enumerate(protocol.blocks, 1)
    ]
    return Outline(HEADERS, rows, f"{sum(block.trials for block in protocol.blocks)} trials")


def _rule_set(rules: RuleSet) -> str:
    dice = [name if face == "rolled" else f"{name}={face}" for name, face in rules.dice if face != "out"]
    return f"{' and '.join(rules.figures)}: {', '.join(dice)}"


def _rules(block: Block) -> str:
    if block.task != "move":
        return f"{block.task} baseline"
    if block.adaptive:
        stages = block.adaptive.stages
        return f"{block.adaptive.levels} levels, from {_rule_set(stages[0])} to {_rule_set(stages[-1])}"
    return _rule_set(block)


def _dice(block: Block) -> str:
    if block.task != "move":
        return "-"
    return "adapts" if block.adaptive else f"{block.dice_ms} ms" if block.cover else "visible"


def _trials(block: Block) -> str:
    return f"{block.trials} + practice" if block.practice else str(block.trials)
