"""The board game for several players, with fair dice in place of a balanced plan."""

from collections.abc import Mapping
from itertools import count
from random import Random

from fextask.errors import ProtocolError, near_match
from fextask.play.protocol.chance import stream
from fextask.play.protocol.faults import validated
from fextask.tasks.witch.play.course.plan import set_up
from fextask.tasks.witch.play.course.steps import Announcement, Steps, Trial
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.protocol.model import BoardGame, WitchProtocol
from fextask.tasks.witch.play.protocol.rule_set import Dice
from fextask.tasks.witch.play.rules.board import deal_board
from fextask.tasks.witch.play.rules.moves import Direction, Look, Roll, Sign
from fextask.tasks.witch.play.rules.puzzle import Puzzle

TURNS_EACH = 4
POTIONS_TO_WIN = 4


def board_game_protocol(
    players: int, way: str, figures: list[str], dice: list[str], beat_that: bool, teach: bool = True
) -> WitchProtocol:
    for name in dice:
        if name not in Dice.model_fields:
            raise ProtocolError(f'--dice: unknown die "{name}". {near_match(name, Dice.model_fields)}')
    if "orange" in dice and len(figures) == 1:
        raise ProtocolError("The orange die says which of two figures moves. Add --figures both, or leave it out.")
    covered = way == "turns" or beat_that
    if len(figures) == 2:
        dice = [*dice, "orange"]
    block = {
        "figures": figures,
        "dice": dict.fromkeys(dice, "rolled"),
        "trials": players * TURNS_EACH if way == "turns" else 200,
        "cover": covered,
        "figures_appear": "after" if beat_that else "before",
        "board": "kept",
        "response": "ingredient",
        "feedback": "move",
        "teach": "full" if teach else "none",
        "chant": covered,
        "dice_ms": 3000,
        "ready_ms": 1000,
        "move_deadline_ms": 90_000,
    }
    settings = {"name": "witch-play", "purpose": "play", "table": {"way": way, "players": players}, "block": [block]}
    return validated(WitchProtocol, settings, "play witch")


def play(table: BoardGame, block: Block, seed: int, potions: Mapping[int, int]) -> Steps[tuple[int, ...]]:
    """Play until the turns are used up or, in Quick, until someone has enough potions. Returns the winners."""
    everyone = tuple(range(1, table.players + 1))
    rng = stream(seed, "set-up")
    board, figures = deal_board(rng), set_up(block.figures, rng)
    if block.teach != "none":
        yield Announcement(table.way)
    turn = 0
    for index in count():
        if turn == block.trials or (table.way == "quick" and POTIONS_TO_WIN in potions.values()):
            break
        rng = stream(seed, "roll", index)
        if block.figures_appear == "after":
            figures = set_up(block.figures, rng, anyhow=True)
        puzzle = Puzzle(board, figures, _roll(block, rng))
        playing = everyone if table.way == "quick" else (everyone[turn % len(everyone)],)
        result = yield Trial(1, block, puzzle, seats=playing)
        if any(response.correct is not None for response in result.values()):  # a spoiled turn is taken again
            figures = puzzle.figures_after
            turn += 1
    return tuple(seat for seat in everyone if potions[seat] == max(potions[other] for other in everyone))


def _roll(block: Block, rng: Random) -> Roll:
    def face(setting: str, faces: list[str]) -> str | None:
        if setting == "rolled":
            return rng.choice(faces)
        return None if setting == "out" else setting

    arrow = face(block.dice.green, list(Direction))
    look = face(block.dice.blue, list(Look))
    sign = face(block.dice.orange, list(Sign))
    return Roll(
        rng.choice(block.pip_choices),
        Direction(arrow) if arrow else None,
        Look(look) if look else None,
        Sign(sign) if sign else None,
    )
