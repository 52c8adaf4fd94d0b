"""The simulated example, for looking round before any real child is added."""

from flask import Blueprint, redirect, session, url_for
from flask.typing import ResponseReturnValue

from fextask.console.state import console
from fextask.console.web import forms
from fextask.sessions.simulated.example import fill_example
from fextask.store.database import Database

pages = Blueprint("example", __name__)


@pages.post("/example")
def enter_or_leave() -> ResponseReturnValue:
    """The example has a database of its own, which is thrown away when the console closes."""
    session["example"] = forms.posted("enter")
    if session["example"] and not console().example.exists():
        with Database(console().example, write=True) as db:
            fill_example(db)
    return redirect(url_for("caseload.index"))
