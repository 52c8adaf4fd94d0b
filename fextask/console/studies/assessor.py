"""Begin and end assessor's mode."""

from flask import Blueprint, redirect, url_for
from flask.typing import ResponseReturnValue
from werkzeug.security import check_password_hash, generate_password_hash
from wtforms import PasswordField

from fextask.console.state import console, database, require_own_database
from fextask.console.studies.choosing import chosen_study, render_study_page
from fextask.console.web import forms
from fextask.store.laptop import ASSESSOR, laptop_value
from fextask.studies.blinding import set_assessor_mode

pages = Blueprint("assessor", __name__, url_prefix="/study")
SHORTEST_PASSPHRASE = 6


class AssessorForm(forms.Form):
    passphrase = PasswordField("Passphrase")
    again = PasswordField("The same again")


@pages.route("/assessor", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    """The mode is stored in the database, so that an assessor cannot end it by restarting the console."""
    db, form = database(), AssessorForm()
    stored, typed = laptop_value(db, ASSESSOR), form.passphrase.data or ""
    if forms.posted():
        require_own_database()
    if forms.posted("on") and stored is None:
        if len(typed) < SHORTEST_PASSPHRASE or typed == console().pin:
            form.refuse("passphrase", f"Use at least {SHORTEST_PASSPHRASE} characters, and not the console's PIN.")
        elif typed != form.again.data:
            form.refuse("again", "This is not the same. Type both again.")
        else:
            set_assessor_mode(db, True, generate_password_hash(typed))
    if forms.posted("off") and stored:
        if check_password_hash(stored, typed):
            set_assessor_mode(db, False)
        else:
            form.refuse("passphrase", "That is not the passphrase.")
    if form.sent and not form.errors:
        return redirect(url_for("due.index"))
    return render_study_page("studies/assessor.html", chosen_study(), form=form, has_passphrase=bool(stored))
