"""The scenes for each event and question of a game."""

from collections.abc import Callable
from dataclasses import replace

from fextask.play.scene import MIDDLE, Item, Picture, Scene, Sprite, Still, Target
from fextask.tasks.soup.play.course.steps import Ask, Show
from fextask.tasks.soup.play.protocol.model import Sitting
from fextask.tasks.soup.play.rules.view import View
from fextask.tasks.soup.play.screens import pictures, questions
from fextask.tasks.soup.play.screens.pictures import (
    BELIEVE,
    CALL,
    CARD,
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
from fextask.tasks.soup.play.screens.questions import QuestionPicture

Speak = Callable[[str, Picture, str], Scene]
ROLL_MS, DROP_MS, REVEAL_MS, GIFT_MS = 600, 700, 1900, 1000
PROMPTS = {
    "throw": "soup_pick",
    "judge": "soup_judge",
    "give": "soup_give",
    "offer": "soup_give",
    "partner": "soup_partner",
    "guess": "soup_guess",
    "salt": "soup_salt",
    "trust": "soup_trust",
    "sure": "soup_sure",
    "belief": "soup_belief",
    "prediction": "soup_prediction",
}


def secret(view: View, cast: Cast) -> TablePicture:
    assert view.colour
    marks = (
        Sprite("glow", *CARD, 200),
        Sprite(f"card_{view.colour}", *CARD, 124, zoom=1.12),
        Sprite("ring", pot_x(view.colour), POT_Y, 184),
    )
    return TablePicture(view, cast, marks=marks)


def event_scenes(show: Show, cast: Cast, sitting: Sitting, speak: Speak) -> list[Scene]:
    view = show.view
    if show.event == "secret":
        return [speak("secret", secret(view, cast), "soup_partners_card" if cast.for_partner else "soup_secret")]
    if show.event == "over":
        return [speak("over", TablePicture(view, cast, lit=view.finisher), "soup_over")]
    turn = view.turns[-1]
    table = TablePicture(view, cast, turn.rolled, lit=turn.seat)
    if show.event == "roll":
        return [Scene("roll", table, ROLL_MS)]
    if show.event == "throw":
        telling = replace(table, pose=cast.tells[turn.seat - cast.players - 1]) if show.tell else None
        return [Scene("throw", Throw(table, telling, sitting.throw_ms), sitting.throw_ms)]
    if show.event == "gift":
        assert turn.giver and turn.receiver
        giver, receiver = cast.place(turn.giver), cast.place(turn.receiver)
        legs = [(turn.gift or "hidden", giver, receiver)]
        if turn.partner:
            legs.append((turn.mushroom or "hidden", receiver, giver))
        return [Scene("gift", Flight(replace(table, rolled=None, lit=turn.giver), tuple(legs), GIFT_MS), GIFT_MS)]
    assert turn.rolled
    on_spoon, in_pot = (pot_x(turn.rolled), SPOON_Y - 28), (pot_x(turn.rolled), POT_Y - 30)
    if show.event == "drop":
        return [Scene("drop", Flight(table, (("hidden", on_spoon, in_pot),), DROP_MS, splash=True), DROP_MS)]
    assert turn.caller and turn.mushroom
    x, y = cast.place(turn.caller)
    calling = replace(table, lit=turn.caller, pose="call", marks=(Sprite("button_call", x + 78, y + 30, 64),))
    leg = (turn.mushroom.value, on_spoon, in_pot if turn.dropped else cast.place(turn.seat))
    reveal = Flight(calling, (leg,), REVEAL_MS, REVEAL_MS - DROP_MS, splash=turn.dropped)
    return [
        speak("call", replace(calling, view=_before_the_call(view), spoon=True), "hotchpotch"),
        speak("reveal", reveal, "soup_was_true" if turn.dropped else "soup_was_trick"),
    ]


def _before_the_call(view: View) -> View:
    """The piles as they stood with the mushroom still on the spoon, so that they do not give the answer away."""
    turn = view.turns[-1]
    assert turn.rolled and turn.mushroom

    def less(counts: tuple[int, ...], slot: int) -> tuple[int, ...]:
        return tuple(count - (n == slot) for n, count in enumerate(counts))

    if turn.dropped:
        return replace(view, pot_sizes=less(view.pot_sizes, turn.rolled.slot))
    hand = less(view.hand, turn.mushroom.slot) if view.seat == turn.seat else view.hand
    return replace(view, hand=hand, hand_sizes=less(view.hand_sizes, turn.seat - 1))


def question(ask: Ask, cast: Cast, sitting: Sitting) -> Scene:
    view, kind = ask.view, ask.kind
    if kind in questions.KINDS and ask.about:
        picture = QuestionPicture(kind, cast, view, ask.about)
        return Scene(f"ask_{kind}", picture, targets=picture.targets())
    table = TablePicture(view, cast, lit=ask.about or ask.seats[0])
    if kind in ("throw", "judge", "open"):
        table = replace(table, rolled=view.turns[-1].rolled, spoon=kind != "throw")
    if kind in ("throw", "give", "offer"):
        return Scene(f"ask_{kind}", replace(table, asking="hand"), targets=pictures.hand_targets(view))
    if kind in ("guess", "salt"):
        x, y = cast.place(ask.about) if ask.about else (MIDDLE, 0)
        mark = Sprite("card_hidden", x + 92, y + 30, 84) if ask.about else Sprite("salt", MIDDLE, 330, 84)
        return Scene(f"ask_{kind}", replace(table, asking="pots", marks=(mark,)), targets=pictures.pot_targets())
    if kind in ("judge", "start"):
        pair = (CALL, BELIEVE) if kind == "judge" else (ROLL, SWAP)
        return Scene(f"ask_{kind}", replace(table, marks=pictures.buttons(*pair)), targets=pair)
    if kind == "open":
        targets = tuple(cast.target(seat, "call") for seat in ask.seats)
    else:
        targets = tuple(cast.target(seat, str(seat)) for seat in cast.seats if seat != view.seat)
    art = "button_call" if kind == "open" else "button_swap"
    marks: tuple[Item, ...] = tuple(Sprite(art, target.x + 70, target.y + 40, 72) for target in targets)
    return Scene(
        f"ask_{kind}", replace(table, marks=marks), sitting.call_window_ms if kind == "open" else None, targets
    )


def not_yet(question: Scene) -> Picture:
    """A question while it is being spoken: nothing looks ready to press, since nothing is."""
    table = question.picture
    if isinstance(table, QuestionPicture):
        return replace(table, ready=False)
    assert isinstance(table, TablePicture)
    marks = [
        replace(mark, opacity=0.45) if isinstance(mark, Sprite) and "button" in mark.art else mark
        for mark in table.marks
    ]
    return replace(table, asking=None, marks=tuple(marks))


def curtain(seat: int) -> Scene:
    items = (
        Sprite("curtain", MIDDLE, 418, 1024),
        Sprite("glow", MIDDLE, 400, 400),
        Sprite(f"player_{seat}", MIDDLE, 400, 240),
    )
    return Scene("curtain", Still(items), targets=(Target("open", MIDDLE, 400, 280, ("enter", "space")),))
