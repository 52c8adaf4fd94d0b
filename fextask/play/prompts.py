"""What any task asks the child between trials."""

from dataclasses import replace

from fextask.play import screens
from fextask.play.director import Director
from fextask.play.overlay import HAND
from fextask.play.scene import Scene, Sprite, Still, Target


def stays(director: Director, picture: Still, line: str, name: str = "stop_choice") -> bool:
    """Offer the house, to stop, and the green button. True if the child plays on."""
    director.overlay = replace(director.overlay, hand=None)
    director.drumming.forget()
    return _offer(director, name, picture, line, screens.HOME)


def offer_to_go_on(director: Director, picture: Still, line: str) -> bool:
    """Offer the replay button and the green one. False if the child asks to hear things again."""
    return _offer(director, "go_on", picture, line, screens.REPLAY)


def _offer(director: Director, name: str, picture: Still, line: str, other: Target) -> bool:
    buttons = (other, screens.GO)
    director.say("invite", screens.with_buttons(picture, *buttons, ready=False), line)
    return director.choose(Scene(name, screens.with_buttons(picture, *buttons), targets=buttons)) == screens.GO.name


def introduce_hand(director: Director, behind: Still) -> None:
    shown = (*behind.items, Sprite("glow", HAND.x, HAND.y, 190), screens.pointing_hand(HAND.x, HAND.y - 36))
    director.say("hand", Still(shown), "hand")
