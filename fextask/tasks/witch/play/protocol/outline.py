"""A protocol's blocks in words."""

from fextask.play.protocol.base import Outline
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.levels import levels_of
from fextask.tasks.witch.play.protocol.model import WitchProtocol
from fextask.tasks.witch.play.protocol.rule_set import RuleSet
from fextask.tasks.witch.play.rules.moves import Figure
from fextask.wording import listed

HEADERS = ("Block", "Rules", "Dice", "Response", "Trials")


def outline(protocol: WitchProtocol) -> Outline:
    totals = sorted({sum(block.trials for block in given.blocks) for given in protocol.as_given()})
    size = f"{totals[0]} to {totals[-1]} trials" if len(totals) > 1 else f"{totals[0]} trials"
    if protocol.coach:
        levels = enumerate(levels_of(protocol.coach, protocol.blocks[0]), 1)
        return Outline(("Level", "Trials"), [(str(number), level_in_words(level)) for number, level in levels], size)
    blocks = [
        (f"{number} {_name(block)}", _rules(block), _dice(block), block.asked, _trials(block))
        for number, block in enumerate(protocol.blocks, 1)
    ]
    return Outline(HEADERS, blocks, size)


def level_in_words(level: Block) -> str:
    """For a therapist who is choosing one."""
    who = " and ".join("Fex" if figure is Figure.FEX else "the witch" for figure in level.figures)
    dice = [name for name, face in level.dice if face != "out"]
    words = [
        f"{who} with the {listed(dice)} {'dice' if len(dice) > 1 else 'die'}",
        f"up to {max(level.pip_choices)} steps",
    ]
    words.append(
        f"{level.dice_ms / 1000:g} s to look, {level.delay_ms / 1000:g} s to wait" if level.cover else "dice in view"
    )
    extras = {
        "lit stones": level.aided,
        "fireflies that distract": level.distracts,
        "finding the ingredient": level.searches,
    }
    return "; ".join([*words, *(name for name, used in extras.items() if used)])


def _name(block: Block) -> str:
    return f"{block.form}: {block.name}" if block.form else block.name


def _rule_set(rules: RuleSet) -> str:
    dice = [name if face == "rolled" else f"{name}={face}" for name, face in rules.dice if face != "out"]
    return f"{' and '.join(rules.figures)}: {', '.join(dice)}"


def _rules(block: Block) -> str:
    if block.task != "move":
        return f"{block.task} baseline"
    if block.adaptive:
        stages = block.adaptive.stages
        return f"{block.adaptive.levels} levels, from {_rule_set(stages[0])} to {_rule_set(stages[-1])}"
    return _rule_set(block) + (", counting aid" if block.aided else "") + (", distractor" if block.distracts else "")


def _dice(block: Block) -> str:
    if block.task != "move":
        return "-"
    return "adapts" if block.adaptive else " or ".join(dict.fromkeys(map(_dice_time, block.variants.values())))


def _dice_time(block: Block) -> str:
    return " to ".join(map(str, block.jitter.dice_ms or [block.dice_ms])) + " ms" if block.cover else "visible"


def _trials(block: Block) -> str:
    return f"{block.trials} + practice" if block.practice else str(block.trials)
