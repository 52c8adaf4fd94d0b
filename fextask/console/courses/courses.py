"""The list of courses, and the page that shows, copies, changes and deletes one."""

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import StringField

from fextask.children.courses import files
from fextask.console.courses.course_form import course_form
from fextask.console.state import require_own_database
from fextask.console.web import forms
from fextask.errors import FextaskError
from fextask.reports.course_outline import course_chapters
from fextask.reports.progress.formats import chapters_html

pages = Blueprint("courses", __name__, url_prefix="/courses")


class CopyForm(forms.Form):
    name = StringField("Name of your copy", description="Such as spring-term. Do not use a child's name.")


@pages.get("/")
def index() -> str:
    return render_template("courses/courses.html", names=files.named_courses(), usable=files.usable_courses())


@pages.route("/<name>", methods=["GET", "POST"])
def course(name: str) -> ResponseReturnValue:
    if name not in files.named_courses():
        abort(404, "There is no such course. It may have been deleted.")
    if forms.posted():
        require_own_database()
    if forms.posted("delete"):
        files.delete_course(name)
        flash(f'"{name}" is deleted. Children who are on it carry on with their own copies.')
        return redirect(url_for(".index"))
    path = files.own_courses().get(name)
    try:
        loaded = files.load_course(name)
    except FextaskError as error:
        return render_template("courses/course.html", name=name, path=path, fault=error.problem)
    copy, form = CopyForm("copy"), course_form(loaded.course) if path else None
    if copy.accepted():
        with copy.refusals(beside="name"):
            return redirect(url_for(".course", name=_copy(name, copy.data["name"])))
    if form and form.accepted():
        try:
            files.save_course(name, form.written())
            flash("The course is saved. Children who are on it keep the earlier version until you give it again.")
            return redirect(request.path)
        except FextaskError as error:
            form.form_errors.append(error.problem)
    outline = Markup(chapters_html("", "", course_chapters(loaded), simulated=False, fragment=True))
    return render_template(
        "courses/course.html", name=name, path=path, course=loaded.course, outline=outline, copy=copy, form=form
    )


def _copy(original: str, typed: str) -> str:
    name = files.free_course_name(typed)
    files.copy_course(original, files.own_path(name))
    flash(f'"{name}" is your own copy. Change it below.')
    return name
