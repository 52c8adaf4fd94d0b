"""The tutorial and its checks: one worked example, the same for every child."""

from dataclasses import replace

from fextask.play.scene import MIDDLE, Item, Picture, Scene, Sprite, Still
from fextask.play.screens import pointing_hand
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.turns import Awaiting, Colour
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens import pictures, scenes
from fextask.tasks.soup.play.screens.pictures import (
    BELIEVE,
    CALL,
    HAND_Y,
    POT_Y,
    ROLL,
    SPOON_Y,
    SWAP,
    Cast,
    Flight,
    TablePicture,
    Throw,
    pot_x,
)

OWN, ROLLED = Colour.GREEN, Colour.BLUE  # `protocol.steps.CHECKS` holds the answers for these
REMINDED_OF = ("soup_good", "soup_trick")  # with the lines on calling


def _example(cast: Cast, seat: int = 1) -> TablePicture:
    sizes = (6,) * len(cast.seats)
    view = View(seat, OWN, (2, 1, 2, 1), sizes, (0,) * 4, (), Awaiting.START, seat, None, False, 60)
    return TablePicture(view, replace(cast, for_partner=False))


def company(cast: Cast, witches_only: bool = False) -> Still:
    seats = [seat for seat in cast.seats if seat > cast.players or not witches_only]
    places = [MIDDLE + (n - (len(seats) - 1) / 2) * (240 if len(seats) == 4 else 290) for n in range(len(seats))]
    return Still(tuple(item for seat, x in zip(seats, places, strict=True) for item in cast.face(seat, x, 340, 220)))


def beats(part: str, cast: Cast, sitting: Sitting) -> list[tuple[str, Picture]]:
    table = _example(cast)
    mine = replace(table, rolled=ROLLED, lit=1)
    theirs = replace(mine, lit=2, spoon=True)
    on_spoon, in_pot = (pot_x(ROLLED), SPOON_Y - 28), (pot_x(ROLLED), POT_Y - 30)
    me, other = cast.place(1), cast.place(2)

    def pointing(picture: TablePicture, x: float, y: float, *marks: Item) -> TablePicture:
        return replace(picture, marks=(*marks, pointing_hand(x, y)))

    soups: list[Item] = []
    for n, (mushroom, mark) in enumerate(((OWN, "tick"), (Colour.RED, "stink"))):
        x = MIDDLE + (n - 0.5) * 400
        soups += [
            Sprite(f"pot_{OWN}", x, 480, 280),
            Sprite(f"mushroom_{mushroom}", x, 250, 150),
            Sprite(mark, x + 120, 270, 100),
        ]
    judging = pictures.buttons(CALL, BELIEVE)
    calls: list[tuple[str, Picture]] = [
        ("soup_call", pointing(theirs, CALL.x, CALL.y + 30, *judging)),
        ("soup_believe", pointing(theirs, BELIEVE.x, BELIEVE.y + 30, *judging)),
    ]
    if sitting.calls == "open":
        calls = [
            ("soup_open", pointing(theirs, me[0] + 70, me[1] + 50, Sprite("button_call", me[0] + 70, me[1] + 40, 72)))
        ]
    unspooned = replace(theirs, spoon=False, lit=None)
    parts: dict[str, list[tuple[str, Picture]]] = {
        "own": [("soup_secret", scenes.secret(table.view, table.cast)), ("soup_good", Still(tuple(soups)))],
        "throw": [
            ("soup_roll", pointing(mine, pot_x(ROLLED) - 82, SPOON_Y)),
            ("soup_hide", Throw(mine, None, 2500)),
            ("soup_trick", pointing(replace(mine, asking="hand"), pot_x(Colour.RED), HAND_Y - 20)),
        ],
        "call": [
            *calls,
            ("soup_caught", Flight(unspooned, (("red", on_spoon, other), ("yellow", me, other)), 4000, 2200)),
            ("soup_mistaken", Flight(unspooned, ((ROLLED, on_spoon, in_pot), ("hidden", other, me)), 3000, 1400)),
        ],
        "rest": [],
    }
    if sitting.swap_rule:
        parts["rest"].append(("soup_swap", pointing(table, SWAP.x, SWAP.y + 30, *pictures.buttons(ROLL, SWAP))))
    ending = "soup_end_or_ready" if sitting.balanced_judgements else "soup_end"
    parts["rest"].append((ending, Still((Sprite(f"pot_{OWN}", MIDDLE, 470, 320), Sprite("crown", MIDDLE, 230, 170)))))
    if part == "reminder":
        return [(line, picture) for line, picture in parts["own"] + parts["throw"] if line in REMINDED_OF] + calls
    return parts[part]


def check(question: str, cast: Cast, seat: int) -> Scene:
    table = _example(cast, seat)
    name = f"check_{question}"
    if question == "own":
        return Scene(name, replace(table, asking="pots"), targets=pictures.pot_targets())
    if question == "call":
        thrower = 1 if seat == 2 else 2
        picture = replace(table, rolled=ROLLED, lit=thrower, spoon=True, marks=pictures.buttons(CALL, BELIEVE))
        return Scene(name, picture, targets=(CALL, BELIEVE))
    return Scene(
        name, replace(table, rolled=ROLLED, lit=seat, asking="hand"), targets=pictures.hand_targets(table.view)
    )
