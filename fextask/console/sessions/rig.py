"""The rig check, and the choice of screen."""

import json
import subprocess

from flask import Blueprint, flash, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField

from fextask.console.jobs import command, command_environment
from fextask.console.state import console, require_own_database
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.stages.window.checks import QUESTION
from fextask.store.database import Database
from fextask.store.laptop import SCREEN, set_laptop_value

pages = Blueprint("rig", __name__)
RIG_LIMIT_S = 180


class ScreenForm(forms.Form):
    screen = SelectField(
        "Show the games on",
        choices={"0": "Screen 0, the main screen", "1": "Screen 1", "2": "Screen 2", "3": "Screen 3"},
        coerce=int,
        description="With a second screen for the child, choose screen 1. Run the check to see where the window opens.",
    )


@pages.route("/rig", methods=["GET", "POST"])
def index() -> str:
    checks, answer = None, None
    if forms.posted():
        *checks, answer = _run_check()
    form = ScreenForm("screen", screen=console().screen)
    return render_template("sessions/rig.html", checks=checks, question=QUESTION, answer=answer, form=form)


@pages.post("/rig/screen")
def screen() -> ResponseReturnValue:
    require_own_database()
    form = ScreenForm("screen")
    if not form.accepted():
        raise FextaskError("Choose one of the screens in the list.")
    with Database(console().database, write=True) as own:
        set_laptop_value(own, SCREEN, str(form.screen.data))
    flash(f"The games will be shown on screen {form.screen.data}.")
    return redirect(url_for("rig.index"))


def _run_check() -> list[dict[str, str]]:
    """The last is the overall answer."""
    arguments = command(console().database, ["rig", "--json", f"--screen={console().screen}"])
    try:
        done = subprocess.run(arguments, capture_output=True, timeout=RIG_LIMIT_S, env=command_environment())
        return list(json.loads(done.stdout.splitlines()[-1]))
    except (subprocess.TimeoutExpired, ValueError, IndexError) as error:
        raise FextaskError("The check's window did not finish. Update the graphics driver and try again.") from error
