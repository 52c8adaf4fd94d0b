"""Outcomes measured outside fextask: the form that adds a value, and the page that renames an outcome."""

from datetime import date
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField, StringField

from fextask.children import outcomes
from fextask.children.outcome_queries import directions
from fextask.children.outcome_table import outcome_frame
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.store.people.children import Child
from fextask.store.played.selection import Selection
from fextask.wording import counted

pages = Blueprint("outcomes", __name__)
BETTER = {"higher": "Higher is better", "lower": "Lower is better"}


class OutcomeForm(forms.Form):
    outcome = StringField(
        "What was measured", [forms.checked_by(outcomes.clean_name)], description="Such as a teacher's rating."
    )
    value = forms.NumberField("Value")
    on = forms.DayField("Date", default=date.today)
    better = SelectField("Which way is better", choices={"": "As before, or not known"} | BETTER, default="")


class ChangeOutcomeForm(forms.Form):
    name = StringField("Name", [forms.checked_by(outcomes.clean_name)])
    better = SelectField("Which way is better", choices={"": "Not known"} | BETTER)


def add_value(child: Child, typed: dict[str, Any]) -> str:
    """Returns what to tell the user."""
    tally = outcomes.add_outcome(database(), child, typed["outcome"], typed["value"], typed["on"])
    if typed["better"]:
        outcomes.set_direction(database(), outcomes.clean_name(typed["outcome"]), typed["better"])
    if tally.changed:
        return "The value is saved, in place of the one that was there for that day."
    return "The value is saved." if tally.added else "That value was already there."


@pages.route("/children/<uuid>/outcomes/<int:number>", methods=["GET", "POST"])
def change(uuid: str, number: int) -> ResponseReturnValue:
    """The address has the outcome's place in the child's list, since a name would stay in the browser's history."""
    db, child = database(), child_or_404(uuid)
    names = sorted(set(outcome_frame(db, Selection([uuid]))["outcome"]))
    if number >= len(names) or request.form.get("was", names[number]) != names[number]:
        raise FextaskError("The outcomes were changed after that page was opened. Open them again.")
    name = names[number]
    form = ChangeOutcomeForm(name=name, better=directions(db).get(name.casefold(), ""))
    if form.accepted():
        with form.refusals():
            renamed = outcomes.change_outcome(db, name, form.data["name"], form.data["better"] or None)
            flash(f"Saved, and {counted(renamed, 'value')} renamed." if renamed else "Saved.")
            return redirect(url_for("notes.index", uuid=uuid))
    return render_template("children/outcome.html", child=child, form=form, name=name)
