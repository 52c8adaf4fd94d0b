"""Lessons demonstrate the rule set being played, whichever it is."""

from itertools import product
from random import Random

import pytest
from pydantic import ValidationError

from fextask.files.languages import load_language
from fextask.tasks.witch.play.course.plan import plan_block
from fextask.tasks.witch.play.course.steps import Lesson
from fextask.tasks.witch.play.course.teaching import topics_of
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.moves import Figure
from fextask.tasks.witch.play.screens.animations import ActedMove
from fextask.tasks.witch.play.screens.lessons import beats
from fextask.tasks.witch.play.screens.pictures import BoardPicture, SearchPicture
from tests.support.playing import Scripted, play, protocol

FACES = {
    "purple": ("rolled", 1, 2, 3, 4, 5, 6),
    "green": ("out", "rolled", "cw", "ccw"),
    "blue": ("out", "rolled", "face", "hat"),
    "orange": ("out", "rolled", "star", "moon"),
}
LINES = load_language("en").speech


def legal_blocks(figures):
    for faces, facing in product(product(*FACES.values()), ("either", "home")):
        try:
            yield Block(figures=figures, dice=dict(zip(FACES, faces, strict=True)), facing=facing, trials=8)
        except ValidationError:
            continue


def board_of(beat):
    picture = beat.picture.before if isinstance(beat.picture, ActedMove) else beat.picture
    return picture if isinstance(picture, BoardPicture) and picture.roll else None


def moving(board):
    return next(each for each in board.figures if board.roll.sign in (None, each.figure.sign))


def worked_out(board):
    """The cauldron, from docs/reference/rules.md."""
    start, roll = moving(board), board.roll
    ahead = 1 if (roll.arrow or start.facing) == "cw" else -1
    fex = start.figure == "fex"
    square = start.square + (-ahead if fex else ahead) * roll.pips
    behind = roll.look == ("face" if fex else "hat")
    return (square if (ahead == 1) != behind else square - 1) % 10


def features(start, roll):
    """What a child must have been shown in order to do this move."""
    turn = None if roll.arrow is None else roll.arrow is not start.facing
    named = {"walk": True, "turn": turn, "look": roll.look, "sign": roll.sign}
    return {(start.figure, name, value) for name, value in named.items() if value is not None}


@pytest.mark.parametrize("figures", [["witch"], ["fex"], ["witch", "fex"]], ids="+".join)
def test_every_example_could_be_dealt_and_every_kind_of_move_is_shown(figures):
    blocks = list(legal_blocks(figures))
    assert len(blocks) == 7 * 4 * 4 * (3 if len(figures) == 2 else 2) * 2
    for block in blocks:
        dealt = plan_block(block, 8, Random(0))
        lesson = beats(Lesson(topics_of(block), block))
        boards = [board for beat in lesson if (board := board_of(beat))]
        shown = set().union(*(features(moving(board), board.roll) for board in boards))
        assert shown == set().union(*(features(each.move.start, each.roll) for each in dealt)), block
        for board in boards:
            assert {each.figure for each in board.figures} <= set(figures)
            assert block.dice.purple in ("rolled", board.roll.pips)
            assert block.dice.green == "rolled" or board.roll.arrow in (None, block.dice.green)
            assert block.facing == "either" or moving(board).facing is moving(board).figure.home_facing
        assert (boards[-1].roll.dice, len(boards[-1].figures)) == (dealt[0].roll.dice, len(figures))
        assert boards[-1].hinted == worked_out(boards[-1])

        movers = {each.figure for each in dealt}
        assert {beat.picture.seeker for beat in lesson if isinstance(beat.picture, SearchPicture)} == movers
        words = " ".join(LINES[beat.line] for beat in lesson)
        assert ("witch" in words, "Fex" in words) == (Figure.WITCH in movers, Figure.FEX in movers)


def test_a_fex_only_session_never_shows_the_witch_on_the_board_or_the_wrong_card(db):
    player = Scripted()
    play(db, protocol({"figures": ["fex"], "response": "ingredient", "teach": "full", "trials": 1}), player)
    last = next(scene.picture for scene in player.seen if scene.line == "tiles")
    pieces = last.board[worked_out(last)].pieces
    assert (last.glowing, pieces.count(last.hinted_tile)) == (worked_out(last), 2)
    arts = {getattr(item, "art", "") for scene in player.seen for item in scene.items(0)}
    assert "fex_token" in arts and not [art for art in arts if art.startswith("witch")]


def test_a_later_block_teaches_the_face_that_an_earlier_one_left_out(db):
    player = Scripted()
    blocks = [{"dice": {"blue": blue}, "teach": "full", "trials": 1} for blue in ("face", "rolled", "hat", "out")]
    play(db, protocol(*blocks), player)
    taught = [line for line in player.lines if line in ("witch_face", "witch_hat", "witch_front")]
    assert taught == ["witch_face", "witch_face", "witch_hat", "witch_front"]
