"""Start the board games, for several people at one screen."""

from flask import Blueprint, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import BooleanField, SelectField, StringField

from fextask.children.details import find_child
from fextask.console.children.accommodations import INPUTS
from fextask.console.sessions.board_game_rules import RULES_FORMS, RulesForm
from fextask.console.state import console, database, require_own_database
from fextask.console.voice.languages import language_choices
from fextask.console.web import forms
from fextask.errors import EntryError, FextaskError
from fextask.sessions.booking import book_resume, require_may_play
from fextask.store.people.children import Child
from fextask.tasks.games import GAMES
from fextask.wording import counted

pages = Blueprint("board_games", __name__)
_AS_SAVED = {"": "As saved for the child"}


class BoardGameForm(forms.Form):
    game = SelectField("Game", choices={name: GAMES[name].title for name in RULES_FORMS})
    players = SelectField(
        "People",
        choices=forms.choices(["1", "2", "3", "4"]),
        coerce=int,
        default=2,
        description=" ".join(rules.about_people for rules in RULES_FORMS.values() if rules.about_people),
    )
    children = StringField(
        "Children's IDs", default="", description="Optional, with commas. Everyone else plays as a guest."
    )
    language = SelectField("Language", default="")
    input = SelectField("The players answer by", choices=_AS_SAVED | INPUTS, default="")
    teach = BooleanField("Show the rules first", default=True)

    def options(self) -> list[str]:
        options = [f"--{name}={self[name].data}" for name in ("players", "language", "input") if self[name].data]
        options.append("--teach" if self.teach.data else "--no-teach")
        return options


@pages.route("/games", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = BoardGameForm()
    form.language.choices = _AS_SAVED | language_choices()
    rules = {name: rules_form() for name, rules_form in RULES_FORMS.items()}
    if form.accepted() and rules[form.game.data].accepted():
        require_own_database()
        with form.refusals():
            _start(form, rules[form.game.data], resume=forms.posted("resume"))
            return redirect(url_for("lock.unlock"))
    return render_template("sessions/board_games.html", form=form, rules=rules, games=GAMES)


def _start(form: BoardGameForm, rules: RulesForm, resume: bool) -> None:
    game, people = form.data["game"], form.data["players"]
    if people < rules.fewest_people:
        takes = f"{GAMES[game].title} takes {rules.fewest_people} to 4 here."
        raise EntryError(f"{takes} For one child, start it from the child's page.", "players")
    try:
        named = _named_children(form.data["children"], game, people)
        if resume:
            book_resume(database(), f"{game}-play", named)
    except FextaskError as error:
        raise EntryError(error.problem, "children") from error
    options = form.options() + rules.options() + [f"--child={child.code}" for child in named]
    if resume:
        options.append("--resume")
    console().start(["play", game, *options])


def _named_children(typed: str, game: str, people: int) -> list[Child]:
    named = [find_child(database(), code) for code in typed.replace(";", ",").split(",") if code.strip()]
    if len({child.uuid for child in named}) < len(named):
        raise FextaskError("A child is named twice. Name each player once.")
    if len(named) > people:
        raise FextaskError(
            f"That is {counted(len(named), 'child', 'children')}, at a table for {people}. Choose more people."
        )
    for child in named:
        require_may_play(database(), child, game)
    return named
