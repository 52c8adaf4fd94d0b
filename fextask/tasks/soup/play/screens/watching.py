"""The witches play with their mushrooms face up, and each one's record grows beneath her."""

from collections.abc import Sequence
from dataclasses import replace

from fextask.play.scene import Item, Scene, Sprite
from fextask.tasks.soup.play.course.steps import OpenThrow, Watching
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.turns import Awaiting
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens.pictures import SPOON_Y, Cast, TablePicture, Throw, pot_x, spoon
from fextask.tasks.soup.play.screens.scenes import ROLL_MS, Speak

_RECORD_Y, _RECORD_WIDTH = 266, 230


def watching_scenes(step: Watching, cast: Cast, sitting: Sitting, speak: Speak) -> list[Scene]:
    throw = step.throws[-1]
    onlooker = View(1, None, (0,) * 4, (0,) * len(cast.seats), (0,) * 4, (), Awaiting.CALL, None, None, False, 0)
    table = TablePicture(onlooker, cast, throw.rolled, lit=throw.seat, marks=_records(step.throws[:-1], cast))
    telling = replace(table, pose=cast.tells[throw.seat - cast.players - 1]) if throw.tell else None
    x = pot_x(throw.rolled)
    verdict = (*spoon((x, SPOON_Y), throw.mushroom), Sprite(_mark(throw), x + 76, SPOON_Y - 36, 60))
    shown = replace(table, marks=(*_records(step.throws, cast), *verdict))
    return [
        Scene("watch_roll", table, ROLL_MS),
        Scene("watch_throw", Throw(table, telling, sitting.throw_ms, throw.mushroom), sitting.throw_ms),
        speak("watch_verdict", shown, "soup_was_trick" if throw.is_bluff else "soup_was_true"),
    ]


def _mark(throw: OpenThrow) -> str:
    return "button_call" if throw.is_bluff else "tick"


def _records(throws: Sequence[OpenThrow], cast: Cast) -> tuple[Item, ...]:
    items: list[Item] = []
    for seat in cast.seats:
        hers = [each for each in throws if each.seat == seat]
        pitch = min(28, _RECORD_WIDTH / max(len(hers), 1))
        left = cast.place(seat)[0] - pitch * (len(hers) - 1) / 2
        items += [Sprite(_mark(each), left + n * pitch, _RECORD_Y, 26) for n, each in enumerate(hers)]
    return tuple(items)
