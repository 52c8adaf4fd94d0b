"""The list of children who are due for a study's visit, from which a visit is started."""

from datetime import date

from flask import Blueprint, flash, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from wtforms import SelectField, StringField

from fextask.children.details import MAX_NAME, clean_text
from fextask.console.state import child_or_404, console, database
from fextask.console.studies.choosing import chosen_study, render_study_page
from fextask.console.web import forms
from fextask.errors import EntryError
from fextask.sessions.booking import require_may_play
from fextask.store.people.children import select_children
from fextask.studies.conflicts import conflicts
from fextask.studies.plan.stored import Study
from fextask.studies.schedule import coming_up, due

pages = Blueprint("due", __name__, url_prefix="/study")


def _clean_initials(typed: str) -> str:
    return clean_text(typed, "name", MAX_NAME)


class DueForm(forms.Form):
    operator = StringField("Your initials", [forms.checked_by(_clean_initials)])
    site = SelectField("Site", validate_choice=False)  # it is remembered from one study to the next


@pages.route("/", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    db, study = database(), chosen_study()
    if study is None:
        return redirect(url_for("laptops.index"))
    form = DueForm(operator=session.get("operator", ""), site=session.get("site", ""))
    form.site.choices = {"": "All sites"} | forms.choices(study.plan.sites)
    site = form.site.data if form.site.data in study.plan.sites else None
    if form.accepted():
        session["site"], session["operator"] = site or "", _clean_initials(form.operator.data or "")
        child, _, visit = request.form.get("start", "").partition(" ")
        if child and _start(study, child, visit):
            return redirect(url_for("lock.unlock"))
    return render_study_page(
        "studies/due.html",
        study,
        form=form,
        site=site,
        due=due(db, study, date.today(), site),
        coming=coming_up(db, study, date.today(), site),
        names={child.uuid: child.name for child in select_children(db)},
        conflicts=conflicts(db),
    )


def _start(study: Study, uuid: str, visit: str) -> bool:
    db, child = database(), child_or_404(uuid)
    waiting = [each for each in due(db, study, date.today(), child=uuid) if each.visit.name == visit and each.remaining]
    if not waiting:
        flash("That visit is no longer due. This list is now up to date.", "warning")
        return False
    try:
        require_may_play(db, child, study.protocol(waiting[0].remaining[0]).game)
    except EntryError as error:
        flash(error.problem, "warning")
        return False
    options = [
        f"--child={child.code}",
        f"--study={study.name}",
        f"--visit={visit}",
        f"--operator={session['operator']}",
    ]
    if waiting[0].resumable:
        options.append("--resume")
    console().start(["run", *options])
    return True
