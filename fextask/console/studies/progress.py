"""A study's progress, and the form that records that a child has left it."""

from datetime import date

from flask import Blueprint, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from fextask.console.state import child_or_404, database
from fextask.console.studies.choosing import chosen_study, render_study_page
from fextask.errors import FextaskError
from fextask.studies import enrolling
from fextask.studies.deviations import KINDS, deviations
from fextask.studies.leaving import Leaving
from fextask.studies.plan.stored import find_study
from fextask.studies.schedule import diaries
from fextask.studies.tables import flow
from fextask.studies.writing import progress as words

pages = Blueprint("study_progress", __name__, url_prefix="/study")


@pages.get("/progress")
def index() -> ResponseReturnValue:
    db, study = database(), chosen_study()
    if study is None:
        return redirect(url_for("laptops.index"))
    everyone = list(diaries(db, study))
    counts = flow(db, study, everyone, date.today())
    found = deviations(db, study)[::-1]
    return render_study_page(
        "studies/progress.html", study, everyone=everyone, flow=words.flow_by_arm(counts), found=found, kinds=KINDS
    )


@pages.post("/children/<uuid>/leave")
def leave(uuid: str) -> ResponseReturnValue:
    child, typed = child_or_404(uuid), request.form.get("reason", "")
    if typed and typed not in tuple(Leaving):
        raise FextaskError("Choose a reason from the list.")
    study = find_study(database(), request.form.get("study"))
    enrolling.leave(database(), study, child, Leaving(typed) if typed else None, date.today())
    flash(
        "The child has left the study. Their results so far stay in it." if typed else "The child is back in the study."
    )
    return redirect(url_for("child.overview", uuid=uuid))
