"""Start the board games, for several people at one screen."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, SelectField, StringField

from fextask.children.details import find_child
from fextask.console.children.child import INPUTS, LANGUAGES
from fextask.console.sessions.protocol_form import FIGURES
from fextask.console.state import console, database, require_own_database
from fextask.console.web import forms
from fextask.errors import EntryError, FextaskError
from fextask.files.languages import language_folders
from fextask.sessions.booking import book_resume, require_may_play
from fextask.store.people.children import Child

pages = Blueprint("games", __name__)
_AS_SAVED = {"": "As saved for the child"}


class TableForm(forms.Form):
    game = SelectField("Game", choices={"witch": "Clumsy Witch", "soup": "Witches' Soup"})
    players = SelectField(
        "People",
        choices=forms.choices("1234"),
        coerce=int,
        default=2,
        description="In Witches' Soup, computer witches fill the table to four.",
    )
    children = StringField(
        "Children's IDs", default="", description="Optional, with commas. Everyone else plays as a guest."
    )
    language = SelectField("Language", default="")
    input = SelectField("The players answer by", choices=_AS_SAVED | INPUTS, default="")
    teach = BooleanField("Show the rules first", default=True)
    way = SelectField("Way to play", choices={"turns": "Take turns", "quick": "Quick: all race at once"})
    figures = SelectField("Figures", choices=FIGURES)
    green = BooleanField("Green die", description="The arrow gives the direction.")
    blue = BooleanField("Blue die", description="Face or hat: in front or behind.")
    beat_that = BooleanField("Beat that", description="The figures are placed after the dice are covered.")
    swap_rule = BooleanField("Swap rule", description="A player may swap instead of rolling.")

    def options(self) -> list[str]:
        chosen = self.data
        options = [f"--{name}={chosen[name]}" for name in ("players", "language", "input") if chosen[name]]
        options.append("--teach" if chosen["teach"] else "--no-teach")
        if chosen["game"] == "soup":
            return options + ["--swap-rule"] * chosen["swap_rule"]
        dice = ",".join(["purple", *(die for die in ("green", "blue") if chosen[die])])
        options += [f"--way={chosen['way']}", f"--figures={chosen['figures']}", f"--dice={dice}"]
        return options + ["--beat-that"] * chosen["beat_that"]


@pages.route("/games", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = TableForm()
    form.language.choices = _AS_SAVED | {code: LANGUAGES.get(code, code) for code in language_folders()}
    if form.accepted():
        require_own_database()
        with form.refusals():
            _start(form, resume=forms.posted("resume"))
            return redirect(url_for("guard.unlock"))
    return render_template("sessions/games.html", form=form)


def _start(form: TableForm, resume: bool) -> None:
    game, people = form.data["game"], form.data["players"]
    if game == "witch" and people == 1:
        raise EntryError("Clumsy Witch takes 2 to 4 here. For one child, start it from the child's page.", "players")
    try:
        named = _named(form.data["children"], game, people)
        if resume:
            book_resume(database(), f"{game}-play", named)
    except FextaskError as error:
        raise EntryError(error.problem, "children") from error
    options = [*form.options(), *(f"--child={child.code}" for child in named)]
    console().start(["play", game, *options, *["--resume"] * resume])


def _named(typed: str, game: str, people: int) -> list[Child]:
    named = [find_child(database(), code) for code in typed.replace(";", ",").split(",") if code.strip()]
    if len({child.uuid for child in named}) < len(named):
        raise FextaskError("A child is named twice. Name each player once.")
    if len(named) > people:
        raise FextaskError(f"That is {len(named)} children, at a table for {people}. Choose more people.")
    for child in named:
        require_may_play(database(), child, game)
    return named
