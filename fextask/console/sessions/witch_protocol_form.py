"""The form that makes a Clumsy Witch protocol of one block."""

from collections.abc import Mapping
from typing import Any

from wtforms import BooleanField, IntegerField, SelectField, StringField
from wtforms.validators import NumberRange

from fextask.console.web import forms
from fextask.files.protocols import free_name
from fextask.wording import counted

FIGURES = {"witch": "The witch", "fex": "Fex", "both": "Both, with the orange die"}
RESPONSES = {
    "cauldron": "The cauldron",
    "two-step": "The cauldron, then the ingredient",
    "ingredient": "The ingredient, as on the table",
}
PURPOSES = {"training": "Training, with feedback", "assessment": "Assessment, with practice first", "play": "Play"}
_TIMES = ("dice_ms", "delay_ms", "move_deadline_ms")
_FEEDBACK = {"training": "explain", "assessment": "none", "play": "move"}


def _seconds(label: str, default: float, least: float, most: float) -> forms.NumberField:
    within = NumberRange(least, most, f"Give a number from {least:g} to {most:g}.")
    return forms.NumberField(label, [within], default=default)


class WitchProtocolForm(forms.Form):
    name = StringField(
        "Name",
        [forms.checked_by(free_name)],
        description="Letters, digits and hyphens, such as fex-hats. Not a child's name.",
    )
    purpose = SelectField("Purpose", choices=PURPOSES)
    figures = SelectField("Figures", choices=FIGURES)
    green = BooleanField("Green die", description="The arrow gives the direction.")
    blue = BooleanField("Blue die", description="Face or hat: in front or behind.")
    cover = BooleanField("Cover the dice", default=True)
    after = BooleanField("Place the figures after the dice", default=True)
    response = SelectField("The child taps", choices=RESPONSES)
    trials = IntegerField("Trials", [NumberRange(1, 200, "Give a whole number from 1 to 200.")], default=12)
    # Named for the protocol's keys, and typed in seconds.
    dice_ms = _seconds("Seconds of dice", 3, least=0.1, most=60)
    delay_ms = _seconds("Seconds of delay", 0.5, least=0, most=60)
    move_deadline_ms = _seconds("Seconds to answer", 30, least=1, most=600)

    def settings(self) -> dict[str, Any]:
        return _settings(self.data)


def _settings(typed: Mapping[str, Any]) -> dict[str, Any]:
    both = typed["figures"] == "both"
    in_play = {"purple": True, "green": typed["green"], "blue": typed["blue"], "orange": both}
    dice = [die for die, rolled in in_play.items() if rolled]
    block = {
        "figures": ["witch", "fex"] if both else [typed["figures"]],
        "dice": dict.fromkeys(dice, "rolled"),
        "trials": typed["trials"],
        "response": typed["response"],
        "feedback": _FEEDBACK[typed["purpose"]],
        "cover": typed["cover"],
        "figures_appear": "after" if typed["after"] else "before",
        "break_every": 16,
    }
    block |= {key: round(1000 * typed[key]) for key in _TIMES}
    if typed["purpose"] == "assessment":
        block["practice"] = {"on_fail": "continue"}
    who = "Both" if both else FIGURES[typed["figures"]]
    title = f"{who} with {', '.join(dice)}: {counted(typed['trials'], 'trial')}"
    return {"format": 1, "title": title, "purpose": typed["purpose"], "block": [block]}


def as_typed(written: Mapping[str, Any]) -> dict[str, Any] | None:
    """What the form would hold to make this file. None if it cannot, since saving would then lose something."""
    try:
        (block,) = written["block"]
        typed = {key: block[key] for key in ("trials", "response", "cover")}
        typed |= {key: block[key] / 1000 for key in _TIMES}
        typed |= {die: die in block["dice"] for die in ("green", "blue")}
        typed["purpose"], typed["after"] = written["purpose"], block["figures_appear"] == "after"
        typed["figures"] = "both" if len(block["figures"]) == 2 else block["figures"][0]
        # Earlier versions titled a protocol of one trial "1 trials".
        title = written["title"].replace(": 1 trials", ": 1 trial")
        return typed if _settings(typed) == {**written, "title": title} else None
    except (KeyError, ValueError):
        return None
