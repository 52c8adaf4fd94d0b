"""The screens on which the child chooses a companion, an activity or a thing to build."""

from collections.abc import Sequence
from dataclasses import replace

from fextask.play import screens
from fextask.play.director import Director
from fextask.play.scene import MIDDLE, Item, Panel, Scene, Sprite, Still, Target
from fextask.tasks.witch.play.course.course import WitchCourse
from fextask.tasks.witch.play.course.steps import Pick
from fextask.tasks.witch.play.screens.activity_pictures import activity_on_card
from fextask.tasks.witch.play.world.catalogue import BY_NAME, PRICE
from fextask.tasks.witch.play.world.creatures import creature
from fextask.tasks.witch.play.world.pictures import card, card_targets, crate, thing_on_card

_CONFIRM = replace(screens.GO, x=MIDDLE)
_CARDS_Y = 300


def picked(director: Director, course: WitchCourse, pick: Pick) -> str:
    if pick.kind == "companion":
        return _companion(director, pick)
    return _activity(director, course, pick) if pick.kind == "activity" else _thing(director, pick)


def _invite(director: Director, picture: Still, cards: Sequence[Target], line: str) -> None:
    """The cards are pale while the line plays, since they do nothing until it ends."""
    items = [
        replace(item, opacity=item.opacity * 0.5)
        if isinstance(item, Sprite | Panel) and any(each.holds(item.x, item.y) for each in cards)
        else item
        for item in picture.items
    ]
    director.say("invite", Still(tuple(items)), line)


def _companion(director: Director, pick: Pick) -> str:
    """It stays for good, so the child can change their mind until they press the green button."""
    cards = card_targets(pick.options, _CARDS_Y + 40)

    def picture(chosen: str | None) -> Still:
        items: list[Item] = []
        for each in cards:
            items += [card(each, each.name == chosen), *creature(each.name, each.x, each.y, 190)]
        return screens.with_buttons(Still(tuple(items)), _CONFIRM, ready=chosen is not None)

    _invite(director, picture(None), cards, "pick_companion")
    chosen = director.choose(Scene("pick_companion", picture(None), targets=cards))
    while True:
        answer = director.choose(Scene("pick_companion", picture(chosen), targets=(*cards, _CONFIRM)))
        if answer == _CONFIRM.name:
            return chosen
        chosen = answer


def _activity(director: Director, course: WitchCourse, pick: Pick) -> str:
    """Each keeps its place, and gets a tick once it is played."""
    cards = card_targets([str(block.activity) for block in course.protocol.blocks], _CARDS_Y)
    items: list[Item] = []
    for each in cards:
        is_left = each.name in pick.options
        items += [replace(card(each), opacity=1 if is_left else 0.4)]
        items += activity_on_card(each.name, each, 1 if is_left else 0.3)
        items += [] if is_left else [Sprite("tick", each.x + 76, each.y - 76, 56)]
    resting = len(pick.options) < len(cards)
    items.append(Sprite("witch_rest" if resting else "witch", MIDDLE - 110 * bool(course.home), 585, 250))
    if course.home and course.home.world.companion:
        items += creature(course.home.world.companion, MIDDLE + 130, 620, 170)
    picture = Still(tuple(items))
    _invite(director, picture, cards, "pick_next" if resting else "pick_game")
    targets = tuple(each for each in cards if each.name in pick.options)
    return director.choose(Scene("pick_activity", picture, targets=targets))


def _thing(director: Director, pick: Pick) -> str:
    cards = card_targets(pick.options, _CARDS_Y)
    items = [item for each in cards for item in (card(each), *thing_on_card(BY_NAME[each.name], each))]
    picture = Still((*items, *crate(PRICE)))
    _invite(director, picture, cards, "pick_thing")
    return director.choose(Scene("pick_thing", picture, targets=cards))
