"""The demonstration of each rule: a few spoken lines, each with a worked example from the rule set being played.

An example may leave out the dice that it is not about. The last, of how to answer, has them all.
"""

from dataclasses import dataclass, replace
from random import Random

from fextask.play import screens
from fextask.play.scene import Cue, Picture
from fextask.tasks.witch.play.course.steps import Lesson
from fextask.tasks.witch.play.course.teaching import looks_in, turns_in
from fextask.tasks.witch.play.protocol.block import Block
from fextask.tasks.witch.play.rules.board import Cauldron, deal_board
from fextask.tasks.witch.play.rules.moves import RING, Direction, Figure, Placement, Roll, Search, move, mover
from fextask.tasks.witch.play.screens import layout
from fextask.tasks.witch.play.screens.activity_pictures import CheckPicture, PlacingPicture
from fextask.tasks.witch.play.screens.animations import ActedMove
from fextask.tasks.witch.play.screens.pictures import BoardPicture, SearchPicture, lit_squares

STEP_MS, LEAD_MS = 550, 1500
# The spoken examples name these two: no frog, and two fish.
_EXAMPLE = Cauldron((0, 4, 7, 2, 5, 9, 1, 8, 4, 6))


@dataclass(frozen=True)
class Beat:
    line: str
    picture: Picture
    in_reminder: bool = True

    @property
    def cues(self) -> tuple[Cue, ...]:
        return self.picture.cues if isinstance(self.picture, ActedMove) else ()


def beats(lesson: Lesson) -> list[Beat]:
    every = [beat for topic in lesson.topics for beat in _topic(topic, lesson.block)]
    return [beat for beat in every if beat.in_reminder or not lesson.reminder]


def _topic(topic: str, block: Block) -> list[Beat]:
    name, _, die = topic.partition("_")
    if name in tuple(Figure):
        return {"": _walk, "green": _green, "blue": _blue}[die](Figure(name), block)
    if topic in tuple(Search):
        return _search(Search(topic))
    if topic == "orange":
        figures = _on_board(block, _home(Figure.WITCH))
        rolls = {figure.sign: Roll(_pips(block, 1), sign=figure.sign) for figure in block.called}
        return [Beat(sign.value, _acted(roll, "orange", *figures)) for sign, roll in rolls.items()]
    if topic in ("stones", "cauldron", "tiles"):
        return [Beat(topic, _whole_trial(block, topic))]
    if topic in ("check", "place"):
        return _check(block) if topic == "check" else _place(block)
    pictures = {
        "tap": BoardPicture(glowing=1, hinted=1),
        "cover": BoardPicture(cover=True),
        "firefly": BoardPicture(cover=True, firefly=layout.FIREFLIES[0]),
    }
    return [Beat(topic, pictures[topic], in_reminder=topic != "cover")]


def _walk(figure: Figure, block: Block) -> list[Beat]:
    walk = _acted(Roll(_pips(block, 3)), "purple", _home(figure))
    arrived = BoardPicture(figures=(walk.move.end,), glowing=walk.move.cauldron)
    return [
        Beat(f"{figure}_hello", screens.portrait(figure.value), in_reminder=False),
        Beat(figure.value, walk),
        *([Beat(f"{figure}_front", arrived)] if block.dice.blue == "out" else []),
    ]


def _green(figure: Figure, block: Block) -> list[Beat]:
    turns, found = turns_in(block, figure), []
    for turn in turns:
        start, arrow = _facing_the_arrow(figure, block, turn)
        example = _acted(Roll(_pips(block, 2), arrow), "green", replace(start, square=1) if turn else start)
        found.append(Beat(f"{figure}_{'turn' if turn else 'green'}", example, in_reminder=turn == turns[-1]))
    return found


def _blue(figure: Figure, block: Block) -> list[Beat]:
    rolls = {look: Roll(_pips(block, 1), look=look) for look in looks_in(block)}
    return [Beat(f"{figure}_{look}", _acted(roll, "blue", _home(figure))) for look, roll in rolls.items()]


def _search(search: Search) -> list[Beat]:
    seeker = Figure.WITCH if search is Search.MISSING else Figure.FEX
    shown = SearchPicture(_EXAMPLE, seeker, solved=search, hinted=_EXAMPLE.find(search))
    return [Beat(search.value, SearchPicture(_EXAMPLE, seeker)), Beat(f"{search}_example", shown, in_reminder=False)]


def _whole_trial(block: Block, topic: str) -> BoardPicture:
    """The easiest that the block can deal, with a hand on its answer."""
    figure = block.called[0]
    start, arrow = _facing_the_arrow(figure, block, turns_in(block, figure)[0])
    roll = Roll(
        _pips(block, 2),
        None if block.dice.green == "out" else arrow,
        next(iter(looks_in(block)), None),
        None if block.dice.orange == "out" else figure.sign,
    )
    picture = BoardPicture(figures=_on_board(block, start), roll=roll, lit=lit_squares(block, start))
    made = move(start, roll)
    if topic == "stones":
        return replace(picture, marked_die="purple")
    if topic == "cauldron":
        return replace(picture, hinted=made.cauldron)
    board = deal_board(Random(0))
    answer = board[made.cauldron].find(made.search)
    return replace(picture, board=board, tiles=True, glowing=made.cauldron, hinted_tile=answer)


def _check(block: Block) -> list[Beat]:
    """The same walk twice: first the flag is where it ends, and then on another cauldron."""
    example = replace(_whole_trial(block, "cauldron"), hinted=None)
    assert example.roll
    walk = _acted(example.roll, "", *example.figures)
    right, wrong = walk.move.cauldron, (walk.move.cauldron + 2) % RING
    arrived = BoardPicture(figures=(walk.move.end,), glowing=right)
    return [
        Beat("flag_ask", CheckPicture(replace(example, flag=right))),
        Beat("flag_walk", replace(walk, before=replace(walk.before, flag=right)), in_reminder=False),
        Beat("flag_right", CheckPicture(replace(arrived, flag=right), "right"), in_reminder=False),
        Beat("flag_wrong", CheckPicture(replace(arrived, flag=wrong), "wrong"), in_reminder=False),
    ]


def _place(block: Block) -> list[Beat]:
    example = _whole_trial(block, "cauldron")
    assert example.roll
    start = mover(example.figures, example.roll)
    walk = _acted(example.roll, "", start)
    board = BoardPicture(roll=example.roll, flag=walk.move.cauldron)
    asked = PlacingPicture(board, tuple(replace(start, square=(start.square + on) % RING) for on in (0, 4, 7)))
    return [
        Beat("place_ask", asked),
        Beat("place_walk", replace(walk, before=replace(walk.before, flag=board.flag)), in_reminder=False),
        Beat("place_tap", replace(asked, hinted=start.square), in_reminder=False),
        Beat("place_go", replace(asked, hinted=start.square, placed=start.square), in_reminder=False),
    ]


def _acted(roll: Roll, die: str, *figures: Placement) -> ActedMove:
    before = BoardPicture(figures=figures, roll=roll, marked_die=die if roll.dice > 1 else None)
    return ActedMove(before, move(mover(figures, roll), roll), STEP_MS, LEAD_MS)


def _home(figure: Figure) -> Placement:
    return Placement(figure, 9, figure.home_facing)


def _on_board(block: Block, start: Placement) -> tuple[Placement, ...]:
    other = replace(_home(start.figure.other), square=5)
    return (start, other) if len(block.figures) > 1 else (start,)


def _pips(block: Block, liked: int) -> int:
    return min(block.pip_choices, key=lambda pips: abs(pips - liked))


def _facing_the_arrow(figure: Figure, block: Block, turn: bool) -> tuple[Placement, Direction]:
    """A start and an arrow, with or against it. A fixed arrow decides how the figure faces."""
    start = _home(figure)
    if block.dice.green not in tuple(Direction):
        return start, start.facing.opposite if turn else start.facing
    arrow = Direction(block.dice.green)
    return replace(start, facing=arrow.opposite if turn else arrow), arrow
