"""The ethics forms, and the institution's details that go into them."""

from pathlib import PurePosixPath

from flask import Blueprint, Response, flash, redirect, render_template, request, send_from_directory
from flask.typing import ResponseReturnValue
from wtforms import StringField

from fextask.assets import shipped_folder
from fextask.casework.institution import clean_detail, institution_details, save_institution
from fextask.console import forms
from fextask.console.downloads import attachment
from fextask.console.state import database, require_own_database
from fextask.reports.ethics import as_pdf, as_word, read_template, template_files
from fextask.reports.typesetting import printable

pages = Blueprint("ethics", __name__)
_FORMATS = {".pdf": as_pdf, ".docx": as_word}


def _detail(label: str, description: str = "") -> StringField:
    return StringField(label, [forms.checked_by(clean_detail)], description=description)


class InstitutionForm(forms.Form):
    """Each field is named for the blank that it fills."""

    institution = _detail("Institution")
    study_or_service = _detail("Study or service")
    contact = _detail("Contact", "A name, a telephone number and an email address.")
    period_of_keeping = _detail("Records are kept for", "Such as: ten years.")
    place_for_signed_forms = _detail("Signed forms are kept at")
    recipients = _detail("Who receives results for research")
    research_question = _detail("What they use them for")
    data_protection_officer = _detail("Data protection officer")
    contact_for_complaints = _detail("Contact for complaints", "Someone independent of the team.")
    ethical_review = _detail("Ethical review", "The board, its decision and the reference, once there is one.")


@pages.route("/ethics", methods=["GET", "POST"])
def index() -> ResponseReturnValue:
    details = institution_details(database())
    form = InstitutionForm(data={blank.replace(" ", "_"): detail for blank, detail in details.items()})
    if form.accepted():
        require_own_database()
        save_institution(database(), {name.replace("_", " "): typed or "" for name, typed in form.data.items()})
        flash("Saved. The forms now carry these details.")
        return redirect(request.path)
    templates = {name: read_template(path, details) for name, path in template_files().items()}
    return render_template("ethics.html", form=form, templates=templates, printable=printable(str(details)))


@pages.get("/ethics/<name>")
def template(name: str) -> Response:
    """Any other ending gives the template's source, with Markdown as text."""
    asked = PurePosixPath(name)
    if asked.suffix in _FORMATS and (path := template_files().get(asked.stem)):
        return attachment(name, _FORMATS[asked.suffix](read_template(path, institution_details(database()))))
    return send_from_directory(shipped_folder("ethics"), name, mimetype="text/plain" if name.endswith(".md") else None)
