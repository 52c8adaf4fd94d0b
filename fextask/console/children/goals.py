"""The pages on which a child's goals are set and rated."""

from datetime import date

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField, StringField

from fextask.children import goals
from fextask.console.state import child_or_404, console, database
from fextask.console.web import forms
from fextask.files.tables.cells import typed_day

pages = Blueprint("goals", __name__, url_prefix="/children/<uuid>/goals")
_FIELDS = dict(zip(goals.LEVELS, ("much_less", "less", "expected", "more", "much_more"), strict=True))


def _level(level: int, description: str = "") -> StringField:
    label = f"{goals.LEVELS[level].capitalize()} ({goals.signed(level)})"
    return StringField(label, [forms.checked_by(goals.clean_words)], description=description)


class GoalForm(forms.Form):
    title = StringField(
        "Goal", [forms.checked_by(goals.clean_words)], description="From daily life, such as getting dressed."
    )
    much_less = _level(-2)
    less = _level(-1, "Often where the child is now.")
    expected = _level(0, "Such as: dresses with one reminder, on four school days of five.")
    more = _level(1)
    much_more = _level(2)

    def levels(self) -> dict[int, str]:
        return {level: self[name].data for level, name in _FIELDS.items()}


class RatingForm(forms.Form):
    level = SelectField("What the child does now", coerce=int, default=-1)
    on = forms.DayField("Date", default=date.today)


@pages.route("", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    form = GoalForm()
    if form.accepted():
        with form.refusals():
            goals.save_goal(db, child, form.data["title"], form.levels())
            flash("The goal is saved. Rate it now, to record where the child starts.")
            return redirect(url_for("goals.goal", uuid=uuid, entry=goals.goals_of(db, uuid)[-1].key))
    return render_template("children/goals.html", child=child, form=form, goals=goals.goals_of(db, uuid))


@pages.route("/<entry>", methods=["GET", "POST"])
def goal(uuid: str, entry: str) -> ResponseReturnValue:
    db, child = database(), child_or_404(uuid)
    found = goals.find_goal(db, child, entry)
    wording = GoalForm("goal", title=found.title, **{name: found.levels[level] for level, name in _FIELDS.items()})
    rating = RatingForm("rate")
    rating.level.choices = [(level, found.at(level)) for level in goals.LEVELS]
    if forms.posted("remove"):
        goals.remove_goal(db, child, found)
        console().unsaved.forget_entry(entry)
        flash("The goal and its ratings are removed.")
        return redirect(url_for("goals.index", uuid=uuid))
    if rating.accepted():
        with rating.refusals(beside="on"):
            goals.rate_goal(db, child, found, rating.data["on"], rating.data["level"])
            flash(f"The rating for {rating.data['on']} is saved.")
            return redirect(request.path)
    if forms.posted("unrate"):
        goals.rate_goal(db, child, found, typed_day(request.form["day"]), None)
        flash("The rating is removed.")
        return redirect(request.path)
    if wording.accepted():
        with wording.refusals():
            goals.save_goal(db, child, wording.data["title"], wording.levels(), replacing=found)
            flash("The goal is saved, and keeps its ratings.")
            return redirect(request.path)
    return render_template("children/goal.html", child=child, goal=found, wording=wording, rating=rating)
