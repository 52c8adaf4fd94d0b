"""The demonstration of each rule: a few spoken lines, each with a worked example. They are the same for every child."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random

from fextask.session import screens
from fextask.session.scene import Picture
from fextask.tasks.witch.game.board import Cauldron, deal_board
from fextask.tasks.witch.game.rules import Direction, Figure, Look, Placement, Roll, Search, Sign, move, mover
from fextask.tasks.witch.screens.animations import ActedMove
from fextask.tasks.witch.screens.pictures import BoardPicture, SearchPicture

STEP_MS, LEAD_MS = 550, 1500
CW, CCW = Direction.CW, Direction.CCW
# The spoken examples name these two: no frog, and two fish.
_EXAMPLE = Cauldron((0, 4, 7, 2, 5, 9, 1, 8, 4, 6))


@dataclass(frozen=True)
class Beat:
    line: str
    picture: Picture
    in_reminder: bool = True


def beats(topics: Collection[str], reminder: bool) -> list[Beat]:
    return [beat for topic in topics for beat in _topic(topic, topics) if beat.in_reminder or not reminder]


def _acted(roll: Roll, die: str, *figures: Placement) -> ActedMove:
    before = BoardPicture(figures=figures, roll=roll, marked_die=die if roll.dice > 1 else None)
    return ActedMove(before, move(mover(figures, roll), roll), STEP_MS, LEAD_MS)


def _topic(topic: str, lesson: Collection[str]) -> list[Beat]:
    name, _, die = topic.partition("_")
    if name in tuple(Figure):
        return _figure_topic(Figure(name), die, lesson)
    witch, fex = Placement(Figure.WITCH, 9, CW), Placement(Figure.FEX, 5, CCW)
    if topic in tuple(Search):
        search = Search(topic)
        seeker = Figure.WITCH if search is Search.MISSING else Figure.FEX
        shown = SearchPicture(_EXAMPLE, seeker, solved=search, hinted=_EXAMPLE.find(search))
        return [Beat(topic, SearchPicture(_EXAMPLE, seeker)), Beat(f"{topic}_example", shown, in_reminder=False)]
    if topic == "orange":
        return [Beat(sign.value, _acted(Roll(1, sign=sign), "orange", witch, fex)) for sign in Sign]
    board = deal_board(Random(0))
    pictures = {
        "tap": BoardPicture(glowing=1, hinted=1),
        "cover": BoardPicture(cover=True),
        "cauldron": BoardPicture(figures=(witch,), roll=Roll(2), hinted=1),
        "tiles": BoardPicture(
            board, (witch,), Roll(2), tiles=True, glowing=1, hinted_tile=board[1].find(Search.MISSING)
        ),
    }
    return [Beat(topic, pictures[topic], in_reminder=topic != "cover")]


def _figure_topic(figure: Figure, die: str, lesson: Collection[str]) -> list[Beat]:
    home = Placement(figure, 9, figure.home_facing)
    if die == "green":
        turning = _acted(Roll(2, home.facing.opposite), "green", replace(home, square=1))
        return [
            Beat(f"{figure}_green", _acted(Roll(2, home.facing), "green", home), in_reminder=False),
            Beat(f"{figure}_turn", turning),
        ]
    if die == "blue":
        return [Beat(f"{figure}_{look}", _acted(Roll(1, look=look), "blue", home)) for look in Look]
    walk = _acted(Roll(3), "purple", home)
    arrived = BoardPicture(figures=(walk.move.end,), glowing=walk.move.cauldron)
    found = [] if f"{figure}_blue" in lesson else [Beat(f"{figure}_front", arrived)]
    return [
        Beat(f"{figure}_hello", screens.portrait(figure.value), in_reminder=False),
        Beat(figure.value, walk),
        *found,
    ]
