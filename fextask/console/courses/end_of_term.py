"""The end of term: the evidence and the therapist's decision, for one child or for several."""

from collections.abc import Sequence
from datetime import date

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import RadioField, SelectField, SelectMultipleField, TextAreaField

from fextask.children.courses.decisions import Choice, remove_decision
from fextask.children.courses.walking import Walk
from fextask.children.goals import signed
from fextask.console.classes.chosen import chosen_children
from fextask.console.courses.giving import course_choices
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.document.numbers import outside_value
from fextask.files.tables.cells import typed_day
from fextask.reports.term_review import labels_in, reviews
from fextask.sessions.caseload import attention
from fextask.sessions.courses import decide, place_in_words
from fextask.sessions.levels import TRAINING, levels_in, reached_level
from fextask.store.people.children import Child
from fextask.store.played.listing import answered_sessions
from fextask.tasks.protocols import load_protocol
from fextask.wording import counted

pages = Blueprint("term", __name__)
pages.add_app_template_filter(signed)
pages.add_app_template_filter(outside_value)
pages.add_app_template_global(counted)


@pages.app_template_filter()
def on_scale(change: float) -> float:
    """Where a change lies in the small chart of an interval."""
    return round(100 + 32 * min(max(change, -3), 3), 1)


class DecisionForm(forms.Form):
    children = SelectMultipleField("Children", validate_choice=False)
    choice = RadioField(
        "Decision", choices={each.value: each.value.capitalize() for each in Choice}, validate_choice=False
    )
    course = SelectField("Course to change to", default="")
    reason = TextAreaField(
        "Why", description="Optional. It is in the report for the file, and in the record that a family can ask for."
    )


def _decision_form() -> DecisionForm:
    """No decision is chosen for her."""
    form = DecisionForm("decide")
    form.course.choices = {"": "None: something outside fextask"} | course_choices()
    return form


def _record(form: DecisionForm, children: Sequence[Child]) -> bool:
    """Returns whether it worked."""
    if not children:
        form.refuse("children", "Tick the children for whom you have decided this.")
    if form.choice.data not in list(Choice):
        form.refuse("choice", "Choose one of the three.")
    if form.errors:
        return False
    db, today = database(), date.today()
    with form.refusals(beside="reason"), form.refusals():
        decide(db, children, Choice(form.choice.data), form.reason.data or "", form.course.data or None, today)
        whose = "" if len(children) == 1 else f" for {len(children)} children"
        needs = list(attention(db, children, today).values())
        follows = f" {_what_follows(needs[0].walk)}" if len(needs) == 1 else ""
        flash(f"Your decision to {form.choice.data} is recorded{whose}.{follows}")
        if left := sum(each.ticket_outlasts_course for each in needs):
            flash(
                f"{counted(left, 'ticket')} will go on working on a tablet. Collect the results, "
                "and ask the tablet's adult to remove the child.",
                "warning",
            )
    return not form.errors


def _what_follows(walk: Walk | None) -> str:
    if walk is None or walk.due_on is None:
        return "No course is running, so no visit is due."
    return f"The course is {walk.term.label}, at {place_in_words(walk).lower()}."


@pages.route("/children/<uuid>/term", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child, form = database(), child_or_404(uuid), _decision_form()
    if form.accepted() and _record(form, [child]):
        return redirect(request.path)
    if forms.posted("remove"):
        remove_decision(db, child, typed_day(request.form["day"]))
        flash("The decision is removed. The course stays as it is now.")
        return redirect(request.path)
    training = load_protocol(TRAINING)
    sessions = answered_sessions(db, [uuid])[uuid]
    return render_template(
        "courses/end_of_term.html",
        child=child,
        form=form,
        review=reviews(db, [child])[uuid],
        needs=attention(db, [child], date.today())[uuid],
        days_seen=len({each.day for each in sessions if not each.unsupervised}),
        trained=[each for each in sessions if each.purpose == "training" and not each.excluded],
        level=reached_level(db, child, training),
        top_level=len(levels_in(training)),
    )


@pages.route("/class/term", methods=["GET", "POST"])
def for_several() -> ResponseReturnValue:
    db, children, form = database(), chosen_children(), _decision_form()
    if form.accepted() and _record(form, [child for child in children if child.uuid in (form.children.data or [])]):
        return redirect(request.full_path)
    found = reviews(db, children)
    return render_template(
        "courses/class_term.html",
        children=children,
        form=form,
        reviews=found,
        labels=labels_in(found.values()),
        attention=attention(db, children, date.today()),
    )
