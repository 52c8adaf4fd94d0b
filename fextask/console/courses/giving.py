"""The pages that give a course: a child's own tab, which also moves them in it, and one for several children."""

from collections.abc import Sequence
from datetime import date

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from wtforms import SelectField

from fextask.children.courses.files import USUAL_COURSE, usable_courses
from fextask.children.courses.terms import go_to_visit, stop_course, walk_of, walks
from fextask.children.courses.walking import Walk
from fextask.console.classes.chosen import chosen_children, their_caseload
from fextask.console.state import child_or_404, database
from fextask.console.web import forms
from fextask.sessions.courses import give_to_all, in_turn, place_in_words
from fextask.store.people.children import Child
from fextask.studies.placing import running_study
from fextask.wording import counted

pages = Blueprint("course", __name__)
pages.add_app_template_filter(in_turn)
pages.add_app_template_filter(place_in_words)


class GiveForm(forms.Form):
    course = SelectField("Course")
    starts = forms.DayField("Next visit due from", default=date.today)


class MoveForm(forms.Form):
    visit = SelectField("Visit")


def course_choices() -> dict[str, str]:
    return {name: f"{name}: {each.course.title}".removesuffix(": ") for name, each in usable_courses().items()}


def _give_form(usual: str) -> GiveForm:
    choices = course_choices()
    form = GiveForm("give", course=usual if usual in choices else USUAL_COURSE)
    form.course.choices = choices
    return form


def _give(form: GiveForm, children: Sequence[Child]) -> bool:
    """Returns whether it worked."""
    with form.refusals(beside="course"), form.refusals():
        given = give_to_all(database(), children, form.course.data, date.today(), form.starts.data)
        flash(_account(form.course.data, given))
    return not form.errors


def _account(course: str, given: Sequence[Walk]) -> str:
    if len(given) == 1:
        return f'The course is now "{course}": {place_in_words(given[0]).lower()}.'
    said = f'{counted(len(given), "child", "children")} now have the course "{course}".'
    if ahead := sum(each.position > 0 for each in given):
        said += f" For {ahead} of them it begins after visit 1, because of what they have played already."
    return said


@pages.route("/children/<uuid>/course", methods=["GET", "POST"])
def index(uuid: str) -> ResponseReturnValue:
    db, child, today = database(), child_or_404(uuid), date.today()
    walk = walk_of(db, child, today)
    give = _give_form(walk.term.course.name if walk else USUAL_COURSE)
    move = MoveForm("move", visit=walk.current.visit.name if walk and walk.current else None)
    move.visit.choices = {each.visit.name: f"{each.number}: {each.visit.name}" for each in walk.visits} if walk else {}
    if give.accepted() and _give(give, [child]):
        return redirect(request.path)
    if move.accepted():
        flash(f"The course is now at {place_in_words(go_to_visit(db, child, move.visit.data, today)).lower()}.")
        return redirect(request.path)
    if forms.posted("stop"):
        stop_course(db, child)
        flash("The course is stopped. Its sessions are kept.")
        return redirect(request.path)
    study = running_study(db, child, today)
    return render_template("courses/childs_course.html", child=child, walk=walk, study=study, give=give, move=move)


@pages.route("/class/course", methods=["GET", "POST"])
def for_several() -> ResponseReturnValue:
    db, children, today = database(), chosen_children(), date.today()
    in_a_study = [child for child in children if running_study(db, child, today)]
    free = [child for child in children if child not in in_a_study]
    give = _give_form(USUAL_COURSE)
    if free and give.accepted() and _give(give, free):
        return redirect(their_caseload(children))
    now = walks(db, [child.uuid for child in children], today)
    return render_template("courses/class_course.html", children=children, in_a_study=in_a_study, walks=now, give=give)
