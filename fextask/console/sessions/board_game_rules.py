"""The rules that can be chosen for each board game. Each form turns its fields into options of `fextask play`."""

from typing import ClassVar

from wtforms import BooleanField, SelectField

from fextask.console.sessions.witch_protocol_form import FIGURES
from fextask.console.web import forms


class RulesForm(forms.Form):
    """Every game's rules are on one page, so no two games may use the same name for a field."""

    fewest_people: ClassVar[int] = 1
    about_people: ClassVar[str] = ""  # a hint beside the number of people

    def options(self) -> list[str]:
        raise NotImplementedError


class WitchRulesForm(RulesForm):
    fewest_people = 2

    way = SelectField("Way to play", choices={"turns": "Take turns", "quick": "Quick: all race at once"})
    figures = SelectField("Figures", choices=FIGURES)
    green = BooleanField("Green die", description="The arrow gives the direction.")
    blue = BooleanField("Blue die", description="Face or hat: in front or behind.")
    beat_that = BooleanField("Beat that", description="The figures are placed after the dice are covered.")

    def options(self) -> list[str]:
        dice = ["purple"] + [die for die in ("green", "blue") if self[die].data]
        options = [f"--way={self.way.data}", f"--figures={self.figures.data}", f"--dice={','.join(dice)}"]
        if self.beat_that.data:
            options.append("--beat-that")
        return options


class SoupRulesForm(RulesForm):
    about_people = "In Witches' Soup, computer witches fill the table to four."

    swap_rule = BooleanField("Swap rule", description="A player may swap instead of rolling.")

    def options(self) -> list[str]:
        return ["--swap-rule"] if self.swap_rule.data else []


RULES_FORMS: dict[str, type[RulesForm]] = {"witch": WitchRulesForm, "soup": SoupRulesForm}  # by the key in GAMES
