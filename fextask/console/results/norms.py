"""The page on which norms are loaded, looked at and removed."""

from pathlib import Path

from flask import Blueprint, flash, redirect, render_template, request
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from wtforms import FileField

from fextask.console.state import require_own_database
from fextask.console.web import forms
from fextask.console.web.uploads import with_upload
from fextask.reports.norms import curve_chapters
from fextask.reports.progress.formats import chapters_html
from fextask.results.norms import files

pages = Blueprint("norms", __name__)


class NormsForm(forms.Form):
    file = FileField("File of norms", description="Its name ends in .json.")


@pages.route("/norms", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    form = NormsForm("norms")
    if forms.posted("remove"):
        require_own_database()
        files.remove(request.form["which"])
        flash("The norms are removed.")
        return redirect(request.path)
    if form.accepted() and with_upload(form, "file", _load):
        return redirect(request.path)
    loaded = [
        (each, Markup(chapters_html("", "", curve_chapters(each), each.simulated, fragment=True)))
        for each in files.installed()
    ]
    return render_template("results/norms.html", form=form, loaded=loaded)


def _load(path: Path) -> list[str]:
    norms = files.read_norms(path)
    files.install(norms)
    return [f"The norms {norms.title} are loaded."]
